package input

import (
	"fmt"
	"math"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/words"
)

// Rounding may set the two cells of an edge apart by so much of the largest edge, which
// allows for two decimals, and all edges together by so much of their total size.
const (
	mostRounding  = 0.02
	usualRounding = 0.001
)

// symmetric is a square matrix that should equal its transpose, or have one triangle blank.
type symmetric[S data.Float] struct {
	cells         []S
	size          int
	byColumn      bool  // the cells lie column by column
	rows, columns []int // of each node that is wanted
}

// wholeMatrix wants every node of some cells.
func wholeMatrix(cells []float64, size int) symmetric[float64] {
	all := data.Indices(size)
	return symmetric[float64]{cells: cells, size: size, rows: all, columns: all}
}

// at returns the cell in the row of one wanted node and the column of another.
func (m symmetric[S]) at(a, b int) S {
	if m.byColumn {
		a, b = b, a
	}
	return m.cells[m.rows[a]*m.size+m.columns[b]]
}

// isBlank reports whether the cells above the diagonal, or those below, are all 0 or missing.
// The file's order of the nodes says which those are.
func (m symmetric[S]) isBlank(above bool) bool {
	for a, first := range m.columns {
		for b, second := range m.columns {
			if first != second && first < second == above {
				if v := m.at(a, b); v != 0 && !math.IsNaN(float64(v)) {
					return false
				}
			}
		}
	}
	return true
}

// toEdges fills edges from the matrix, whose diagonal it never reads, and says what it took for granted.
func toEdges[S, T data.Float](edges []T, m symmetric[S], nodes []string) (notes []string, err error) {
	blankAbove, blankBelow := m.isBlank(true), m.isBlank(false)
	if blankAbove != blankBelow {
		takeTriangle(edges, m, blankBelow)
		return []string{"only the " + words.If(blankBelow, "upper", "lower") + " triangle is filled, and it is taken for both"}, nil
	}
	found := average(edges, m)
	if found.widest > mostRounding*found.largest || found.apart > usualRounding*found.total {
		a, b := found.worst.A, found.worst.B
		return nil, fmt.Errorf("the matrix is not symmetric: row %s, column %s holds %v, but row %[2]s, column %[1]s holds %[4]v; "+
			"average it with its transpose or, to keep the directions, save each sample's cells as one row of a table",
			data.Quote(nodes[a]), data.Quote(nodes[b]), m.at(a, b), m.at(b, a))
	}
	if found.widest > 0 {
		notes = append(notes, "the two triangles differ as by rounding, and are averaged")
	}
	if found.halves > 0 {
		notes = append(notes, "an edge that only one of the two triangles has is missing")
	}
	return notes, nil
}

func takeTriangle[S, T data.Float](edges []T, m symmetric[S], above bool) {
	feature := 0
	for a, first := range m.columns {
		for b := a + 1; b < len(m.columns); b++ {
			row, column := a, b
			if first < m.columns[b] != above {
				row, column = b, a
			}
			if edges[feature] = T(m.at(row, column)); !data.Finite(float64(edges[feature])) {
				edges[feature] = T(math.NaN())
			}
			feature++
		}
	}
}

// asymmetry says how the two triangles of a matrix differ.
type asymmetry struct {
	widest, apart  float64 // the largest difference, and the sum of all
	largest, total float64 // likewise for the edges' sizes
	worst          data.Edge
	halves         int // the edges that one triangle lacks
}

// average makes each edge the mean of its two cells, in the file's own precision, so
// that it does not depend on what other files are read with it.
func average[S, T data.Float](edges []T, m symmetric[S]) (found asymmetry) {
	for a, row := range m.rows {
		along, down, later := m.cells[row*m.size:][:m.size], m.cells[m.columns[a]:], m.rows[a+1:]
		own := edges[:len(later)]
		edges = edges[len(later):]
		for k, column := range m.columns[a+1:] {
			v, mirrored := along[column], down[later[k]*m.size]
			if v != mirrored || math.IsInf(float64(v), 0) {
				v = S(found.settle(float64(v), float64(mirrored), data.Edge{A: a, B: a + 1 + k}))
			}
			own[k] = T(v)
			if size := math.Abs(float64(v)); size > 0 {
				if found.total += size; size > found.largest {
					found.largest = size
				}
			}
		}
	}
	return found
}

// settle returns the value of an edge whose cells are not the same number.
func (found *asymmetry) settle(v, mirrored float64, edge data.Edge) float64 {
	if !data.Finite(v) || !data.Finite(mirrored) {
		if data.Finite(v) || data.Finite(mirrored) {
			found.halves++
		}
		return math.NaN()
	}
	difference := math.Abs(v - mirrored)
	if found.apart += difference; difference > found.widest {
		found.widest, found.worst = difference, edge
	}
	return v/2 + mirrored/2
}
