package data

// Diagnostic says how well a held-out sample's label or reference value agrees with the other samples.
type Diagnostic struct {
	ID, Target string
	// With confounds, Predicted is from the features and the confounds together.
	Observed, Predicted Value
	// Residual is the observed value less the predicted one. For classes it is the log odds of the
	// likeliest other class against the observed one, were they equally common: above 0 if misclassified.
	Residual float64
	// Standardised is the residual in robust standard deviations from those of like samples,
	// allowing for how far out the sample lies.
	Standardised float64
	// Leverage and Distance are those of the sample's [Position] with its group left out.
	Leverage, Distance float64
	Doubtful           bool // whether the record should be checked
}

// DoubtfulSample is a sample whose label or reference value should be checked.
type DoubtfulSample struct {
	ID     string `json:"id"`
	Target string `json:"target"`
	// Observed and Predicted are classes, as strings, or else numbers.
	Observed     any     `json:"observed"`
	Predicted    any     `json:"predicted"`
	Standardised float64 `json:"standardised_residual"`
}

// PLSComponent is a component of partial least squares, with the shares of the training
// samples' variance that it explains. Those overstate what it explains in new samples.
type PLSComponent struct {
	Name      string  `json:"name"`
	VarianceX float64 `json:"variance_x"` // of the prepared features
	VarianceY float64 `json:"variance_y"` // of the target, or of the classes' codes
}
