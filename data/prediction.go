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
