package shuffle

// Scheme says in words how the labels are traded.
func (e *Exchange) Scheme() string {
	words, nesting := "labels", e.design.Nesting
	if e.design.Confounds != nil && !e.target.IsClass() {
		words = "residuals from the confounds"
	}
	if e.flips != nil {
		words += map[bool]string{true: " renamed", false: " mirrored about their mean"}[e.target.IsClass()]
		words += " in each " + map[bool]string{true: nesting.Block, false: "group"}[nesting.ByBlocks()] + " as a whole"
		if !e.groupsTrade() {
			return words
		}
		words += ", and the means"
	}
	switch {
	case e.flips != nil:
		words += " permuted among groups"
	case e.mixed() && !e.groupsTrade():
		words += " permuted within groups"
	case e.mixed():
		words += " permuted within groups and among whole groups"
	case len(e.foldOf) > len(e.groups):
		words += " permuted among whole groups"
	default:
		words += " permuted among samples"
	}
	if e.withinStrata {
		words += " with like confounds"
	}
	if nesting.Blocks != nil {
		words += " within each " + nesting.Block
	}
	if e.withinFolds && (!e.mixed() || e.groupsTrade()) {
		words += " within each fold"
	}
	if e.MovesFolds {
		words += ", with the folds made again for each labeling"
	}
	if e.hub != nil {
		words += ", in keeping with their odds given the confounds"
	}
	return words
}
