// Package figure draws charts, tables and maps on one self-contained HTML page.
// It is told what to show, and computes nothing but layout.
package figure

import (
	"embed"
	"html/template"
	"io"
	"io/fs"
	"slices"
)

//go:embed page.html
var layout string

// assets are the style and the script of the page, and of each kind of body.
//
//go:embed *.css *.js
var assets embed.FS

// joined returns the assets with an extension as one text. The page's own is first, as the others build on it.
func joined(extension string) string {
	first := "page" + extension
	names, _ := fs.Glob(assets, "*"+extension) // neither embedded files nor a fixed pattern can fail
	var all []byte
	for _, name := range append([]string{first}, slices.DeleteFunc(names, func(name string) bool { return name == first })...) {
		text, _ := assets.ReadFile(name)
		all = append(all, text...)
	}
	return string(all)
}

// Page is a report. All its strings are shown as text.
type Page struct {
	Title, Subtitle string
	Verdict         string
	Doubtful        bool // the verdict is bad news
	Facts           []Fact
	Worries, Notes  []string
	Sections        []Section
	Methods         string
	Command         string
}

// Fact is a headline number.
type Fact struct{ Label, Value, Detail string }

// Section is a titled run of figures.
type Section struct {
	Title, Intro string
	Figures      []Figure
}

// Figure is a drawing or a table, or several of which the reader picks one.
type Figure struct {
	Title, Caption string
	Wide           bool   // takes a whole row
	Chooser        string // what the panels differ in
	Panels         []Panel
}

// Panel is one of a figure's alternatives.
type Panel struct {
	Name string
	Body Body
}

// Body is a [Chart], [Scatter], [Heatmap], [Gallery], [Table], [Matrix], [Viewer] or [Surfaces].
type Body interface {
	markup(wide bool) template.HTML
}

// NewFigure returns a figure with one body.
func NewFigure(title, caption string, body Body) Figure {
	return Figure{Title: title, Caption: caption, Panels: []Panel{{Body: body}}}
}

// Widened returns the figure for a whole row.
func (f Figure) Widened() Figure {
	f.Wide = true
	return f
}

// Add appends a section with those of the figures that show anything.
func (p *Page) Add(title, intro string, figures ...Figure) {
	section := Section{Title: title, Intro: intro}
	for _, figure := range figures {
		if len(figure.Panels) > 0 {
			section.Figures = append(section.Figures, figure)
		}
	}
	if section.Figures != nil {
		p.Sections = append(p.Sections, section)
	}
}

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	page := template.New("page").Funcs(template.FuncMap{
		"draw":   func(body Body, wide bool) template.HTML { return body.markup(wide) },
		"style":  func() template.CSS { return template.CSS(joined(".css")) },
		"script": func() template.JS { return template.JS(joined(".js")) },
	})
	return template.Must(page.Parse(layout)).Execute(w, p)
}
