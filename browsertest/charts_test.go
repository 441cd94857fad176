package browsertest

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// plotted is a point of a chart. Its values are read off the ticks, as a reader would.
type plotted struct {
	Tip, Symbol string
	X, Y        float64
	Faint       bool
}

// axisReader gives the functions x and y, from a place in the plot of svg to the value that its ticks tell.
const axisReader = `
	const scale = (ticks, place) => {
		const [a, b] = [ticks[0], ticks.at(-1)].map(tick => [place(tick.getBBox()), Number(tick.nextSibling.textContent)]);
		return at => a[1] + (at - a[0]) / (b[0] - a[0]) * (b[1] - a[1]);
	};
	const x = scale([...svg.querySelectorAll(".across path")], box => box.x), y = scale([...svg.querySelectorAll(".up path")], box => box.y);`

func (b tab) points(figure string) []plotted {
	return evaluate[[]plotted](b, fmt.Sprintf(`{
		const svg = document.querySelector(%q); %s
		[...svg.querySelectorAll(".marks > *")].map(point => {
			const at = point.cx ? {e: point.cx.baseVal.value, f: point.cy.baseVal.value} : point.transform.baseVal[0].matrix, style = getComputedStyle(point);
			return {tip: point.dataset.tip, x: x(at.e), y: y(at.f), symbol: [point.getAttribute("points"), style.fill, style.stroke].join(), faint: getComputedStyle(point.parentNode).opacity < 1};
		})
	}`, figure+"svg", axisReader))
}

// checkPoints compares each point with two columns of the scores' file.
func checkPoints(b tab, figure, across, up string) {
	b.t.Helper()
	scores, points, size := recordsBy("id", readRecords("r/scores.csv")), b.points(figure), 0.0
	for _, s := range scores {
		size = max(size, math.Abs(s.number(across)), math.Abs(s.number(up)))
	}
	for _, p := range points {
		s := scores[strings.Fields(p.Tip)[0]]
		if len(points) != len(scores) || math.Hypot(p.X-s.number(across), p.Y-s.number(up)) > size/200 {
			b.t.Fatalf("among %d points, %+v should be at %s, %s", len(points), p, s[across], s[up])
		}
	}
}

func TestAnyPairOfComponentsInTheColoursOfAnyGroups(t *testing.T) {
	t.Chdir(t.TempDir())
	writeGenes(t, 120, 30, 20)
	sigspace(t, strings.Fields("pca genes.csv --components 14 --group batch --colour kind --out r")...)
	b := open(t, absolute("r/report.html"))
	figure := b.titled("Scores")
	checkPoints(b, figure, "pc1", "pc2")
	b.pickOption(figure+"[name=Across]", "pc13")
	b.press(figure+"[name=Up]", "ArrowDown")
	for column, levels := range map[string]int{"kind": 20, "batch": 12} {
		b.pickOption(figure+`[name="Colour by"]`, column)
		checkPoints(b, figure, "pc13", "pc3")
		sheet, levelOf := recordsBy("id", readRecords("genes.csv")), map[string]string{}
		for _, p := range b.points(figure) {
			level := sheet[strings.Fields(p.Tip)[0]][column]
			if other, seen := levelOf[p.Symbol]; seen && other != level {
				t.Fatalf("%s and %s look alike", level, other)
			}
			levelOf[p.Symbol] = level
		}
		if legend := evaluate[[]string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].map(text => text.textContent)`, figure+".legend text")); len(levelOf) != levels || len(legend) != levels+1 || legend[0] != column {
			t.Errorf("%d symbols for the %d levels of %s, and the legend %v", len(levelOf), levels, column, legend)
		}
	}

	b.pickOption(figure+`[name="Colour by"]`, "batch")
	b.pickOption(figure+`[name="Pick out"]`, "110")
	for _, p := range b.points(figure) {
		if p.Faint == strings.HasSuffix(p.Tip, "(batch: 110)") {
			t.Fatalf("with batch 110 picked out: %+v", p)
		}
	}
	summary := readSummary("r")
	name, svg := b.savedBy(figure + ".save button")
	if label := fmt.Sprintf("pc13 (%.1f%%", 100*summary.Variance[12]/summary.VarianceTotal); name != "scores-pc13-pc3-by-batch-110.svg" || !strings.Contains(svg, label) || !strings.Contains(svg, "<polygon") {
		t.Errorf("%s lacks %q, or the shapes", name, label)
	}

	figure = b.titled("Leading features")
	b.sortBy(figure, "pc14", 1)
	largest := slices.MaxFunc(readRecords("r/components.csv"), func(p, q record) int { return int(math.Copysign(1, p.number("pc14")-q.number("pc14"))) })
	if got := b.rowsInView(figure)[0]; !fourDigitsAgree(got.number("pc14"), largest.number("pc14")) {
		t.Errorf("the last component leads with %v, want %v", got, largest)
	}

	sigspace(t, strings.Fields("pca genes.csv --components 2 --colour batch --out numbered")...)
	b.visit(absolute("numbered/report.html"))
	if legend := b.text(".scatter .legend"); !strings.HasPrefix(legend, "batch101102103") {
		t.Errorf("numbered batches that are no groups have the legend %q", legend)
	}
}

func TestASpectrumIsReadOutAndMarked(t *testing.T) {
	t.Chdir(t.TempDir())
	writeSpectra(t)
	sigspace(t, strings.Fields("fit spectra.csv --target y --exclude Y2 --model pls --components 3 --map-p --permutations 99 --out r")...)
	b := open(t, absolute("r/report.html"))
	scores := b.titled("Training scores")
	b.pickOption(scores+"[name=Up]", "pls3")
	checkPoints(b, scores, "pls1_training", "pls3_training")

	pattern, p := recordsBy("feature", readRecords("r/pattern.csv")), readRecords("r/p_corrected.csv")
	chart := b.titled("Maps along the spectrum") + ".panel:not([hidden]) .chart "
	check := func(how, want string) {
		t.Helper()
		var place int
		var value, tested float64
		_, err := fmt.Sscanf(b.text(chart+".readout"), "At %d: pattern %g, corrected p %g", &place, &value, &tested)
		if err != nil || fmt.Sprint(place) != want || !fourDigitsAgree(value, pattern[want].number("y")) || !fourDigitsAgree(tested, recordsBy("feature", p)[want].number("y")) {
			t.Errorf("%s reads %q, want %s at %s", how, b.text(chart+".readout"), pattern[want]["y"], want)
		}
	}
	b.hover(b.place(chart+".labels text", 0.5, 0.5))
	check("the pointer on the first label", b.text(chart+".labels text"))
	b.press(chart, "End", "ArrowLeft")
	check("the keyboard", "1480")
	if _, svg := b.savedBy(b.titled("Maps along the spectrum") + ".save button"); strings.Contains(svg, "cursor") || !strings.Contains(svg, "rises with y") {
		t.Error("the saved figure has the cursor, or does not explain its signs")
	}

	labels := evaluate[[]string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].map(text => text.textContent).sort()`, chart+".labels text"))
	if !slices.Equal(labels, []string{"1100", "1300"}) {
		t.Errorf("the peaks are %v", labels)
	}
	shaded := evaluate[[]int](b, fmt.Sprintf(`{
		const svg = document.querySelector(%q); %s
		const places = Array.from({length: 980}, (_, at) => at).filter(at => svg.querySelector(".bands").isPointInFill(new DOMPoint(at, 50)));
		[...new Set(places.map(x).filter(value => Math.abs(value - 10 * Math.round(value / 10)) < 2).map(value => 10 * Math.round(value / 10)))]
	}`, chart+"svg", axisReader))
	for _, row := range p {
		if slices.Contains(shaded, int(row.number("feature"))) != (row.number("y") <= 0.05) {
			t.Errorf("%v are shaded, and %v", shaded, row)
		}
	}

	b.resize(390, 800)
	b.waitFor(fmt.Sprintf(`document.querySelector(%q).getBoundingClientRect().width < 390`, chart+"svg"))
	b.tap(b.place(chart+".labels text:last-child", 0.5, 0.5))
	check("a finger on a narrow screen", b.text(chart+".labels text:last-child"))
}
