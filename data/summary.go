package data

import (
	"encoding/json"
	"reflect"
)

// Summary is the content of summary.json.
type Summary struct {
	Analysis        string         `json:"-"` // "fit", "pca", "subspace", "searchlight" or "regions"
	Samples         int            `json:"samples"`
	Features        int            `json:"features"`          // that are learned from
	FeaturesLeftOut int            `json:"features_left_out"` // because too few samples have them
	Group           string         `json:"group,omitempty"`   // what was held out whole, which preparation may make larger than was asked for
	Groups          int            `json:"groups,omitempty"`
	Prep            string         `json:"prep,omitempty"`
	Confounds       []Confound     `json:"confounds,omitempty"`
	Blocks          []BlockSummary `json:"blocks,omitempty"`
	Input           Record         `json:"input"`

	// A part that does not apply is zero, and summary.json leaves it out.
	Learned       // with a target
	Decomposition // of PCA
	Relevance     // of a subspace

	// LeadingRegions has, for each map of the pattern, the few regions of an atlas in which it is strongest.
	LeadingRegions []RegionPattern `json:"leading_regions,omitempty"`

	Atlas *AtlasRecord `json:"atlas,omitempty"`

	// Search is set by a searchlight and by regions, whose Learned has a design and a test but no scores.
	Search *Search `json:"search,omitempty"`

	Maps    map[string][]string `json:"maps"` // the names of the maps in each file
	MapTest *MapTest            `json:"map_test,omitempty"`
	// SplitHalf is the correlation between the maps of two halves of the samples.
	SplitHalf  []*float64       `json:"split_half_correlation,omitempty"`
	Outliers   []string         `json:"outliers,omitempty"`   // training samples far from all others
	Doubtful   []DoubtfulSample `json:"doubtful,omitempty"`   // whose labels or values should be checked, the most doubtful first
	Unscored   []string         `json:"unscored,omitempty"`   // samples that are learned from, but lack too much to be predicted
	Duplicates [][]string       `json:"duplicates,omitempty"` // sets of identical samples
	Precision  string           `json:"precision"`            // of the kernels that made the Gram matrix
	Seed       uint64           `json:"seed"`
	Warnings   []string         `json:"warnings,omitempty"` // reasons to distrust the scores
	Notes      []string         `json:"notes,omitempty"`
	// Worries repeats the warnings, and those of the notes that a reader must not miss, the gravest first.
	Worries []Worry `json:"worries,omitempty"`
}

// MarshalJSON leaves out the parts that are zero.
func (s Summary) MarshalJSON() ([]byte, error) {
	type all Summary
	return json.Marshal(struct { // whose own fields hide those of all
		all
		*Learned
		*Decomposition
		*Relevance
		Warnings []string `json:"warnings,omitempty"`
		Notes    []string `json:"notes,omitempty"`
		Worries  []Worry  `json:"worries,omitempty"`
	}{all(s), unlessZero(s.Learned), unlessZero(s.Decomposition), unlessZero(s.Relevance), s.Warnings, s.Notes, s.Worries})
}

func unlessZero[T any](part T) *T {
	if reflect.ValueOf(part).IsZero() {
		return nil
	}
	return &part
}

// Confound is a column whose effect is regressed out of the features.
type Confound struct {
	Column string    `json:"column"`
	Levels []string  `json:"levels,omitempty"` // of a category; nil if it is continuous
	Knots  []float64 `json:"knots,omitempty"`  // of a continuous one whose effect is a curve
}

// Decomposition describes principal components. Variances have the divisor samples − 1.
type Decomposition struct {
	Method string `json:"method"`
	SSM    bool   `json:"ssm"`
	// ComponentsKept describe the samples, whatever the target. A pattern has its own
	// number, in [Scored.Components].
	ComponentsKept int       `json:"components_kept"`
	Variance       []float64 `json:"variance"` // of the training scores, which overstates that of new samples
	// VarianceHeldOut is nil for a component that the folds are too small to have.
	VarianceHeldOut []*float64 `json:"variance_held_out"`
	VarianceTotal   float64    `json:"variance_total"`
	HeldOutBy       string     `json:"held_out_by"`
	HeldOutError    []float64  `json:"held_out_error,omitempty"` // with 0, 1, 2, … components
	Reference       string     `json:"reference,omitempty"`      // the class whose expression has mean 0 and deviation 1
}

// Relevance describes a relevant subspace.
type Relevance struct {
	Dimension      int  `json:"dimension"`
	DimensionGiven bool `json:"dimension_given,omitempty"` // by the user, and so not found
	Halfspaces     int  `json:"halfspaces"`                // of the refined method; else 0
	// Eigenvalues above NullEdge are more than shuffled labels would give.
	Eigenvalues []float64 `json:"eigenvalues"`
	NullEdge    float64   `json:"null_edge"`
}

// MapTest describes the test of each feature.
type MapTest struct {
	Draws       int    `json:"draws"`          // of the bootstrap, and the most permutations
	Unit        string `json:"unit,omitempty"` // the column of its clusters; empty if samples are
	Significant int    `json:"significant"`    // the features with a corrected p of at most 0.05 in some map
}

// Worry is a warning, or a note that a reader must not miss.
type Worry struct {
	// Gravity is 4 if the score should not be trusted, 3 if something else may explain it, 2 if it
	// needs care, and else 1.
	Gravity int    `json:"gravity"`
	Gist    string `json:"gist,omitempty"` // a clause for the verdict, from a gravity of 2 on
	Text    string `json:"text"`
}
