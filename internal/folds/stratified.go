package folds

import (
	"math/rand/v2"
	"slices"
	"strconv"
)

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
