package sigspace

import (
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/targets"
)

// Result is a model with the evidence about it. It is read-only.
type Result struct {
	Summary Summary
	Model   *Model
	IDs     []string    // of the samples, after any averaging
	Space   *data.Space // of the maps, after any cut to a range
	// Maps holds images in feature space by the stem of their file, such as "weights".
	Maps map[string]Maps
	// HeldOut has a row for each target and sample that a fold held out, in the set's order.
	HeldOut []Outcome
	// TrainingFit is the model on its own training samples. It shows whether the
	// model can express the target, and says nothing about new samples.
	TrainingFit []Outcome
	// Coordinates places the samples on the directions that were found, if any.
	Coordinates []Coordinate

	files      []string // that the samples came from
	sheet      *data.Sheet
	mean       []float64 // what maps are shown with
	tested     string    // the column of the units of tests; empty for samples
	heldOut    targets.Predictions
	calibrated []int // the sample of each position in the alarm's calibration
}

// Maps are named vectors of one value per feature, with the value of all other places.
type Maps = data.Maps

// mapKind describes the maps in the files of one stem.
type mapKind struct {
	stem, meaning string
	pValues       bool // which are 1 where nothing was tested, and are shown as −log₁₀ p
}

// mapKinds are in the order in which a report shows them.
var mapKinds = []mapKind{
	{stem: "weights", meaning: "Weights are what the model multiplies by; a large one may only cancel noise."},
	{stem: "components", meaning: "Components have length 1."},
	{stem: "basis", meaning: "The basis spans the relevant directions."},
	{stem: "pattern", meaning: "The pattern is how each feature varies with the model's output."},
	{stem: "sensitivity", meaning: "Sensitivity is the typical size of the output's gradient."},
	{stem: "vip", meaning: "VIP scores above 1 matter more than the average."},
	{stem: "reproducibility", meaning: "Reproducibility is a Z score of how two halves of the samples agree."},
	{stem: "p_corrected", meaning: "Corrected p-values are shown as −log₁₀ p, so 1.3 is 0.05; what was not tested has p = 1.", pValues: true},
}

// backgroundOf returns the [Maps.Background] of a kind of map.
func backgroundOf(stem string) float64 {
	if slices.ContainsFunc(mapKinds, func(kind mapKind) bool { return kind.stem == stem && kind.pValues }) {
		return 1
	}
	return 0
}

// addMaps does nothing if there are none.
func (r *Result) addMaps(stem string, names []string, values *data.Matrix) {
	if values != nil && values.Rows > 0 {
		r.Maps[stem], r.Summary.Maps[stem] = Maps{Names: names, Values: values, Background: backgroundOf(stem)}, names
	}
}

// Summary is the content of summary.json.
type Summary struct {
	Samples         int               `json:"samples"`
	Features        int               `json:"features"`          // that are learned from
	FeaturesLeftOut int               `json:"features_left_out"` // because too few samples have them
	Group           string            `json:"group,omitempty"`   // what was held out whole, which preparation may make larger than was asked for
	Groups          int               `json:"groups,omitempty"`
	Prep            string            `json:"prep,omitempty"`
	Confounds       []design.Confound `json:"confounds,omitempty"`

	*Learned       // nil without a target
	*Decomposition // nil but for PCA
	*Relevance     // nil but for Subspace

	Maps map[string][]string `json:"maps"` // the names of the maps in each file
	// SplitHalf is the correlation between the maps of two halves of the samples.
	SplitHalf  []*float64 `json:"split_half_correlation,omitempty"`
	Outliers   []string   `json:"outliers,omitempty"`   // training samples far from all others
	Unscored   []string   `json:"unscored,omitempty"`   // samples that are learned from, but lack too much to be predicted
	Duplicates [][]string `json:"duplicates,omitempty"` // sets of identical samples
	Precision  string     `json:"precision"`            // of the kernels that made the Gram matrix
	Seed       uint64     `json:"seed"`
	Warnings   []string   `json:"warnings,omitempty"` // reasons to distrust the scores
	Notes      []string   `json:"notes,omitempty"`

	worries []string // those of Notes that a reader must not miss
}

func (s *Summary) worry(format string, args ...any) {
	s.note(format, args...)
	s.worries = append(s.worries, fmt.Sprintf(format, args...))
}

// note says a thing once.
func (s *Summary) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(s.Notes, note) {
		s.Notes = append(s.Notes, note)
	}
}

// Outcome sets a prediction beside the truth.
type Outcome = data.Outcome

// Coordinate is one number for each sample.
type Coordinate = data.Coordinate
