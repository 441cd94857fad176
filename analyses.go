package sigspace

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/analysis"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/request"
)

// Task says whether a target is continuous or has classes.
type Task = data.Task

// The tasks.
const (
	Regress  = data.Regress
	Classify = data.Classify
)

// Study says how samples are prepared, what is learned from them and how that is
// validated, by columns of the sheet.
type Study struct {
	Target string `json:"target,omitempty"` // the column to learn; for Fit, several continuous ones as "a,b"
	Task   Task   `json:"task,omitempty"`   // by default, decided by the target's values
	Group  string `json:"group,omitempty"`  // the column of what must be held out whole, such as a subject; "none" if samples are independent
	Folds  string `json:"folds,omitempty"`  // a column of outer folds, or their number
	Prep   string `json:"prep,omitempty"`   // steps such as "log,scale"
	// Confounds are columns, as "age,site", to regress out of the features in Fit, Searchlight and Regions.
	Confounds string `json:"confounds,omitempty"`
	Seed      uint64 `json:"seed"`
}

// Claim returns in with the study's columns set apart, so that they may be
// columns of the data table and are never taken for features.
func (s Study) Claim(in Input) Input {
	r, _ := request.New(request.Fit, s.options()) // the analysis reports what is wrong
	return Input(r.Claim(input.Spec(in)))
}

func (s Study) options() request.Options {
	return request.Options{Target: s.Target, Task: s.Task, Group: s.Group, Folds: s.Folds, Prep: s.Prep, Confounds: s.Confounds, Seed: s.Seed}
}

// The models.
const (
	Ridge    = "ridge"
	Network  = "net"
	Logistic = "logistic"
	PLS      = "pls"
	Kernel   = "kernel" // ridge with an RBF kernel
	Sparse   = "sparse" // the lasso and the elastic net
	Auto     = "auto"   // a blend of linear and kernel ridge, on several preparations
)

// Limits and defaults of the options.
const (
	MaxHidden           = request.MaxHidden
	MaxRepeats          = request.MaxRepeats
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
	Components          int      `json:"components,omitempty"`           // of PLS, or the leading ones that the network takes
	L1Ratio             float64  `json:"l1_ratio,omitempty"`             // the share of a sparse model's penalty that is L1; 1 is the lasso
	MaxFeatures         int      `json:"max_features,omitempty"`         // that a sparse model may keep for each target
	Standardise         *bool    `json:"standardise,omitempty"`          // whether its penalty is on standardised features

	// Permutations is by default DefaultPermutations for ridge, and none for other models.
	Permutations *int `json:"permutations,omitempty"`
	MapP         bool `json:"map_p,omitempty"` // test each feature by permutation too
	// Repeats is how often the outer folds are dealt, to show how much the score depends on them.
	Repeats int    `json:"repeats,omitempty"`
	By      string `json:"by,omitempty"` // a column, such as site or sex, for whose levels the held-out scores are given too
	// Train and Test, as "COL=a" and "COL=b", learn in one condition and score in another.
	Train string `json:"train,omitempty"`
	Test  string `json:"test,omitempty"`
	// Brief leaves out the learning curve and the split-half map, which cost further fits.
	Brief bool `json:"-"`
}

// Claim is [Study.Claim], with the columns of the further options too.
func (o FitOptions) Claim(in Input) Input {
	r, _ := o.request() // the analysis reports what is wrong
	return Input(r.Claim(input.Spec(in)))
}

// Check reports options that are wrong whatever the data.
func (o FitOptions) Check() error {
	_, err := o.request()
	return err
}

func (o FitOptions) request() (request.Request, error) {
	all := o.options()
	all.Model, all.Decay, all.EffectiveParameters, all.Hidden, all.Components = o.Model, o.Decay, o.EffectiveParameters, o.Hidden, o.Components
	all.L1Ratio, all.MaxFeatures, all.Standardise = o.L1Ratio, o.MaxFeatures, o.Standardise
	all.Permutations, all.MapP, all.Brief = o.Permutations, o.MapP, o.Brief
	all.Repeats, all.By, all.Train, all.Test = o.Repeats, o.By, o.Train, o.Test
	return request.New(request.Fit, all)
}

// Fit learns the target from all samples of the set, and cross-validates the
// whole procedure, preparation and tuning included. Unless a step of preparation
// is learned, it reads the values a few times and all else costs nothing per
// feature. The model's alarm uses the set while it is open.
func Fit(ctx context.Context, set *Set, options FitOptions) (*Result, error) {
	return analyse(ctx, set, options)
}

// requester is the options of any analysis.
type requester interface {
	request() (request.Request, error)
}

func analyse(ctx context.Context, set *Set, options requester) (_ *Result, err error) {
	defer parallel.CatchFault()(&err)
	r, err := options.request()
	if err != nil {
		return nil, err
	}
	return newResult(analysis.Run(ctx, set, r, nil))
}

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

// The methods of finding a subspace, after Blum and Kannan.
const (
	Refined = "refined" // an intersection of soft halfspaces, started from the moments
	Moments = "moments" // the mean difference and the least second moments
	Slices  = "slices"  // recursive slicing
)

// SubspaceOptions says what to find a subspace for. Only the study's Target is required.
type SubspaceOptions struct {
	Study
	Method    string `json:"method,omitempty"`    // by default Refined for two classes, else Moments
	Dimension int    `json:"dimension,omitempty"` // by default chosen, and then it may be 0
}

// Check reports options that are wrong whatever the data.
func (o SubspaceOptions) Check() error {
	_, err := o.request()
	return err
}

func (o SubspaceOptions) request() (request.Request, error) {
	all := o.options()
	all.Method, all.Dimension = o.Method, o.Dimension
	return request.New(request.Subspace, all)
}

// Subspace finds the few directions that the target depends on, learns inside
// them, and cross-validates the whole search. With many samples per feature it
// streams them and forms no samples × samples matrix.
func Subspace(ctx context.Context, set *Set, options SubspaceOptions) (*Result, error) {
	return analyse(ctx, set, options)
}
