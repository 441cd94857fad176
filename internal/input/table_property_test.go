package input

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

// randomTable is a table in some layout, with stray cells, and what it should be read as.
type randomTable struct {
	tableCase
	stated     data.Layout
	ids, names []string // nil where the file has none
	values     data.Rows[float64]
}

func oneOf[T any](rng *rand.Rand, options ...T) T { return options[rng.IntN(len(options))] }

// randomLabels gives n labels in one of the styles, and a title that people would put above them.
func randomLabels(rng *rand.Rand, n int, styles ...[]string) (labels []string, title string) {
	style := oneOf(rng, styles...)
	for i, code := range rng.Perm(n) {
		switch format := style[0]; format {
		case "axis":
			labels = append(labels, strconv.FormatFloat(900.5+2*float64(i), 'f', 1, 64))
		case "code":
			labels = append(labels, strconv.Itoa(1000+code*code*13))
		default:
			labels = append(labels, fmt.Sprintf(format, code+1))
		}
	}
	return labels, oneOf(rng, style[1:]...)
}

func newRandomTable(rng *rand.Rand) randomTable {
	var r randomTable
	n, p := 4+rng.IntN(9), 8+rng.IntN(9)
	ids, idTitle := randomLabels(rng, n, []string{"S%02d", "id", "Sample", "", "Name"}, []string{"k%dx", "sample", "", "Name"}, []string{"code", "Sample ID"})
	names, nameTitle := randomLabels(rng, p, []string{"ENSG%05d", "id", "gene", ""}, []string{"Q%dB", "symbol", "", "Name"}, []string{"axis", "nm", "x", ""}, []string{"code", "ENTREZID"})
	if r.ids, r.names = ids, names; data.MeansNumber(ids[0]) && data.MeansNumber(names[0]) {
		r.ids, _ = randomLabels(rng, n, []string{"S%02d", ""})
	}
	r.values = make(data.Rows[float64], n)
	counts := rng.IntN(4) == 0
	for i := range n {
		for range p {
			value := float64(rng.IntN(90000)-20000) / 100
			if counts {
				value = float64(rng.IntN(300))
			}
			r.values[i] = append(r.values[i], value)
		}
	}
	r.stated.SamplesIn = oneOf(rng, data.InRows, data.InColumns)
	down, across, corner, cell := r.ids, r.names, idTitle, func(row, col int) float64 { return r.values[row][col] }
	if r.stated.SamplesIn == data.InColumns {
		down, across, corner, cell = r.names, r.ids, nameTitle, func(row, col int) float64 { return r.values[col][row] }
	}
	grid := [][]string{append([]string{corner}, across...)}
	for row, label := range down {
		grid = append(grid, []string{label})
		for col := range across {
			grid[row+1] = append(grid[row+1], strconv.FormatFloat(cell(row, col), 'f', -1, 64))
		}
	}
	r.table = r.litter(rng, grid)
	if rng.IntN(2) == 0 {
		r.sheet = "id|" + strings.Join(r.ids, "|")
	}
	return r
}

// litter adds what people type around a table, and saves it.
func (r *randomTable) litter(rng *rand.Rand, grid [][]string) string {
	sometimes, width, header := func() bool { return rng.IntN(4) == 0 }, len(grid[0]), 0
	filled := func(first, rest string) []string {
		return append([]string{first}, slices.Repeat([]string{rest}, width-1)...)
	}
	if sometimes() {
		grid = slices.Insert(grid, 2+rng.IntN(len(grid)-2), slices.Clone(grid[0]))
	}
	if sometimes() {
		grid = append(grid, filled("Mean", "1.25"), filled("SD", "0.5"))
	}
	if sometimes() {
		grid = slices.Insert(grid, 1, filled(oneOf(rng, "", "unit"), "mg"))
	}
	if sometimes() {
		grid, header = slices.Insert(grid, 0, filled("", "block")), 1
	}
	if sometimes() {
		row := rng.IntN(len(grid))
		grid[row] = append(grid[row], "", oneOf(rng, "moved", "17", "see the log"))
	}
	if sometimes() {
		grid = append(grid, nil, []string{"checked twice"})
	}
	if sometimes() {
		above := oneOf(rng, [][]string{{"My study"}}, [][]string{{"Gain", "2"}, {"Operator", "KL"}, nil})
		grid, header = slices.Concat(above, grid), header+len(above)
	}
	r.stated.Header, r.stated.Names = strconv.Itoa(header+1), "1"
	separator, padded, widest := oneOf(rng, ",", ";", "\t"), rng.IntN(2) == 0, len(slices.MaxFunc(grid, func(a, b []string) int { return len(a) - len(b) }))
	lines := make([]string, len(grid))
	for i, row := range grid {
		if padded {
			row = append(row, make([]string, widest-len(row))...)
		}
		lines[i] = strings.Join(row, separator)
	}
	return strings.Join(lines, "|")
}

func TestRandomTablesAreReadExactlyOrRefused(t *testing.T) {
	dir, refused := t.TempDir(), 0
	const tables = 1500
	for seed := range uint64(tables) {
		r := newRandomTable(rand.New(rand.NewPCG(seed, 14)))
		want := fmt.Sprint(r.ids, r.names, r.values)
		for _, layout := range []data.Layout{{}, r.stated} {
			r.spec.Layout = layout
			set, err := r.open(t, dir)
			if err != nil && layout.SamplesIn == "" {
				refused++
				continue
			}
			if err != nil || describeTable(set, nil) != want {
				t.Fatalf("seed %d, %+v, sheet %q:\n%s\ngot %v, %v", seed, layout, r.sheet, strings.ReplaceAll(r.table, "|", "\n"), set, err)
			}
			if again, err := reopenText(t.Context(), set.Origins, set.Space); err != nil || fmt.Sprint(again.Source) != fmt.Sprint(r.values) {
				t.Fatalf("seed %d, %+v: read again, %v", seed, layout, err)
			}
		}
	}
	if t.Logf("refused without a layout: %d of %d", refused, tables); refused > tables/5 {
		t.Error("too many are refused")
	}
}
