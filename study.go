package sigspace

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/words"
)

// study is a prepared set and its design.
type study struct {
	*prepared
	design.Design
	asked request.Request
}

func readStudy(ctx context.Context, raw *Set, asked request.Request) (s *study, err error) {
	s = &study{}
	if s.prepared, err = prepare(ctx, raw, asked.Chain); err != nil {
		return nil, err
	}
	s.Design, err = design.New(s.set, asked.Design)
	s.asked = asked.WithGroup(s.Spec.Group)
	return s, err
}

func (s *Summary) add(notes words.Notes) {
	s.Notes = append(s.Notes, notes.Texts(words.Remark, words.Worry)...)
	s.worries, s.Warnings = append(s.worries, notes.Texts(words.Worry)...), append(s.Warnings, notes.Texts(words.Warning)...)
}

// newResult starts the result of a study whose features have the given means.
func (s *study) newResult(mean []float64) *Result {
	options, features := s.asked, gram.CountUsable(mean)
	r := &Result{
		Summary: Summary{
			Samples: len(s.set.IDs), Features: features, FeaturesLeftOut: len(mean) - features,
			Prep: options.Steps, Confounds: s.Confounds, Seed: options.Seed, Precision: "float64", Maps: map[string][]string{},
		},
		Model: &Model{&modelfile.Model{FittedOn: s.raw, Request: s.asked, Space: s.raw.Space, Features: len(mean), Confounds: s.Confounds, Unusable: s.unusable}},
		Maps:  map[string]Maps{}, Space: s.set.Space, IDs: s.set.IDs, sheet: s.set.Sheet, mean: s.underlay(mean), files: data.Files(s.raw.Origins),
	}
	r.Summary.Notes = append(r.Summary.Notes, s.raw.Omissions...)
	r.Summary.Group, r.Summary.Groups = s.Groups.Column, s.GroupCount
	r.Summary.add(s.Notes)
	if tell := r.Summary.note; r.Summary.FeaturesLeftOut > 0 {
		if 10*r.Summary.FeaturesLeftOut > len(mean) {
			tell = r.Summary.worry
		}
		tell("Left out %d of %d features that too few samples have a value for; their weights are 0.", r.Summary.FeaturesLeftOut, len(mean))
	}
	return r
}

// underlay returns what maps are shown with: the mean, but for images that
// preparation may have robbed of their anatomy, the mean of a few raw ones.
func (p *prepared) underlay(mean []float64) []float64 {
	if p.chain.Empty() || p.set.Space.Grid == nil {
		return mean
	}
	var block data.Block
	samples := spreadOut(len(p.raw.IDs), 8)
	if data.Choose(p.raw.Source, samples).Read(&block, data.Span{Hi: len(samples)}, data.Span{Hi: len(mean)}) != nil {
		return mean // the analysis will meet the same error, and report it
	}
	rows := linalg.New(len(samples), len(mean))
	for i := range samples {
		block.Row(rows.Row(i), i)
	}
	return rows.ColMeans()
}

func (s *study) keepTogether(summary *Summary, duplicates [][]int) (err error) {
	for _, copies := range duplicates {
		summary.Duplicates = append(summary.Duplicates, data.Pick(s.set.IDs, copies))
	}
	s.Notes = nil
	s.Design, err = s.WithDuplicates(s.set, duplicates)
	summary.add(s.Notes)
	return err
}

// list names samples for a message.
func (s *study) list(samples []int) string { return data.List(data.Pick(s.set.IDs, samples)) }
