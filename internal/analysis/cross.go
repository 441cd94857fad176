package analysis

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

// crossDecode makes two analyses. The model and its maps come from the condition that is learned from, as if
// there were no other. The scores come from folds that learn in that condition, and are tested in the other.
func crossDecode(ctx context.Context, set *data.Set, r request.Request) (*Result, error) {
	checked, err := set.Checked()
	if err != nil {
		return nil, err
	}
	trains, tests, err := conditions(checked, r)
	if err != nil {
		return nil, err
	}
	if err := input.CheckCase(checked.Sheet.Pick(keptOf(checked)), r.Train, r.Test); err != nil {
		return nil, err
	}
	across, err := validateAcross(ctx, keeping(checked, func(i int) bool { return trains[i] || tests[i] }), r)
	if err != nil {
		return nil, err
	}
	plain, err := r.WithinCondition(across.Summary.Task, across.Design.Spec.Group)
	if err != nil {
		return nil, err
	}
	result, err := Run(ctx, keeping(checked, func(i int) bool { return trains[i] }), plain, nil)
	if err != nil {
		return nil, fmt.Errorf("--train %s: %w", r.Train, err)
	}
	result.Model.FittedOn, result.Model.Condition = set, r.Train
	result.adopt(across, r)
	return result, nil
}

// conditions says which samples are learned from, and which are tested.
func conditions(set *data.Set, r request.Request) (trains, tests []bool, err error) {
	if trains, err = input.Holds(set.Sheet, "--train", r.Train); err == nil {
		tests, err = input.Holds(set.Sheet, "--test", r.Test)
	}
	if err != nil {
		return nil, nil, err
	}
	var learned, tested bool
	for _, i := range keptOf(set) {
		if learned, tested = learned || trains[i], tested || tests[i]; trains[i] && tests[i] {
			return nil, nil, fmt.Errorf("sample %s meets both --train %s and --test %s; give conditions that share no sample", data.Quote(set.IDs[i]), r.Train, r.Test)
		}
	}
	if !learned || !tested {
		return nil, nil, fmt.Errorf("no sample meets %s; change it, or widen --where", words.If(learned, "--test "+r.Test, "--train "+r.Train))
	}
	return trains, tests, nil
}

// keeping returns a set in which only some of the samples are analysed. The others still count in steps that take whole runs.
func keeping(set *data.Set, wanted func(sample int) bool) *data.Set {
	some := *set
	some.Kept = slices.DeleteFunc(keptOf(set), func(i int) bool { return !wanted(i) })
	return &some
}

// validateAcross returns a result that has scores, and no model.
func validateAcross(ctx context.Context, set *data.Set, r request.Request) (*Result, error) {
	prepared, err := Prepare(ctx, set, r.Chain)
	if err != nil {
		return nil, err
	}
	trains, tests, err := conditions(prepared.Set, r)
	if err != nil || slices.ContainsFunc(data.Indices(len(trains)), func(i int) bool { return !trains[i] && !tests[i] }) {
		return nil, fmt.Errorf("--prep %s averages samples of different conditions; add the column %s to those that it averages by", r.Prep, input.ColumnOf(r.Train))
	}
	if err := checkConfoundsVary(prepared.Set.Sheet, trains, r); err != nil {
		return nil, err
	}
	r.Design.Folds.Trains, r.Brief, r.MapP = trains, true, false
	planned, err := Plan(ctx, prepared, r)
	if err != nil {
		return nil, err
	}
	g, err := planned.reduce(ctx, nil)
	if err != nil {
		return nil, err
	}
	planned, l, err := planned.learn(ctx, g)
	if err != nil {
		return nil, err
	}
	f := Fitted{Design: planned.Design, Mean: g.Mean, Validation: l.validation(), Evidence: l.own.Evidence, Blocks: make([]modelfile.Block, len(set.Space.Blocks))}
	result := &Result{IDs: prepared.Set.IDs, Sheet: prepared.Set.Sheet, Design: f.Design, Validation: f.Validation}
	result.HeldOut = heldOutOutcomes(result.IDs, f.Design, f.Validation.HeldOut)
	result.notes = slices.Concat(f.Design.Notes, words.Remarks(f.Design.Plan.Notes...), f.Evidence.Notes, untested(f.Design.Target.Pick(f.Validation.HeldOut.Samples), r.Test))
	result.Summary = describeStudy(prepared, r, f.Design, nil, nil)
	result.Summary.Learned = f.learned(result.Sheet)
	result.Summary.Blocks = f.blockSummaries(prepared.Set.Space, result.Summary.Learned)
	return result, nil
}

// checkConfoundsVary refuses a confound, such as the condition itself, whose effect the training samples cannot show.
func checkConfoundsVary(sheet *data.Sheet, trains []bool, r request.Request) error {
	learned := slices.DeleteFunc(data.Indices(len(trains)), func(i int) bool { return !trains[i] })
	for _, column := range r.Design.Confounds {
		// The design reports a column that cannot be read.
		if cells, err := sheet.Text(column); err == nil && folds.Uniform(learned, cells) && !folds.Uniform(data.Indices(len(cells)), cells) {
			return sheet.ColumnError(column, "it is the same in every sample of --train %s, so its effect cannot be learned and removed; leave it out of --confound. To remove a shift between the conditions, give --prep zscore a column with a value for each condition of each group", r.Train)
		}
	}
	return nil
}

// untested warns of what the target of the tested samples lacks.
func untested(tested targets.Target, condition string) (notes words.Notes) {
	for t, name := range tested.Names {
		if values := tested.Column(t).Kind().Numbers(); slices.Min(values) == slices.Max(values) {
			notes = notes.WithGrave(words.Warning, "every tested sample has the same "+name,
				"Every tested sample, with %s, has the same %s, so nothing shows that the conditions share a pattern.", condition, name)
		}
	}
	var absent []string
	for class, name := range tested.ClassNames {
		if !slices.Contains(tested.Labels, class) {
			absent = append(absent, name)
		}
	}
	if notes != nil || absent == nil {
		return notes
	}
	return notes.WithGrave(words.Warning, "the tested samples lack a class, so the stated chance is not that of a guess",
		"No tested sample, with %s, is of class %s. The model may still predict that, so a guess scores below the stated chance; to learn only the shared classes, give --where %s.",
		condition, data.List(absent), words.Shell(tested.Names[0]+"!="+strings.Join(absent, ",")))
}

// adopt puts the evidence from across the conditions in place of that from within one.
func (r *Result) adopt(across *Result, asked request.Request) {
	s, other := &r.Summary, &across.Summary
	for t, own := range s.Each() {
		scored := other.Each()[t]
		own.Within = &data.Within{CV: own.CV, CVInterval: own.CVInterval, Chance: own.Chance}
		own.CV, own.CVInterval, own.Chance, own.Confounds = scored.CV, scored.CVInterval, scored.Chance, scored.Confounds
		own.By, own.Repeats, own.LearningCurve = scored.By, scored.Repeats, nil
		for c, candidate := range own.Candidates {
			own.Candidates[c].CV = nil
			if k := slices.IndexFunc(scored.Candidates, func(same data.Candidate) bool { return same.Name == candidate.Name }); k >= 0 {
				own.Candidates[c].CV = scored.Candidates[k].CV
			}
		}
		if scored.Permutation != nil {
			own.SetPermutation(*scored.Permutation)
		}
	}
	for b, block := range other.Blocks {
		s.Blocks[b].BlockScores, s.Blocks[b].Targets = block.BlockScores, block.Targets
	}
	s.Cross = &data.Cross{Train: asked.Train, Test: asked.Test, TrainSamples: s.Samples, TestSamples: len(across.Validation.HeldOut.Samples), WithinValidation: s.Validation}
	s.CV, s.Validation, s.Folds, s.Unit, s.Units = other.CV, other.Validation, other.Folds, other.Unit, other.Units
	s.Samples, s.Groups, s.Group, s.Unscored, s.Duplicates = other.Samples, other.Groups, other.Group, other.Unscored, other.Duplicates
	s.Cross.TrainWhere, s.Cross.TestWhere = input.ConditionOf(across.Sheet, asked.Train), input.ConditionOf(across.Sheet, asked.Test)
	other.Input.LeastPresent = s.Input.LeastPresent // of the model's features
	s.Input, s.HeldOut = other.Input, other.HeldOut
	r.setNotes(slices.Concat(across.notes, r.notes))
	r.Across, r.HeldOut, across.Named = across, across.HeldOut, slices.Concat(r.Named, asked.Columns())
}
