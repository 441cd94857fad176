package data

import (
	"fmt"
	"iter"
	"strings"
)

// MaxNodes is the most rows that a symmetric matrix can have.
const MaxNodes = 5000

// NewEdgeSpace returns the space of symmetric matrices with the given nodes. Its features
// are the cells above the diagonal, row by row, and are named as A–B, with an en dash.
func NewEdgeSpace(nodes []string) *Space {
	const dash = "–"
	s := &Space{Kind: Edges, Nodes: nodes, Features: len(nodes) * (len(nodes) - 1) / 2}
	labels, size := s.NodeLabels(), s.Features*len(dash)
	for _, label := range labels {
		size += len(label) * (len(nodes) - 1)
	}
	var all strings.Builder // whose memory the names share, since they may be millions
	all.Grow(size)
	s.Names = make([]string, s.Features)
	for feature, edge := range s.Edges() {
		start := all.Len()
		all.WriteString(labels[edge.A])
		all.WriteString(dash)
		all.WriteString(labels[edge.B])
		s.Names[feature] = all.String()[start:]
	}
	return s
}

// Edge is a pair of nodes, counted from 0, with A before B.
type Edge struct{ A, B int }

// Edges yields each feature of a space of that kind with its nodes.
func (s *Space) Edges() iter.Seq2[int, Edge] {
	return func(yield func(int, Edge) bool) {
		feature := 0
		for a := range s.Nodes {
			for b := a + 1; b < len(s.Nodes); b++ {
				if !yield(feature, Edge{a, b}) {
					return
				}
				feature++
			}
		}
	}
}

// EdgeBetween returns the feature that joins two different nodes, given in either order.
func (s *Space) EdgeBetween(a, b int) int {
	a, b = min(a, b), max(a, b)
	return a*(2*len(s.Nodes)-a-1)/2 + b - a - 1
}

// NodeLabels returns the nodes' names. Those that share one are told apart by a count, as in "Insula (2)".
func (s *Space) NodeLabels() []string {
	total, seen := map[string]int{}, map[string]int{}
	for _, name := range s.Nodes {
		total[name]++
	}
	labels := make([]string, len(s.Nodes))
	for i, name := range s.Nodes {
		if labels[i] = name; total[name] > 1 {
			seen[name]++
			labels[i] = fmt.Sprintf("%s (%d)", name, seen[name])
		}
	}
	return labels
}
