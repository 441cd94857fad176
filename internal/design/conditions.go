package design

import (
	"errors"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

// acrossConditions is the plan where no group has both conditions, so that none need be left out.
func acrossConditions(trains []bool) *Plan {
	tests := slices.DeleteFunc(data.Indices(len(trains)), func(i int) bool { return trains[i] })
	return &Plan{Splits: []folds.Split{folds.HoldOut("test", len(trains), tests)}, Scheme: "one split, of the two conditions"}
}

// cutTo has each split learn only from one condition and test only the other. Labels are then shuffled within conditions.
func (p *Plan) cutTo(trains []bool, target targets.Target) error {
	learned := data.Pick(target.Labels, folds.Split{Train: data.Indices(len(trains))}.Across(trains).Train)
	for class, name := range target.ClassNames {
		if !slices.Contains(learned, class) {
			return fmt.Errorf("no sample of the --train condition has class %s, so it cannot be learned; choose a target that both conditions share, or drop the class with --where %s",
				data.Quote(name), words.Shell(target.Names[0]+"!="+name))
		}
	}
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
