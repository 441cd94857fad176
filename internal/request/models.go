package request

import (
	"cmp"
	"slices"

	"example.org/sigspace/internal/learn"
	"example.org/sigspace/internal/learn/blend"
	"example.org/sigspace/internal/learn/kernel"
	"example.org/sigspace/internal/learn/logistic"
	"example.org/sigspace/internal/learn/net"
	"example.org/sigspace/internal/learn/pls"
	"example.org/sigspace/internal/learn/ridge"
	"example.org/sigspace/internal/learn/sparse"
)

// models are those that fit offers. The first is the default.
var models = []learn.Kind{ridge.Kind, net.Kind, logistic.Kind, pls.Kind, kernel.Kind, sparse.Kind, blend.Kind}

// Models names the models that take all of some flags.
func Models(flags ...string) (names []string) {
	for _, kind := range models {
		if !slices.ContainsFunc(flags, func(flag string) bool { return !slices.Contains(kind.Flags, flag) }) {
			names = append(names, kind.Name)
		}
	}
	return names
}

// Kind returns the model that a fit asks for, or else the zero Kind.
func (r Request) Kind() learn.Kind {
	if i := slices.Index(Models(), cmp.Or(r.Model, models[0].Name)); i >= 0 && r.Analysis == Fit {
		return models[i]
	}
	return learn.Kind{}
}
