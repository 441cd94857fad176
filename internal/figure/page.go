// Package figure draws charts, tables and maps on one self-contained HTML page.
// It is told what to show, and computes nothing but layout.
package figure

import (
	_ "embed"
	"html/template"
	"io"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed page.js
	pageScript string
	//go:embed viewer.js
	viewerScript string
	//go:embed mesh.js
	meshScript string
)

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

// Body is a [Chart], [Heatmap], [Gallery], [Table], [Matrix], [Viewer] or [Surfaces].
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
		"style":  func() template.CSS { return template.CSS(style) },
		"script": func() template.JS { return template.JS(pageScript + viewerScript + meshScript) },
	})
	return template.Must(page.Parse(layout)).Execute(w, p)
}
