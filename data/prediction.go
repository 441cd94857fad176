package data

// Value is a class or, where Class is empty, a number.
type Value struct {
	Class  string
	Number float64
}

// Position is where a sample x lies relative to n training samples. Let c
// minimise |x − mean − Σcᵢ(xᵢ − mean)|² + λ|c|².
type Position struct {
	Distance  float64 `json:"distance"`  // the root of that minimum, in the data's units
	Elevation float64 `json:"elevation"` // degrees between x − mean and the span
	Leverage  float64 `json:"leverage"`  // |c + 1/n|²: large for extrapolation inside the span
	// Kinship is the largest part of a new sample's leverage that one training group bears.
	Kinship float64 `json:"-"`
}

// Prediction is a model's answer for one sample and target.
type Prediction struct {
	ID, Target    string
	Value                   // unset if the model has no target
	Lower, Upper  float64   // the 90% interval of a number
	Probabilities []float64 // of each of the model's classes
	Coordinates   []float64 // on the model's directions, if it has any
	Novelty       *Novelty  // nil with NoAlarm
	Missing       int       // values that were not finite, and were filled as in training
	// Flag says why the sample has no answer, or is empty if it has one. The numbers
	// of a flagged sample are NaN, and it has no class.
	Flag string
	// Unseen names the confounds whose level no training sample had. The levels' mean
	// effect stands in for its own, as it does in validation.
	Unseen []string
	// Caveat says what the answer does without, if the sample lacks features that the model
	// did not select. Where that is the alarm, Novelty is nil or its numbers are NaN.
	Caveat string
}

// Novelty says how unlike the training samples a sample is.
type Novelty struct {
	Position
	P     float64 // the share of left-out training samples that are at least as strange
	Novel bool    // the alarm: do not trust the prediction
}

// Outcome sets a prediction beside the truth.
type Outcome struct {
	ID, Target          string
	Fold                string // empty in the training fit
	Observed, Predicted Value
	// Probabilities has that of each class, from the model of the sample's fold. It is nil in the training fit.
	Probabilities []float64
	// Group is the sample's unit of evidence; see [Learned.Unit]. It is empty in the training fit, and if each sample stands alone.
	Group string
}

// Coordinate is one number for each sample, in the set's order; NaN where a sample has none.
type Coordinate struct {
	Name   string
	Values []float64
}
