package input

import (
	"context"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/spectrum"
)

// isSamplesHeading fits the heading of a column that names samples, so that its file is a table.
var isSamplesHeading = matcher(`^((sample|subject|patient|participant|file)[ _.]?(id|name)?|id|index|unnamed: 0)$`)

// holdsOneEach tells files that are each one sample from tables of many samples.
func holdsOneEach(ctx context.Context, spec Spec, sheet *data.Sheet) bool {
	switch {
	case len(spec.Data) == 0 || slices.ContainsFunc(spec.Data, isJCAMP):
		return true
	case spec.Layout.SamplesIn != "":
		return false
	case spec.Layout.Values != "":
		return true
	case sheet == nil && len(spec.Targets) > 0:
		return false
	}
	first := glance(ctx, spec.Data[0], spec.Layout)
	if first == nil {
		return false
	}
	var second *listing
	if len(spec.Data) > 1 {
		second = glance(ctx, spec.Data[1], spec.Layout)
	}
	candidates := first.candidates(0)
	usual, _ := first.usual(0, candidates)
	settled := len(candidates) == 1 || usual >= 0
	namesSamples := isSamplesHeading(first.headings[0])
	if sheet != nil {
		// Tables that are to be joined have the sheet's ids within them, not as their names.
		ids := sheetColumn(sheet, sheet.ID)
		within := 2*countFound(ids, first.names()) > min(len(ids), len(first.rows))
		if within && second == nil {
			return false
		}
		named := slices.ContainsFunc(matchFiles(sheet, spec.Data), func(files []string) bool { return files != nil })
		if named && (settled && !namesSamples || second != nil && !within) {
			return true
		}
		if within || countFound(ids, first.headings) > 0 || second == nil && len(ids) > 1 {
			return false
		}
	}
	if namesSamples && spec.Like == nil {
		return false
	}
	if second != nil && !namesSamples && first.isLike(second) {
		return true
	}
	if first.hasCounts() && sheet == nil || usual >= 0 {
		return settled
	}
	if like := spec.Like; like != nil {
		if axis, ok := spectrum.ParseAxis(like.Names); ok && len(axis) > 2 && !namesSamples && first.isInOrder(3) {
			return settled || first.column(like.Layout.Values, candidates) >= 0
		}
		// If the model learned from a table, a heading above the values is the name of a sample.
		listed := len(like.Names) > 2 && 2*countFound(like.Names, first.names()) > min(len(like.Names), len(first.rows))
		return listed && (first.column(like.Layout.Values, candidates) >= 0 || settled && (like.Layout.SamplesIn == "" || first.headings[candidates[0]] == ""))
	}
	if second != nil {
		return settled && first.isInOrder(3)
	}
	return settled && len(first.filled) == 2 && first.isInOrder(8) // fewer are in order by chance
}

// glance reads the start of a file, and returns nil unless it is narrow enough to be one sample.
// A bad line does not count against it, so that the error is that of the right reader.
func glance(ctx context.Context, path string, layout data.Layout) *listing {
	if !isRegular(path) { // looking into a pipe would use it up
		return nil
	}
	var l *listing
	for _, limit := range []int{128 << 10, 2 << 20} { // a wide table shows in the first
		if l, _ = openListing(ctx, path, layout, limit); len(l.rows) < 2 || len(l.filled) < 2 || len(l.filled) > mostColumns {
			return nil
		}
	}
	return l
}

func (l *listing) names() []string {
	names := make([]string, len(l.rows))
	for row, cells := range l.rows {
		names[row] = cells[0]
	}
	return names
}

// isInOrder reports whether the first column could be an axis of at least so many points.
func (l *listing) isInOrder(points int) bool {
	_, backward, _ := l.order(0)
	return l.numbered && len(l.rows) >= points && backward <= mostBackward
}

// isLike reports whether two files have the same headings and mostly the same row names.
// Neither can then be the names of samples. Rows that count 1, 2, 3 under other headings are no names.
func (l *listing) isLike(other *listing) bool {
	if !slices.Equal(l.headings, other.headings) {
		return false
	}
	if isAxisHeading(l.headings[0]) && l.isInOrder(3) {
		return true
	}
	if l.numbered && len(l.filled) > 2 && slices.Contains([]string{"0", "1"}, l.rows[0][0]) {
		return false
	}
	return 2*countFound(l.names(), other.names()) > max(len(l.rows), len(other.rows), 2)
}
