package analysis

import (
	"context"
	"fmt"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/subspace"
	"example.org/sigspace/internal/validate"
)

func searchSubspace(ctx context.Context, s Planned, f *validate.Folds) (learned, error) {
	settings := subspace.Settings{Method: subspace.Method(s.Request.Method), Dimension: s.Request.Dimension, Seed: s.Request.Seed}
	var learner learn.Learner = subspace.Wide{Settings: settings}
	if f.Tall() {
		learner = subspace.Tall{Settings: settings}
	}
	l, err := crossValidate(ctx, f, learner, nil)
	if err == nil {
		method := l.main.Rule.(*subspace.Subspace).Method
		settings.Method = method
		l.model, l.title, l.description = string(method), method.Title(), settings.Describe(f.Tall())
	}
	return l, err
}

func findDirections(o projectedFit) findings {
	v := o.fitted.Validation
	s := v.Fit.Rule.(*subspace.Subspace)
	found := findings{main: o.main, maps: map[string]data.Maps{}}
	found.relevance = data.Relevance{Dimension: v.Linear.Cols, DimensionGiven: o.request.Dimension > 0, Halfspaces: s.Halfspaces, Eigenvalues: s.Eigenvalues, NullEdge: subspace.NullEdge}
	for k := range v.Linear.Cols {
		found.scoreNames = append(found.scoreNames, fmt.Sprint("direction_", k+1))
		found.coordinates = append(found.coordinates, data.Coordinate{Name: found.scoreNames[k], Values: v.Linear.Col(k)})
	}
	if v.Linear.Cols > 0 {
		found.maps["basis"] = data.Maps{Names: found.scoreNames, Values: o.main.Prep.Expand(o.main.Weights.Clone())}
	}
	return found
}
