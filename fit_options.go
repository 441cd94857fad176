package sigspace

import "example.org/sigspace/internal/request"

// The models.
const (
	Ridge    = "ridge"
	Network  = "net"
	Logistic = "logistic"
	PLS      = "pls"
	Kernel   = "kernel" // ridge with an RBF kernel
	Auto     = "auto"   // a blend of linear and kernel ridge, on several preparations
)

// Limits and defaults of the options.
const (
	MaxHidden           = request.MaxHidden
	MaxPermutations     = request.MaxPermutations
	DefaultPermutations = request.DefaultPermutations
)

// FitOptions says what to learn and how. Only the study's Target is required.
// A setting that is not given is tuned inside each fold.
type FitOptions struct {
	Study
	Model string `json:"model,omitempty"` // Ridge by default

	Decay               *float64 `json:"decay,omitempty"`
	EffectiveParameters float64  `json:"effective_parameters,omitempty"` // sets the decay
	Hidden              int      `json:"hidden,omitempty"`               // the network's hidden units
	Components          int      `json:"components,omitempty"`           // of PLS

	// Permutations is by default DefaultPermutations for ridge, and none for other models.
	Permutations *int `json:"permutations,omitempty"`
	MapP         bool `json:"map_p,omitempty"` // test each feature by permutation too
	// Brief leaves out the learning curve and the split-half map, which cost further fits.
	Brief bool `json:"-"`
}

// Check reports options that are wrong whatever the data.
func (o FitOptions) Check() error {
	_, err := o.request()
	return err
}

func (o FitOptions) request() (request.Request, error) {
	all := o.options()
	all.Model, all.Decay, all.EffectiveParameters, all.Hidden, all.Components = o.Model, o.Decay, o.EffectiveParameters, o.Hidden, o.Components
	all.Permutations, all.MapP, all.Brief = o.Permutations, o.MapP, o.Brief
	return request.New(request.Fit, all)
}
