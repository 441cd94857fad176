package input

import (
	"context"
	"fmt"
	"os"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/words"
)

// nodeOrder is the nodes that every matrix of a set is lined up with.
type nodeOrder struct {
	*data.Space
	owner   string // whose they are, for messages
	isModel bool   // so that a matrix may have further nodes
	isTable bool   // they are those of --nodes
	leftOut []string
}

// chooseNodes takes the nodes of the model, or else of --nodes, or else of the first matrix.
func chooseNodes(ctx context.Context, spec Spec, first *matrixFile, layout data.Layout) (*nodeOrder, error) {
	if spec.Like != nil {
		return &nodeOrder{Space: spec.Like, owner: theModel, isModel: true}, checkModelNodes(ctx, spec.Nodes, spec.Like)
	}
	order := &nodeOrder{owner: first.name}
	all, unnamed, err := first.ownNodes(ctx, layout)
	if err == nil && spec.Nodes != "" {
		order.owner, order.isTable, unnamed = spec.Nodes, true, false
		all, err = readNodeNames(ctx, spec.Nodes, len(all))
	}
	if err != nil {
		return nil, err
	}
	var kept []string
	var rows []int
	for row, name := range all {
		if excluded(layout, name) {
			rows, order.leftOut = append(rows, row), append(order.leftOut, name)
		} else {
			kept = append(kept, name)
		}
	}
	if len(kept) < 2 {
		return nil, fmt.Errorf("%s: an edge needs two nodes, and it has %d that --exclude does not name; give a row for each node, and leave out fewer", order.owner, len(kept))
	}
	order.Space = data.NewEdgeSpace(kept)
	order.Numbered, order.Excluded, order.Layout = unnamed, rows, layout
	return order, nil
}

// checkModelNodes lets --nodes be repeated for new samples. It cannot put them in another order, which no model would remember.
func checkModelNodes(ctx context.Context, path string, model *data.Space) error {
	if path == "" {
		return nil
	}
	size := len(model.Nodes) + len(model.Excluded)
	names, err := readNodeNames(ctx, path, size)
	if err == nil && (len(names) != size || !slices.Equal(data.Pick(names, keptRows(model)), model.Nodes)) {
		return fmt.Errorf("%s: these are not the model's nodes in the model's order; leave out --nodes, and give matrices that have that order or name their nodes", path)
	}
	return err
}

// ownNodes returns the names in the file, or else numbers from 1.
func (f *matrixFile) ownNodes(ctx context.Context, layout data.Layout) (names []string, unnamed bool, failed error) {
	if f.stack != nil {
		return numbered("", data.Indices(f.stack.size)), true, nil
	}
	if info, err := os.Stat(f.name); err == nil && !info.Mode().IsRegular() {
		return nil, false, fmt.Errorf("%s: this is a folder or a pipe, and the first matrix is read twice; name a file", f.name)
	}
	square, err := f.open(ctx, layout)
	if err != nil {
		return nil, false, err
	}
	defer closeTable(square.Table, &failed)
	if names, _, err = nodeNames(square); names == nil {
		return numbered("", data.Indices(square.Size)), true, err
	}
	return names, false, err
}

// keptRows lists the rows of a matrix without names that are the nodes of a space.
func keptRows(space *data.Space) []int {
	return slices.DeleteFunc(data.Indices(len(space.Nodes)+len(space.Excluded)), func(row int) bool {
		_, found := slices.BinarySearch(space.Excluded, row)
		return found
	})
}

// locate finds each node among the columns of a file's matrix, whose names may be nil.
func (o *nodeOrder) locate(file *matrixFile, names []string, size int) ([]int, error) {
	if names == nil {
		return o.byPosition(file, size)
	}
	m := matchNames(o.Nodes, names)
	lacking := m.missing(o.Nodes)
	switch {
	case onlyCount(names) && (o.Numbered || lacking != nil):
		return o.byPosition(file, size)
	case o.Numbered && lacking != nil:
		return nil, fmt.Errorf("%s: its nodes have names, and those of %s have none, so they cannot be lined up; fit with --nodes TABLE to name them", file.name, o.owner)
	case lacking != nil:
		remedy := "leave them out of all with --exclude"
		if o.isModel {
			remedy = "fit a model without them"
		}
		return nil, fmt.Errorf("%s: it lacks %s of %s: %s; add their rows and columns, with empty cells if they were not measured, or %s",
			file.name, words.Count(len(lacking), "node"), o.owner, data.List(lacking), remedy)
	}
	if m.repeated != nil {
		return nil, fmt.Errorf("%s: more of its nodes are called %s than in %s; give each node its own name", file.name, data.Quote(o.Nodes[m.repeated[0]]), o.owner)
	}
	if !slices.IsSorted(m.at) {
		if at, repeats := repeatAt(o.Nodes); repeats {
			return nil, fmt.Errorf("%s: its nodes are not in the order of %s, and several are called %s, so they cannot be lined up; give each node its own name", file.name, o.owner, data.Quote(o.Nodes[at]))
		}
		file.notes = append(file.notes, "the nodes are put in the order of "+o.owner+", by name")
	}
	return m.at, o.checkSpare(file, names, m.at)
}

// checkSpare looks at the nodes of a file that are not wanted.
func (o *nodeOrder) checkSpare(file *matrixFile, names []string, wanted []int) error {
	spare := slices.Clone(names)
	for _, column := range wanted {
		spare[column] = ""
	}
	spare = slices.DeleteFunc(spare, func(name string) bool { return name == "" || excluded(o.Layout, name) })
	switch {
	case len(spare) > 0 && o.isModel:
		file.doubts = append(file.doubts, "nodes left out because the model lacks them: "+data.List(spare))
	case len(spare) > 0:
		return fmt.Errorf("%s: it has %s that %s lacks: %s; give every matrix the same nodes, or leave these out with --exclude",
			file.name, words.Count(len(spare), "node"), o.owner, data.List(spare))
	}
	return nil
}

func (o *nodeOrder) byPosition(file *matrixFile, size int) ([]int, error) {
	if want := len(o.Nodes) + len(o.Excluded); size != want {
		return nil, fmt.Errorf("%s: it has %d nodes without names, but %s has %d; give the same nodes in the same order", file.name, size, o.owner, want)
	}
	if !o.Numbered && !o.isTable {
		file.doubts = append(file.doubts, "the nodes have no names, and are taken to be in the order of "+o.owner)
	}
	return keptRows(o.Space), nil
}

func (o *nodeOrder) describe() []string {
	notes := []string{fmt.Sprintf("each sample is a symmetric matrix, and its features are the edges between %s; the diagonal is not used", words.Count(len(o.Nodes), "node"))}
	if o.Numbered && !o.isModel {
		notes = append(notes, "the nodes are numbered from 1; to name them, give --nodes TABLE")
	}
	if o.leftOut != nil {
		notes = append(notes, "nodes left out by --exclude: "+data.List(o.leftOut))
	}
	return notes
}

func (o *nodeOrder) doubts() (doubts []string) {
	if o.isModel {
		return nil
	}
	if at, repeats := repeatAt(o.Nodes); repeats {
		doubts = append(doubts, fmt.Sprintf("nodes that share a name, such as %s, are told apart by their order alone", data.Quote(o.Nodes[at])))
	}
	for _, name := range o.Layout.Exclude { // which is no error, since only later matrices may have it
		if !slices.ContainsFunc(o.leftOut, func(node string) bool { return excluded(data.Layout{Exclude: []string{name}}, node) }) {
			doubts = append(doubts, fmt.Sprintf("--exclude %s names no node of %s", data.Quote(name), o.owner))
		}
	}
	return doubts
}
