// Package request checks and parses what a user asks of an analysis, before any data are read.
package request

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/prep"
)

// Analysis is a verb that turns samples into a result.
type Analysis string

// The analyses.
const (
	Fit      Analysis = "fit"
	PCA      Analysis = "pca"
	Subspace Analysis = "subspace"

	Searchlight Analysis = "searchlight"
	Regions     Analysis = "regions"
)

// Searches reports whether the analysis scores many sets of features, and makes no model.
func (a Analysis) Searches() bool { return a == Searchlight || a == Regions }

// Options are those of any analysis, as the root package documents them and a model keeps them.
type Options struct {
	Target    string    `json:"target,omitempty"`
	Task      data.Task `json:"task,omitempty"`
	Group     string    `json:"group,omitempty"`
	Folds     string    `json:"folds,omitempty"`
	Prep      string    `json:"prep,omitempty"`
	Confounds string    `json:"confounds,omitempty"`
	Seed      uint64    `json:"seed"`

	Model               string   `json:"model,omitempty"`
	Decay               *float64 `json:"decay,omitempty"`
	EffectiveParameters float64  `json:"effective_parameters,omitempty"`
	Hidden              int      `json:"hidden,omitempty"`
	Components          int      `json:"components,omitempty"`
	L1Ratio             float64  `json:"l1_ratio,omitempty"`
	MaxFeatures         int      `json:"max_features,omitempty"`
	Standardise         *bool    `json:"standardise,omitempty"`
	Permutations        *int     `json:"permutations,omitempty"`
	MapP                bool     `json:"map_p,omitempty"`
	Repeats             int      `json:"repeats,omitempty"`
	By                  string   `json:"by,omitempty"`
	Train               string   `json:"train,omitempty"`
	Test                string   `json:"test,omitempty"`
	Brief               bool     `json:"-"`

	Method    string `json:"method,omitempty"`
	SSM       bool   `json:"ssm,omitempty"`
	Reference string `json:"reference,omitempty"`
	Dimension int    `json:"dimension,omitempty"`

	Radius float64 `json:"radius,omitempty"`
}

// Request is an analysis with its options, and what they say.
type Request struct {
	Analysis Analysis
	Options
	Steps  string // all the preparation that the options imply
	Chain  prep.Chain
	Design design.Spec
}

// New parses options, and reports those that are wrong whatever the data. Even then,
// the request names the columns that could be made out.
func New(analysis Analysis, o Options) (Request, error) {
	r := Request{Analysis: analysis, Options: o, Steps: o.Prep}
	if o.SSM {
		r.Steps = strings.Join(given(o.Prep, ssmSteps), ",")
	}
	r.Decay, r.Permutations, r.Standardise = clone(o.Decay), clone(o.Permutations), clone(o.Standardise)
	folds, foldsErr := design.ParseFolds(o.Folds, o.Seed)
	folds.Repeats = o.Repeats
	chain, prepErr := prep.Parse(r.Steps)
	r.Chain, r.Design = chain, design.Spec{Targets: list(o.Target), Task: o.Task, Group: o.Group, Folds: folds, Confounds: list(o.Confounds), Levels: chain.Levels(), By: o.By}
	return r, cmp.Or(r.check(), foldsErr, prepErr)
}

// stated is a request as it travels between processes. It is JSON, since gob takes a pointer to 0 for nil.
type stated struct {
	Analysis Analysis
	Options  Options
	Brief    bool
}

// GobEncode implements [encoding/gob.GobEncoder].
func (r Request) GobEncode() ([]byte, error) {
	return json.Marshal(stated{r.Analysis, r.Options, r.Brief})
}

// GobDecode implements [encoding/gob.GobDecoder].
func (r *Request) GobDecode(text []byte) (err error) {
	var s stated
	if err = json.Unmarshal(text, &s); err == nil {
		s.Options.Brief = s.Brief
		*r, err = New(s.Analysis, s.Options)
	}
	return err
}

// clone keeps the caller from changing a model through a pointer.
func clone[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

// Shuffles is the number of permutations that test the score.
func (r Request) Shuffles() int {
	switch {
	case r.Permutations != nil:
		return *r.Permutations
	case r.Kind().Permutations || r.Analysis.Searches():
		return DefaultPermutations
	}
	return 0
}

// WithGroup returns the request with another column of groups.
func (r Request) WithGroup(column string) Request {
	r.Group, r.Design.Group = column, column
	return r
}

// Crosses reports whether one condition is learned from, and another tested.
func (r Request) Crosses() bool { return r.Train != "" }

// WithinCondition returns the request for the model of cross-decoding, whose samples are all of one condition.
// It takes the task and the groups that both conditions turned out to have.
func (r Request) WithinCondition(task data.Task, group string) (Request, error) {
	r.Task, r.Group = task, group
	r.Train, r.Test, r.By, r.Repeats, r.Permutations = "", "", "", 0, new(0)
	return New(r.Analysis, r.Options)
}

// WithoutLastStep returns the request with one step of preparation fewer.
func (r Request) WithoutLastStep() (Request, error) {
	steps := list(r.Prep)
	r.Prep = strings.Join(steps[:len(steps)-1], ",")
	return New(r.Analysis, r.Options)
}

// Claim returns in with the request's columns set apart from the features.
func (r Request) Claim(in input.Spec) input.Spec {
	in = r.ClaimInputs(in)
	in.Targets, in.Columns = r.Design.Targets, append(in.Columns, given(r.Design.GroupColumn(), r.Design.Folds.Column, r.By, input.ColumnOf(r.Train), input.ColumnOf(r.Test))...)
	return in
}

// ClaimInputs is Claim for the columns that predicting needs too.
func (r Request) ClaimInputs(in input.Spec) input.Spec {
	in.Columns, in.Levels = slices.Concat(in.Columns, r.Chain.Columns(), r.Design.Confounds), r.Design.Levels
	in.Reference, in.Blocks = r.Chain.Reference(), slices.Clone(in.Blocks)
	for b, block := range in.Blocks {
		in.Blocks[b].Reference = r.Chain.Block(block.Name).Reference()
	}
	return in
}

// Columns lists what the analysis reads from the sheet.
func (r Request) Columns() []string {
	in := r.Claim(input.Spec{})
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(in.Targets, in.Columns))))
}

// given returns the names that are not empty.
func given(names ...string) (kept []string) {
	for _, name := range names {
		if name != "" {
			kept = append(kept, name)
		}
	}
	return kept
}

// list splits names at commas.
func list(names string) []string {
	parts := strings.Split(names, ",")
	for i, part := range parts {
		parts[i] = strings.TrimSpace(part)
	}
	return given(parts...)
}
