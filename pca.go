package sigspace

import (
	"context"

	"example.org/sigspace/internal/request"
)

// The methods of PCA.
const (
	Exact  = request.Exact
	Sanger = request.Sanger // the network of Hansen et al., section 2.2
)

// PCAOptions says which components to find. With a Target, they are also
// combined into one cross-validated pattern.
type PCAOptions struct {
	Study
	// Components is the number to keep, and to combine into the pattern. By default
	// the first is chosen by held-out error, and the second is tuned for the target.
	Components int    `json:"components,omitempty"`
	Method     string `json:"method,omitempty"` // Exact by default
	// SSM asks for the Scaled Subprofile Model: logarithms, centred by sample and by feature.
	SSM bool `json:"ssm,omitempty"`
	// Reference is the class on which expression scores are standardised. By
	// default it is one with a name such as "control", or else the first.
	Reference string `json:"reference,omitempty"`
}

// Check reports options that are wrong whatever the data.
func (o PCAOptions) Check() error {
	_, err := o.request()
	return err
}

func (o PCAOptions) request() (request.Request, error) {
	all := o.options()
	all.Components, all.Method, all.SSM, all.Reference = o.Components, o.Method, o.SSM, o.Reference
	return request.New(request.PCA, all)
}

// PCA finds the principal components of a set, and what they explain of samples
// that were held out. Each component's largest weight is positive.
func PCA(ctx context.Context, set *Set, options PCAOptions) (*Result, error) {
	return analyse(ctx, set, options)
}
