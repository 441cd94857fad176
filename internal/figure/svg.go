package figure

import (
	"fmt"
	"html"
	"html/template"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Widths of figures in their own units, which are about a pixel on a laptop.
const (
	halfWidth = 470
	fullWidth = 980
)

// drawing is SVG text. Its styles are attributes, so that it can be saved alone.
type drawing struct{ strings.Builder }

// add formats markup, and escapes every string among its arguments.
func (d *drawing) add(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = escape(text)
		}
	}
	fmt.Fprintf(d, format, args...)
}

// escape also replaces the control characters, which a saved SVG may not hold.
func escape(text string) string {
	return html.EscapeString(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
}

func (d *drawing) open(width, height float64) {
	d.add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %.0f %.0f" width="%.0[1]f" height="%.0[2]f" font-family="Helvetica, Arial, sans-serif" font-size="12" fill="%s">`, width, height, ink)
	d.add(`<rect width="100%%" height="100%%" fill="#fff"/>`)
}

func (d *drawing) close() template.HTML {
	d.add(`</svg>`)
	return d.done()
}

func (d *drawing) done() template.HTML { return template.HTML(d.String()) }

func (d *drawing) text(x, y float64, anchor, text string) {
	d.add(`<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>`, x, y, anchor, text)
}

// upright writes text that reads from bottom to top.
func (d *drawing) upright(x, y float64, anchor, text string) {
	d.add(`<text transform="translate(%.1f %.1f) rotate(-90)" text-anchor="%s">%s</text>`, x, y, anchor, text)
}

// textWidth is a generous estimate, in the drawing's units.
func textWidth(text string) float64 { return 6.6 * float64(len([]rune(text))) }

// Shorten cuts the middle out of a long text, since names often differ only at one end.
func Shorten(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most/2]) + "…" + string(letters[len(letters)-(most-1)/2:])
	}
	return text
}

// Number writes a value to the four digits that a reader can use; NaN is empty.
func Number(v float64) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return ""
	case size >= 1e4 && size < 1e6:
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strings.NewReplacer("e+0", "e", "e-0", "e-", "e+", "e").Replace(strconv.FormatFloat(v, 'g', 4, 64))
}
