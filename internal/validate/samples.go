package validate

import (
	"context"
	"slices"
	"sync"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/targets"
)

// Recipe is all that is done to samples between their fixed preparation and a learner.
type Recipe struct {
	Prep      prep.Chain   // whose learned steps are fitted in each fold
	Views     []prep.Chain // further preparations, each of one sample at a time
	Confounds *data.Matrix // samples × confounds, or nil
}

// Size returns what decides the memory that learning from set takes. Gappy says
// that each fold fills gaps.
func (r Recipe) Size(set *data.Set, gappy bool) memory.Job {
	copies := 2 // of each view's Gram matrix: the whole one and a fold's
	if r.Prep.Learned() {
		copies += 3
	}
	if gappy {
		copies += 3 // of the complete features, and a fold's filled one with the parts of its sum
	}
	if r.Confounds != nil {
		copies += 3
	}
	samples, features := set.Source.Dims()
	return memory.Job{Samples: samples, Features: features, Extra: copies*(1+len(r.Views)) - 2}
}

// Samples hands out folds in which everything that is learned from data has been
// learned from the training samples alone. It is the only way to a learner.
type Samples struct {
	Recipe
	Set    *data.Set // after the fixed steps of Prep
	Groups []int
	Seed   uint64
	// Plain is the form of Set, before any learned step.
	Plain *Form

	sideBySide int // the fits that the memory budget holds at a time
}

// Form is all samples after one fit of the learned steps, and with their gaps filled
// from the same training samples, in each view.
type Form struct {
	Prep   *prep.Fitted // nil without learned steps
	Values []data.Source
	Grams  []*gram.Gram
}

// NewSamples takes the Gram matrix of set, and computes those of its further views.
func NewSamples(ctx context.Context, set *data.Set, g *gram.Gram, recipe Recipe, groups []int, seed uint64) (*Samples, error) {
	s := &Samples{Recipe: recipe, Set: set, Groups: groups, Seed: seed, Plain: &Form{Values: []data.Source{set.Source}, Grams: []*gram.Gram{g}}}
	s.sideBySide = recipe.Size(set, g.Gappy != nil).SideBySide(ctx)
	if recipe.Prep.Learned() {
		return s, nil
	}
	return s, s.Plain.addViews(ctx, set, recipe.Views)
}

func (f *Form) addViews(ctx context.Context, set *data.Set, views []prep.Chain) error {
	for _, chain := range views {
		view, err := chain.Fixed(ctx, set, gram.Usable(f.Grams[0].Mean))
		if err != nil {
			return err
		}
		if err := f.add(ctx, view.Source); err != nil {
			return err
		}
	}
	return nil
}

func (f *Form) add(ctx context.Context, values data.Source) error {
	g, err := gram.Compute(ctx, values)
	f.Values, f.Grams = append(f.Values, values), append(f.Grams, g)
	return err
}

// Len is the number of samples.
func (s *Samples) Len() int { return len(s.Groups) }

// Refits reports whether folds differ by more than their mean, in which case the
// closed forms that leave samples out of one Gram matrix are not valid.
func (s *Samples) Refits() bool { return s.OwnForms() || s.Confounds != nil }

// OwnForms reports whether each fold has a form of its own, and not Plain.
func (s *Samples) OwnForms() bool { return s.Prep.Learned() || s.Plain.Grams[0].Gappy != nil }

// Fold is one split of the samples, ready to learn from.
type Fold struct {
	folds.Split
	Form    *Form         // shared with other folds unless OwnForms
	Problem learn.Problem // of the training samples
	Views   []gram.Fold   // by view, with the confounds removed
}

// Fold prepares a split for learning a target, which is that of all samples. With
// learned steps it costs a pass over the data, and else nothing per feature.
func (s *Samples) Fold(ctx context.Context, split folds.Split, target targets.Target) (*Fold, error) {
	form, err := s.form(progress.With(ctx, nil), split.Train, target)
	if err != nil {
		return nil, err
	}
	views := make([]gram.Fold, len(form.Grams))
	for v, g := range form.Grams {
		if len(split.Train) == s.Len() && slices.IsSorted(split.Train) { // centred already, so no copy is needed
			views[v] = gram.Fold{Gram: g.G, Products: g.G.PickRows(nil)}
		} else {
			views[v] = gram.Split(g.G, split.Train, split.Test)
		}
	}
	fold, all := &Fold{Split: split, Form: form}, learn.Problem{Target: target, Groups: s.Groups, Confounds: s.Confounds, Seed: s.Seed}
	if fold.Problem, fold.Views, err = all.Within(split, views); s.Prep.Supervised() {
		fold.Problem.Reselect = s.reselect(ctx, split.Train, target)
	}
	return fold, err
}

// reselect returns the Reselect of a fold's problem. Each inner split costs one pass.
func (s *Samples) reselect(ctx context.Context, train []int, target targets.Target) func(folds.Split) ([]gram.Fold, error) {
	var mu sync.Mutex // since each pass may hold a copy of the data
	known := map[string][]gram.Fold{}
	return func(inner folds.Split) ([]gram.Fold, error) {
		mu.Lock()
		defer mu.Unlock()
		if known[inner.Name] == nil {
			split := folds.Split{Train: data.Pick(train, inner.Train), Test: data.Pick(train, inner.Test)}
			form, err := s.form(progress.With(ctx, nil), split.Train, target)
			if err != nil {
				return nil, err
			}
			for _, g := range form.Grams {
				known[inner.Name] = append(known[inner.Name], gram.Split(g.G, split.Train, split.Test))
			}
		}
		return known[inner.Name], nil
	}
}

func (s *Samples) form(ctx context.Context, train []int, target targets.Target) (*Form, error) {
	learned, err := s.afterLearnedSteps(ctx, train, target)
	if err != nil || len(train) == s.Len() || learned.Grams[0].Gappy == nil {
		return learned, err
	}
	form := &Form{Prep: learned.Prep, Values: learned.Values, Grams: make([]*gram.Gram, len(learned.Grams))}
	for v, g := range learned.Grams {
		if form.Grams[v], err = g.Fill(ctx, form.Values[v], train, data.Enough(len(train))); err != nil {
			return nil, err
		}
	}
	return form, nil
}

func (s *Samples) afterLearnedSteps(ctx context.Context, train []int, target targets.Target) (*Form, error) {
	if !s.Prep.Learned() {
		return s.Plain, nil
	}
	fitted, err := s.Prep.Fit(ctx, s.Set, train, prep.Target{Values: target.Values, Labels: target.Labels})
	if err != nil {
		return nil, err
	}
	set, err := fitted.Apply(ctx, s.Set)
	if err != nil {
		return nil, err
	}
	form := &Form{Prep: fitted}
	if err := form.add(ctx, set.Source); err != nil {
		return nil, err
	}
	return form, form.addViews(ctx, set, s.Views)
}

// Own returns the fold's views with its training samples as the test ones.
func (f *Fold) Own() []gram.Fold { return learn.Own(f.Views) }

// Lift turns dual coefficients of the fold's training samples, centred and rid of
// confounds, into coefficients of all samples of its form, for [gram.Back].
func (f *Fold) Lift(dual *data.Matrix) (*data.Matrix, error) {
	confounding, err := gram.NewConfounding(f.Problem.Confounds)
	if err != nil {
		return nil, err
	}
	dual = confounding.Residual(dual)
	lifted, means := linalg.New(dual.Rows, f.Form.Grams[0].G.Rows), dual.Transposed().ColMeans()
	for k, mean := range means {
		for j, i := range f.Train {
			lifted.Set(k, i, dual.At(k, j)-mean)
		}
	}
	return lifted, nil
}

// Everyone is the split that trains on all samples.
func (s *Samples) Everyone() folds.Split { return folds.Split{Train: data.Indices(s.Len())} }
