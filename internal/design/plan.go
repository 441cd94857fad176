package design

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/targets"
	"example.org/sigspace/internal/words"
)

const (
	mostLeftOutSingly = 20 // groups; beyond it, a fit per group costs more than it tells
	defaultFolds      = 10
	leastTraining     = 2 // samples in a fold, which need a spread about their mean
)

// FoldSpec is a request for outer folds. The zero value asks for the default.
type FoldSpec struct {
	Column string // hold out each of its values in turn; train and test are one split
	Count  int    // or make this many stratified folds
	Seed   uint64
	// Repeats is how often the folds are dealt in all; 0 is once.
	Repeats int
	// Trains, if not nil, says which samples are of the condition that is learned from. The others are only tested.
	Trains []bool
}

// Plan is the outer cross-validation of a study.
type Plan struct {
	Splits    []folds.Split
	Scheme    string // in words
	Nesting   folds.Nesting
	UnitNames []string // of the levels that [Plan.Unit] gives
	Notes     []string
	// Repeats has the splits of each further deal.
	Repeats [][]folds.Split
	// Dealt is Splits before they were cut to the conditions of cross-decoding; else nil.
	Dealt []folds.Split

	random bool // whether another seed would give other splits
}

// NewPlan makes the requested folds, and checks that each can be learned from.
func NewPlan(sheet *data.Sheet, target targets.Target, groups *Groups, request FoldSpec) (*Plan, error) {
	plan, err := deal(sheet, target, groups, request)
	if err == nil && request.Repeats > 1 && !plan.random {
		return nil, fmt.Errorf("--repeats: the folds (%s) are the same each time; leave it out, or give --folds K with fewer folds than groups", plan.Scheme)
	}
	for repeat := 1; repeat < request.Repeats && err == nil; repeat++ {
		var next *Plan
		request.Seed++
		if next, err = deal(sheet, target, groups, request); err == nil {
			plan.Repeats = append(plan.Repeats, next.Splits)
		}
	}
	return plan, err
}

func deal(sheet *data.Sheet, target targets.Target, groups *Groups, request FoldSpec) (plan *Plan, err error) {
	members := folds.Members(len(groups.Of), groups.Of)
	strata, mostFolds := target.Labels, 0 // that can each hold every class, where most groups have only one
	if target.IsClass() {
		if rarest := slices.Index(perClass(members, target.Labels, target.Classes), 1); rarest >= 0 {
			return nil, sheet.ColumnError(target.Names[0], "class %s has only %s, so it cannot be both learned and held out; add samples of it, or drop it with --where %s",
				data.Quote(target.ClassNames[rarest]), groups.count(1), words.Shell(target.Names[0]+"!="+target.ClassNames[rarest]))
		}
		if folds.MostlyUniform(members, target.Labels) {
			usual := commonest(members, target)
			if rarest := slices.Min(perClass(members, usual, target.Classes)); rarest > 1 {
				strata, mostFolds = usual, rarest
			}
		}
	}
	switch {
	case request.Column != "":
		plan, err = fromColumn(sheet, groups, request.Column)
	case request.Count == 0 && request.Trains != nil && allUniform(members, request.Trains):
		plan = acrossConditions(request.Trains)
	default:
		plan, err = generate(members, strata, groups, request, mostFolds)
	}
	if err != nil {
		return nil, err
	}
	if plan.nest(groups, target); request.Trains != nil {
		if err := plan.cutTo(request.Trains, target); err != nil {
			return nil, err
		}
	}
	return plan, plan.check(target)
}

// nest completes the nesting, which has blocks already if a column of folds gave them.
func (p *Plan) nest(groups *Groups, target targets.Target) {
	n := &p.Nesting
	if n.Blocks == nil {
		n.Blocks, n.Block, p.UnitNames = groups.Of, groups.Column, groups.Names
	}
	if groups.Parts != nil {
		groups = groups.Parts
	}
	n.Groups, n.Group = groups.Of, groups.Column
	blocks := folds.Members(len(n.Blocks), n.Blocks)
	nested := !allUniform(blocks, n.Groups)
	for t := range target.Names { // a target that belongs to whole blocks can only be shuffled among them
		nested = nested && !folds.MostlyUniform(blocks, target.Column(t).Kind().Numbers())
	}
	if !nested {
		n.Groups, n.Group, n.Blocks, n.Block = n.Blocks, n.Block, nil, ""
	}
}

func generate(members [][]int, labels []int, groups *Groups, request FoldSpec, mostFolds int) (*Plan, error) {
	samples, k := len(groups.Of), request.Count
	switch {
	case k > len(members):
		return nil, fmt.Errorf("%s cannot fill %d folds; give --folds %d or fewer", groups.count(len(members)), k, len(members))
	case k > 0:
	case mostFolds > 0:
		// Holding out one class alone tips the training fold towards the others,
		// and noise then scores far below chance.
		k = min(defaultFolds, mostFolds)
	case len(members) > mostLeftOutSingly:
		k = defaultFolds
	default:
		plan := &Plan{Scheme: "leave one sample out"}
		if groups.Column != "" {
			plan.Scheme = "leave one " + groups.Column + " out"
		}
		for group, test := range members {
			plan.Splits = append(plan.Splits, folds.HoldOut(groups.Names[group], samples, test))
		}
		return plan, nil
	}
	plan := &Plan{Splits: folds.Stratified(samples, members, labels, k, request.Seed), Scheme: fmt.Sprintf("%d folds", k), random: k < len(members)}
	if labels != nil {
		plan.Scheme, plan.Nesting.Stratified = fmt.Sprintf("%d stratified folds", k), true
	}
	if groups.Column != "" {
		plan.Scheme += " that keep each " + groups.Column + " whole"
	}
	return plan, nil
}

func fromColumn(sheet *data.Sheet, groups *Groups, column string) (*Plan, error) {
	names, foldOf, err := readLevels(sheet, column)
	if err != nil {
		return nil, err
	}
	if len(names) < 2 {
		return nil, sheet.ColumnError(column, "every sample is in fold %s, which leaves none to train on; give it two values or more", data.Quote(names[0]))
	}
	seen := map[int]int{}
	for i, group := range groups.Of {
		if fold, ok := seen[group]; ok && fold != foldOf[i] {
			return nil, sheet.ColumnError(column, "%s %s is in folds %s and %s, so it would be both learned and tested; keep each group in one fold, or leave out --folds",
				groups.Column, data.Quote(groups.Names[group]), data.Quote(names[fold]), data.Quote(names[foldOf[i]]))
		}
		seen[group] = foldOf[i]
	}
	plan := &Plan{Scheme: fmt.Sprintf("%d folds from column %s", len(names), column)}
	for fold, test := range folds.Members(len(foldOf), foldOf) {
		plan.Splits = append(plan.Splits, folds.HoldOut(names[fold], len(foldOf), test))
	}
	if len(names) == 2 && strings.EqualFold(names[0], "test") && strings.EqualFold(names[1], "train") {
		plan.Splits, plan.Scheme = plan.Splits[:1], "the train and test split in column "+column
	}
	// Folds that someone dealt may be stratified. Any other column is a fact about the
	// samples, such as their site, which they depend on.
	if plan.Nesting.Stratified = true; len(plan.Splits) > 1 && !foldName.MatchString(letters(column)) {
		plan.Nesting.Blocks, plan.Nesting.Block, plan.UnitNames = foldOf, column, names
	}
	return plan, nil
}

func (p *Plan) check(target targets.Target) error {
	oneClass := 0
	for _, split := range p.Splits {
		if len(split.Train) < leastTraining {
			return fmt.Errorf("holding out fold %s leaves %d sample to train on; add samples, or choose other --folds", data.Quote(split.Name), len(split.Train))
		}
		trained, tested := data.Pick(target.Labels, split.Train), data.Pick(target.Labels, split.Test)
		for class, name := range target.ClassNames {
			if !slices.Contains(trained, class) {
				return fmt.Errorf("holding out fold %s leaves no sample of class %s to train on; spread the class over several folds, or leave out --folds", data.Quote(split.Name), data.Quote(name))
			}
		}
		if tested != nil && slices.Min(tested) == slices.Max(tested) {
			oneClass++
		}
	}
	if 2*oneClass > len(p.Splits) {
		p.Notes = append(p.Notes, "Most folds hold out a single class, which biases the score; the default folds avoid that where they can.")
	}
	return nil
}

// Unit returns the column whose levels count as independent in intervals, if any, and each sample's level.
func (p *Plan) Unit() (column string, of []int) {
	if n := p.Nesting; n.Blocks != nil {
		return n.Block, n.Blocks
	}
	return p.Nesting.Group, p.Nesting.Groups
}

// CountUnits is the number of those levels.
func (p *Plan) CountUnits() int {
	_, of := p.Unit()
	return len(folds.Members(len(of), of))
}

// cuts reports whether any split has some of the samples on each side.
func (p *Plan) cuts(samples []int) bool {
	return slices.ContainsFunc(p.Splits, func(split folds.Split) bool {
		held := 0
		for _, i := range samples {
			if _, found := slices.BinarySearch(split.Test, i); found {
				held++
			}
		}
		return held > 0 && held < len(samples)
	})
}

// ParseFolds reads the value of --folds: a number of folds, or else a column.
func ParseFolds(value string, seed uint64) (FoldSpec, error) {
	if count, err := strconv.Atoi(value); err == nil {
		if count < 2 {
			return FoldSpec{}, fmt.Errorf("--folds %s: give 2 folds or more, or the name of a column", value)
		}
		return FoldSpec{Count: count, Seed: seed}, nil
	}
	return FoldSpec{Column: value, Seed: seed}, nil
}

// HoldsOutBlocks reports whether a plan's Scheme tells of folds that are a fact about the samples, such as their site.
func HoldsOutBlocks(scheme string) bool {
	_, column, found := strings.Cut(scheme, " folds from column ")
	return found && !foldName.MatchString(letters(column))
}
