// Package folds splits samples into training and held-out sets that keep
// groups whole.
//
// Groups are given as one number per sample, or nil for independent samples.
// Splits depend on those numbers and not on the samples' positions, so callers
// that number groups by name get the same folds from a shuffled sheet.
package folds

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
)

// Split is one round of cross-validation. Both lists are ascending.
type Split struct {
	Name        string
	Train, Test []int
}

// Across keeps the training samples that are of one condition, and the test samples that are not. A nil condition keeps all.
func (s Split) Across(trains []bool) Split {
	if trains != nil {
		s.Train = slices.DeleteFunc(slices.Clone(s.Train), func(i int) bool { return !trains[i] })
		s.Test = slices.DeleteFunc(slices.Clone(s.Test), func(i int) bool { return trains[i] })
	}
	return s
}

// Members lists the samples of each group, in the order of the groups' numbers.
func Members(samples int, groups []int) [][]int {
	byGroup := map[int][]int{}
	for i := range samples {
		group := i
		if groups != nil {
			group = groups[i]
		}
		byGroup[group] = append(byGroup[group], i)
	}
	members := make([][]int, 0, len(byGroup))
	for _, group := range slices.Sorted(maps.Keys(byGroup)) {
		members = append(members, byGroup[group])
	}
	return members
}

// Units lists what tuning may leave out: whole groups or, when the training
// samples are a single group, samples.
func Units(samples int, groups []int) [][]int {
	if members := Members(samples, groups); len(members) > 1 {
		return members
	}
	return Members(samples, nil)
}

// HoldOut returns the split that tests on the listed samples and trains on the rest.
func HoldOut(name string, samples int, test []int) Split {
	split := Split{Name: name, Test: slices.Sorted(slices.Values(test))}
	split.Train = make([]int, 0, samples-len(test))
	next := 0
	for i := range samples {
		if next < len(test) && split.Test[next] == i {
			next++
		} else {
			split.Train = append(split.Train, i)
		}
	}
	return split
}

// Shared returns the samples that are in both of two ascending lists.
func Shared(a, b []int) []int {
	return slices.DeleteFunc(slices.Clone(a), func(i int) bool {
		_, found := slices.BinarySearch(b, i)
		return !found
	})
}

// Inner returns up to k stratified splits for tuning within a training fold.
// Labels is nil unless the target is a class.
func Inner(samples int, groups, labels []int, k int, seed uint64) []Split {
	units := Units(samples, groups)
	return Stratified(samples, units, labels, min(k, len(units)), seed)
}

// Blame says that err, unless it is nil, arose while this split's fold was held out.
func (s Split) Blame(err error) error {
	if err == nil || s.Name == "" {
		return err
	}
	return fmt.Errorf("with fold %s held out: %w", s.Name, err)
}

// Unsuited marks an error that lies with a split's training samples, such as their being
// too few for a setting. Evidence from smaller splits may go without such a one.
type Unsuited struct{ Cause error }

func (u Unsuited) Error() string { return u.Cause.Error() }
func (u Unsuited) Unwrap() error { return u.Cause }

// Unsuitedf is [fmt.Errorf] for such an error.
func Unsuitedf(format string, args ...any) error { return Unsuited{fmt.Errorf(format, args...)} }

// Stratified deals whole groups, listed by their members, into k folds with
// about the same number of samples of each class; labels may be nil. Where
// each group has one class, a class with k groups or more is in every fold.
// There must be at least k groups.
func Stratified(samples int, members [][]int, labels []int, k int, seed uint64) []Split {
	if labels == nil {
		labels = make([]int, samples)
	}
	order := slices.Clone(members)
	rand.New(rand.NewPCG(seed, 0xf01d)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	// Large groups go first, so that small ones can even out what they leave.
	slices.SortStableFunc(order, func(a, b []int) int { return len(b) - len(a) })

	classes := slices.Max(labels) + 1
	total, held, tests := make([]int, classes), make([][]int, k), make([][]int, k)
	for _, label := range labels {
		total[label]++
	}
	for fold := range held {
		held[fold] = make([]int, classes)
	}
	own := make([]int, classes)
	for _, group := range order {
		clear(own)
		for _, i := range group {
			own[labels[i]]++
		}
		best, least := 0, crowding(own, held[0], total)
		for fold := 1; fold < k; fold++ {
			// Ties go to the first fold, so that the classes' remainders share folds.
			// Folds of 2:1 and 1:2 would tip each training fold against its test one.
			c := crowding(own, held[fold], total)
			if c < least || c == least && tests[fold] == nil && tests[best] != nil {
				best, least = fold, c
			}
		}
		tests[best] = append(tests[best], group...)
		for class, count := range own {
			held[best][class] += count
		}
	}
	splits := make([]Split, k)
	for fold, test := range tests {
		splits[fold] = HoldOut(strconv.Itoa(fold), samples, test)
	}
	return splits
}

// crowding is the share of a group's classes that a fold holds already.
func crowding(own, held, total []int) float64 {
	sum := 0.0
	for class, count := range own {
		if count > 0 {
			sum += float64(count*held[class]) / float64(total[class])
		}
	}
	return sum
}

// Places finds some of the ascending numbers in all among them.
func Places(all, some []int) (places []int) {
	for _, i := range some {
		place, _ := slices.BinarySearch(all, i)
		places = append(places, place)
	}
	return places
}
