package data

// Maps are named vectors of one value per feature.
type Maps struct {
	Names  []string
	Values *Matrix // maps × features
	// Background is the value of a place that is no feature, such as a voxel outside
	// the mask. It stands for no finding: 0 for a weight, and 1 for a p-value.
	Background float64
}
