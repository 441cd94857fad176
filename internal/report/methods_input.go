package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/words"
)

func samplesInWords(in data.Record) string {
	return words.Count(in.Samples, words.If(in.Simulated, "simulated sample", "sample"))
}

// sayInput says how the samples and the features were chosen and prepared, which left so many samples.
// Learned says where the steps that need it were fitted.
func (p *paragraph) sayInput(in data.Record, samples int, learned string) {
	if in.Earlier > 0 {
		p.say("Of these, %s came from an earlier analysis, which was repeated in full once the other %s had been added.", words.Number(in.Earlier), words.Number(in.Samples-in.Earlier))
	}
	for _, selection := range in.Selections {
		if selection.Kept == selection.Of {
			continue
		}
		var conditions []string
		for _, c := range selection.Where {
			conditions = append(conditions, conditionInWords(c))
		}
		p.say("From %s we selected the %s in which %s.", words.Count(selection.Of, "listed sample"), words.Number(selection.Kept), words.And(conditions...))
	}
	seesAll := false
	for _, block := range in.Blocks {
		p.sayFeatures(block)
		if block.Steps != nil {
			p.say("%s prepared by %s.", words.If(block.Name == "", "The samples were", "This block was"), stepsInWords(block.Steps, learned))
		}
		if block.Prepared != block.Features {
			p.say("That left %s.", words.Count(block.Prepared, "feature"))
		}
		seesAll = seesAll || slices.ContainsFunc(block.Steps, func(step data.Step) bool { return step.WholeLevels })
	}
	if seesAll && in.Selections != nil {
		p.say("Steps within a level used all of its samples, including any that were not selected.")
	}
	if samples != in.Samples {
		p.say("Averaging left %s.", words.Count(samples, "sample"))
	}
}

func conditionInWords(c data.Condition) string {
	values := words.Names(c.Values)
	if k := slices.Index(c.Values, ""); k >= 0 {
		values[k] = "missing"
	}
	return words.Name(c.Column) + words.If(c.Negated, " was not ", " was ") + words.Or(values...)
}

// stepsInWords follows "prepared by".
func stepsInWords(steps []data.Step, learned string) string {
	var each []string
	for _, step := range steps {
		each = append(each, step.Description+words.If(step.Learned, " ("+learned+")", ""))
	}
	return strings.ReplaceAll(strings.Join(each, ", then by "), ") ("+learned, "; "+learned)
}

// featureNouns says what a feature is in each kind of space, and how a sample is fitted to another's.
var featureNouns = map[data.Kind]struct{ feature, resampled string }{
	data.Image:   {"voxel", "resampled to a common grid by trilinear interpolation"},
	data.Picture: {"pixel value", "resized to a common size"},
	data.Surface: {"surface location", ""},
	data.Edges:   {"edge", ""},
	data.Table:   {"feature", "interpolated to a common axis"},
	data.Array:   {"feature", ""},
}

func (p *paragraph) sayFeatures(block data.BlockRecord) {
	noun := featureNouns[block.Kind]
	features := words.Count(block.Features, noun.feature)
	switch {
	case block.Mask != "":
		features = fmt.Sprintf("the %s within the mask %s", features, words.Mask(block.Mask))
	case block.Background:
		features = fmt.Sprintf("the %s outside the background, where all training data were 0 or missing (no mask was used)", features)
	case block.Features < block.Places: // a saved model chose them, by a mask or by its own background
		features = fmt.Sprintf("the %s that the saved model uses", features)
	case block.Places > 0:
		features = fmt.Sprintf("all %s (no mask was used)", features)
	case block.Nodes > 0:
		features = fmt.Sprintf("the %s between the %s of a symmetric matrix, without its diagonal", features, words.Count(block.Nodes, "node"))
	}
	if size := block.VoxelSize; size != nil {
		features += fmt.Sprintf(", on a grid of %d × %d × %d voxels of %.3g × %.3g × %.3g mm", block.Shape[0], block.Shape[1], block.Shape[2], size[0], size[1], size[2])
	} else if block.Shape != nil {
		features += fmt.Sprintf(", from a picture of %d × %d pixels", block.Shape[0], block.Shape[1])
	}
	p.say("%s consisted of %s.", words.If(block.Name == "", "Each sample", "The block "+words.Name(block.Name)), features)
	if block.Resampled > 0 {
		p.say("Of the samples, %s %s %s.", words.Number(block.Resampled), wasOrWere(block.Resampled), noun.resampled)
	}
	if block.MaskResampled {
		p.say("The mask was resampled to that grid by nearest neighbours.")
	}
	var dropped []string
	for _, d := range block.Dropped {
		dropped = append(dropped, droppedInWords(d))
	}
	if dropped != nil {
		p.say("In reading the files we left out %s.", words.And(dropped...))
	}
}

func droppedInWords(d data.Dropped) string {
	names := words.Names(d.Names)
	if d.Count == 0 {
		return "any " + d.Thing + " whose name matched " + words.Or(names...)
	}
	if more := d.Count - len(names); more > 0 {
		names = append(names, strconv.Itoa(more)+" more")
	}
	return fmt.Sprintf("%s %s (%s)", words.Count(d.Count, d.Thing), d.Reason, words.And(names...))
}

// sayScreened says what became of gaps and of duplicates.
func (p *paragraph) sayScreened(s *data.Summary) {
	if s.FeaturesLeftOut > 0 {
		why := words.If(s.Input.LeastPresent > 1, "fewer than "+words.Number(s.Input.LeastPresent)+" samples", "no sample")
		p.say("We left out %s for which %s had a value, which left %s; each fold applied the same proportion to its training samples.", words.Count(s.FeaturesLeftOut, "feature"), why, words.Number(s.Features))
	}
	if filled := s.Input.Filled; filled > 0 {
		p.say("We filled %s (%.2g%%) %s.", words.Count(filled, "missing value"), 100*float64(filled)/float64(s.Samples*s.Features),
			words.If(s.Input.Imputed, "as described", "with the feature's mean in each training fold"))
	}
	if count := len(s.Unscored); count > 0 {
		p.say("We learned from, but did not score, %s with too many missing values to be predicted.", words.Count(count, "sample"))
	}
	if s.Duplicates != nil {
		p.say("We found %s of identical samples, %s.", words.Count(len(s.Duplicates), "set"),
			words.If(s.HeldOut.PartsCopies, "which the given folds did not keep together", "and held out the samples of a set together"))
	}
}
