package design

import (
	"errors"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
)

// acrossConditions is the plan where no group has both conditions, so that none need be left out.
func acrossConditions(trains []bool) *Plan {
	tests := slices.DeleteFunc(data.Indices(len(trains)), func(i int) bool { return trains[i] })
	return &Plan{Splits: []folds.Split{folds.HoldOut("test", len(trains), tests)}, Scheme: "one split, of the two conditions"}
}

// cutTo has each split learn only from one condition and test only the other. Labels are then shuffled within conditions.
func (p *Plan) cutTo(trains []bool) error {
	p.Dealt, p.Splits = p.Splits, nil
	for _, split := range p.Dealt {
		if split = split.Across(trains); len(split.Test) > 0 {
			p.Splits = append(p.Splits, split)
		}
	}
	if p.Splits == nil {
		return errors.New("--folds holds out no sample of the --test condition; leave it out, or choose other folds")
	}
	conditions := make([]int, len(trains))
	for i := range conditions {
		conditions[i] = map[bool]int{true: 1}[trains[i]]
	}
	p.Nesting.Strata = append(p.Nesting.Strata, conditions)
	return nil
}
