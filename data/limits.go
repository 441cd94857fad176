package data

// The stated limits. Input past one is refused before memory is spent on it.
const (
	// MaxSamples is the most samples that can be learned from in signal space,
	// whose matrices grow with the square of their number.
	MaxSamples = 20_000
	// MaxFeatures is the most values that one sample can have.
	MaxFeatures = 100_000_000
)
