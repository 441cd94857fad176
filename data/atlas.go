package data

// Region is a named set of features, such as a parcel of the brain or a gene set.
type Region struct {
	Name     string
	Features []int // ascending, and at least one
}

// Atlas lists regions of one space. They may overlap, and need not cover it.
type Atlas struct {
	Regions []Region
	// Notes says what was understood from the files, and what was left out and why.
	Notes []string
}
