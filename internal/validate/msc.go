package validate

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
)

// scalesSamples reports whether the folds' Gram matrices may follow from that of Whole.
func (f *Folds) scalesSamples() bool {
	return f.sharesPasses() && f.Prep.ScalesSamples() && len(f.Views) == 0 && f.Plain.Grams[0].Gappy == nil
}

// derivedMSC derives the folds of msc from Whole.
type derivedMSC struct {
	*gram.MSC
	means []float64 // of each sample
}

// deriveMSC returns nil where that would not be precise. It lets the maps of Whole wait.
func (f *Folds) deriveMSC(ctx context.Context) (*derivedMSC, error) {
	whole := f.Whole.Reduced
	lines, err := whole.Prep.Lines(ctx, f.Set)
	if err != nil {
		return nil, err
	}
	m := &derivedMSC{gram.NewMSC(whole.Grams[0].G, lines.Slopes, lines.Squares), lines.Means}
	if m.MSC == nil {
		return nil, nil
	}
	whole.rescaling = &gram.Rescaling{Offset: m.means}
	for _, slope := range lines.Slopes {
		whole.rescaling.Gain = append(whole.rescaling.Gain, 1/slope)
	}
	return m, nil
}

// refit completes r, unless the split leaves a sample without a slope.
func (m *derivedMSC) refit(r *Reduced, split folds.Split) bool {
	samples := samplesOf(split)
	g, gains := m.Refit(samples, split.Train)
	if !data.Finite(g.Trace()) {
		return false
	}
	r.Grams, r.offCentre = []*gram.Gram{{G: g, Mean: r.Prep.Stages[0].Mean}}, true
	r.rescaling = &gram.Rescaling{Gain: make([]float64, len(m.means)), Offset: m.means}
	for k, i := range samples {
		r.rescaling.Gain[i] = gains[k]
	}
	return true
}
