package validate

import (
	"context"
	"sync"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/progress"
)

// Easel gathers the maps that are wanted of the same values, to draw them all in
// one pass. Several goroutines may add to it.
type Easel struct {
	form *Form
	mu   sync.Mutex
	dual []*data.Matrix
	done []func(maps *data.Matrix)
}

// NewEasel returns an easel for the maps of a form's first view.
func NewEasel(form *Form) *Easel { return &Easel{form: form} }

// Add asks for the maps of a fold's dual coefficients, with a value for each
// feature of its form. Done receives them when the easel is drawn, or at once if
// they are of other values, which need not then be kept.
func (e *Easel) Add(ctx context.Context, fold *Fold, view int, dual *data.Matrix, done func(maps *data.Matrix)) error {
	lifted, err := fold.Lift(dual)
	if err != nil {
		return err
	}
	if fold.Form != e.form || view != 0 {
		maps, err := gram.Back(progress.With(ctx, nil), fold.Form.Values[view], fold.Form.Grams[view], lifted)
		if err == nil {
			done(maps)
		}
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.dual, e.done = append(e.dual, lifted), append(e.done, done)
	return nil
}

// Draw draws the maps that have been gathered.
func (e *Easel) Draw(ctx context.Context) error {
	if len(e.dual) == 0 {
		return nil
	}
	maps, err := gram.Back(ctx, e.form.Values[0], e.form.Grams[0], linalg.Stack(e.dual...))
	if err != nil {
		return err
	}
	first := 0
	for i, dual := range e.dual {
		e.done[i](maps.RowRange(first, first+dual.Rows))
		first += dual.Rows
	}
	e.dual, e.done = nil, nil
	return nil
}
