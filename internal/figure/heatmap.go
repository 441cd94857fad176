package figure

import (
	"fmt"
	"html/template"
)

// Heatmap is a confusion matrix.
type Heatmap struct {
	Target  string
	Classes []string
	Counts  [][]int // observed × predicted
}

const (
	// FewClasses is the most for which a Heatmap need not be wide. With more it leaves its zeros blank.
	FewClasses = 12
	// MostNamed is the most classes that a wide one can name. With more it names every second one, or fewer.
	MostNamed = 60
)

func (h Heatmap) markup(wide bool) template.HTML {
	n, margin := float64(len(h.Classes)), 0.0
	width, room, longest := float64(halfWidth), 330.0, 14
	if wide {
		width, room, longest = fullWidth, min(860, 180+24*n), 24
	}
	for _, class := range h.Classes {
		margin = max(margin, textWidth(Shorten(class, longest)))
	}
	cell, under := min(room-80, room-margin)/n, margin
	level := margin < cell // the names fit under their columns
	if level {
		under = 12
	} else {
		cell = (room - 20 - margin) / n
	}
	left, top, side := (width-cell*n+margin)/2, 6.0, cell*n
	var d drawing
	d.open(width, top+side+under+34)
	every := 1 + (len(h.Classes)-1)/MostNamed
	for i, class := range h.Classes {
		at := (float64(i) + 0.5) * cell
		h.drawRow(&d, i, left, top+at-cell/2, cell)
		if i%every != 0 {
			continue
		}
		if d.text(left-6, top+at+4, "end", Shorten(class, longest)); level {
			d.text(left+at, top+side+16, "middle", Shorten(class, longest))
		} else {
			d.upright(left+at+4, top+side+6, "end", Shorten(class, longest))
		}
	}
	d.add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1[3]f" fill="none" stroke="%s"/>`, left, top, side, faint)
	d.upright(left-margin-20, top+side/2, "middle", "Observed "+Shorten(h.Target, 24))
	d.text(left+side/2, top+side+under+26, "middle", "Predicted "+Shorten(h.Target, 24))
	return d.close()
}

func (h Heatmap) drawRow(d *drawing, i int, left, top, cell float64) {
	total := 0
	for _, count := range h.Counts[i] {
		total += count
	}
	for j, count := range h.Counts[i] {
		if count == 0 && len(h.Classes) > FewClasses {
			continue
		}
		x, share := left+float64(j)*cell, float64(count)/float64(max(total, 1))
		d.add(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1[3]f" fill="%s" fill-opacity="%.2f" data-tip="%s"/>`,
			x, top, cell, Blue, share, fmt.Sprintf("%d of %d %s predicted as %s", count, total, h.Classes[i], h.Classes[j]))
		if cell >= 16 {
			d.add(`<text x="%.1f" y="%.1f" text-anchor="middle" pointer-events="none" fill="%s">%d</text>`, x+cell/2, top+cell/2+4, map[bool]string{true: "#fff", false: ink}[share > 0.6], count)
		}
	}
}
