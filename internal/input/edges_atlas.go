package input

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
	"example.org/sigspace/internal/words"
)

const networkLayout = "a table with the columns node and network"

// isNetworkHeading fits the heading of a column of networks, in the form of [plainHeading].
var isNetworkHeading = matcher(`^(yeo)?\d*(networks?|systems?|community|module|lobe)(name|label|id)?\d*$`)

// readNetworks makes a region of the edges within each network of nodes, and of those between each two.
func readNetworks(ctx context.Context, path, namesPath string, space *data.Space) (*data.Atlas, error) {
	file, _ := table.SplitPart(path)
	if kind, _ := kindOfFile(file); kind != data.Table {
		return nil, otherKind(path, space, networkLayout)
	}
	if namesPath != "" {
		return nil, fmt.Errorf("%s: the table names the networks itself; leave out --atlas-names", path)
	}
	t, err := readNetworkTable(ctx, path)
	if err != nil {
		return nil, err
	}
	ofNode, how, err := t.networksOf(space)
	if err != nil {
		return nil, inFile(path, err)
	}
	var networks, outside []string
	number, numbers := map[string]int{}, make([]int, len(ofNode)) // from 1, in the order of the nodes
	for node, name := range ofNode {
		if data.IsMissing(name) || backgroundName.MatchString(name) {
			outside = append(outside, space.Nodes[node])
			continue
		}
		key := data.FoldName(name)
		if number[key] == 0 {
			networks = append(networks, name)
			number[key] = len(networks)
		}
		numbers[node] = number[key]
	}
	pairs := parcellation{path: path, of: make([]int, space.Features), names: map[int]string{}}
	for feature, edge := range space.Edges() {
		if a, b := min(numbers[edge.A], numbers[edge.B]), max(numbers[edge.A], numbers[edge.B]); a > 0 {
			label := a*len(networks) + b
			if pairs.of[feature] = label; pairs.names[label] == "" {
				pairs.names[label] = networks[a-1] + "–" + networks[b-1]
			}
		}
	}
	atlas, err := pairs.atlas(ctx, "")
	if err != nil {
		return nil, err
	}
	atlas.Note("%s has %s, %s: %s", filepath.Base(path), words.Count(len(networks), "network"), how, data.List(networks))
	if outside != nil {
		atlas.Doubt("nodes in no network, whose edges lie in no region: %s", data.List(outside))
	}
	return atlas, nil
}

// readNetworkTable takes the first row for a header if it has the heading of networks.
func readNetworkTable(ctx context.Context, name string) (t nameTable, failed error) {
	path, part := table.SplitPart(name)
	file, err := table.Open(ctx, path, part)
	if err != nil {
		return t, namingFile(path, err)
	}
	defer closeTable(file, &failed)
	if file.Len() > 2*data.MaxNodes || file.Width > maxNameColumns {
		return t, fmt.Errorf("%s: the table is past the limit of %d rows or %d columns; give %s", path, 2*data.MaxNodes, maxNameColumns, networkLayout)
	}
	for row := range file.Len() {
		if _, err := file.Row(row); err != nil {
			return t, err
		}
		t.rows = append(t.rows, nameRow{file.Line(row), file.Cells(row, file.Width)})
	}
	if first := t.rows[0].cells; slices.ContainsFunc(first, func(cell string) bool { return isNetworkHeading(plainHeading(cell)) }) {
		t.header, t.rows = first, t.rows[1:]
	}
	return t, nil
}

func (t nameTable) column(col int) []string {
	cells := make([]string, len(t.rows))
	for i, row := range t.rows {
		cells[i] = row.cells[col]
	}
	return cells
}

// networkColumn goes by the headings, and without any takes the last of at most two columns.
func (t nameTable) networkColumn() (int, error) {
	if t.header == nil && t.width() <= 2 {
		return t.width() - 1, nil
	}
	headed := slices.DeleteFunc(data.Indices(t.width()), func(col int) bool { return !isNetworkHeading(t.heading(col)) })
	if plain := slices.IndexFunc(headed, func(col int) bool { return t.heading(col) == "network" }); plain >= 0 {
		return headed[plain], nil
	}
	if len(headed) != 1 {
		return 0, errors.New("it is not clear which column holds the networks; give " + networkLayout)
	}
	return headed[0], nil
}

// networksOf returns each node's network, which is empty if it has none, and says how it was found.
func (t nameTable) networksOf(space *data.Space) (networks []string, how string, err error) {
	col, err := t.networkColumn()
	if err != nil {
		return nil, "", err
	}
	listed := t.column(col)
	// Numbers that only count may start from 0 on one side and from 1 on the other, so they pair nothing.
	if space.Numbered || onlyCount(space.Nodes) || t.width() == 1 {
		if size := len(space.Nodes) + len(space.Excluded); len(listed) != size {
			return nil, "", fmt.Errorf("it has %d rows to pair by order with %d nodes; give %s, and a row for each node", len(listed), size, networkLayout)
		}
		return data.Pick(listed, keptRows(space)), "in the order of the nodes", t.checkRowOrder(col)
	}
	var best nameMatch
	for other := range t.width() {
		if m := matchNames(space.Nodes, t.column(other)); other != col && m.found > best.found {
			best, how = m, "by the nodes' names in "+t.describe(other)
		}
	}
	switch {
	case 2*best.found < len(space.Nodes):
		return nil, "", fmt.Errorf("it names only %d of the %d nodes, which are %s; give %s", best.found, len(space.Nodes), data.List(space.Nodes[:2])+" and so on", networkLayout)
	case best.repeated != nil:
		return nil, "", fmt.Errorf("it lists node %s more often than the matrices do; put each node in one network", data.Quote(space.Nodes[best.repeated[0]]))
	}
	networks = make([]string, len(space.Nodes))
	for node, row := range best.at {
		if row >= 0 {
			networks[node] = listed[row]
		}
	}
	return networks, how, nil
}
