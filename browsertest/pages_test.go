package browsertest

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.org/sigspace/internal/oracle"
)

// writeEveryKindOfPage returns the paths of reports that, between them, hold every kind of figure.
func writeEveryKindOfPage(t *testing.T) (paths []string) {
	t.Chdir(t.TempDir())
	writeHemispheres(t)
	sigspace(t, strings.Fields("fit all.dscalar.nii --samples samples.csv --target kind --mesh lh.ball --mesh rh.ball --out surfaces")...)
	writeScans(t, 4)
	writeHostileTable(t, "genes.csv", 1)
	writeHostileTable(t, "new.csv", 5)
	writeSpectra(t)
	write(t, "bands.gmt", []byte("low\t\t1090\t1100\t1110\nnone\t\t900\t910\n"))
	for _, command := range []string{
		"fit --samples samples.csv --target y --map-p --out scans",
		"searchlight --samples samples.csv --target y --radius 5 --permutations 99 --out spheres",
		"fit spectra.csv --target y,Y2 --model pls --out spectra",
		"regions spectra.csv --target y --exclude Y2 --atlas bands.gmt --permutations 19 --out regions",
		"fit genes.csv --target kind --out genes",
		"pca genes.csv --target kind --out components",
		"subspace genes.csv --target kind --out subspace",
		"evaluate genes new.csv --out cohort",
	} {
		words := strings.Fields(command)
		sigspace(t, words...)
		paths = append(paths, absolute(words[len(words)-1]+"/report.html"))
	}
	sigspace(t, "predict", "genes", "new.csv", "--report", "new.html")
	return append(paths, absolute("surfaces/report.html"), absolute("new.html"))
}

func TestEveryKindOfPage(t *testing.T) {
	paths := writeEveryKindOfPage(t)
	b := open(t, paths[0])
	for _, path := range paths {
		t.Run(strings.TrimPrefix(path, absolute(".")+"/"), func(t *testing.T) {
			b := tab{t, b.browser}
			b.resize(1200, 900)
			b.visit(path)
			checkWords(b, path)
			checkPrinting(b)
			b.visit(path)
			checkSavedFigures(b)
			checkControls(b)
			checkBack(b, path)
			b.resize(390, 800)
			b.visit(path)
			checkLegible(b)
		})
	}
}

// checkWords looks for files that the captions promise and the result lacks, and for gaps in sentences.
func checkWords(b tab, path string) {
	captions := b.texts("section > p:not(#methods), figcaption")
	for _, name := range regexp.MustCompile(`[\w.]+\.(csv|json|npy|png|nii|gz)\b`).FindAllString(captions, -1) {
		if _, err := os.Stat(filepath.Join(filepath.Dir(path), name)); err != nil {
			b.t.Errorf("a caption names %s, which was not written", name)
		}
	}
	if gap := regexp.MustCompile(`.{0,40}(\(\)|%!|NaN).{0,20}`).FindString(captions + b.texts("header, #methods")); gap != "" {
		b.t.Errorf("the page says %q", gap)
	}
}

// savedFigures saves each panel of each figure as SVG, and has the browser draw that at its own size.
const savedFigures = `(async () => {
	const files = [];
	for (const figure of document.querySelectorAll("figure:has(svg)")) {
		const chooser = figure.querySelector(".chooser");
		for (let i = 0; i < Math.min(2, chooser?.length ?? 1); i++) {
			if (chooser) Object.assign(chooser, {selectedIndex: i}).dispatchEvent(new Event("change", {bubbles: true}));
			const [blob, name] = await new Promise(done => { download = (...args) => done(args); save(figure, "svg"); });
			const image = await loadImage(URL.createObjectURL(blob));
			files.push({name, text: await blob.text(), png: enlarged(image, image.width, image.height).toDataURL().split(",")[1]});
		}
	}
	return files;
})()`

func checkSavedFigures(b tab) {
	type file struct {
		Name, Text string
		PNG        []byte
	}
	files, taken := evaluate[[]file](b, savedFigures), map[string]bool{}
	if len(files) == 0 {
		b.t.Error("no figure can be saved")
	}
	renderer, missing := exec.LookPath("rsvg-convert")
	for _, f := range files {
		if left := regexp.MustCompile(`unsaved|data-tip|NaN|undefined`).FindString(regexp.MustCompile(`base64,[^"]*`).ReplaceAllString(f.Text, "")); left != "" || taken[f.Name] {
			b.t.Errorf("%s holds %q, or its name is used twice", f.Name, left)
		}
		if taken[f.Name] = true; missing != nil {
			continue
		}
		command := exec.CommandContext(b.t.Context(), renderer)
		command.Stdin = strings.NewReader(f.Text)
		second := oracle.Must(png.Decode(bytes.NewReader(oracle.Must(command.Output()))))
		if gap := largestGap(oracle.Must(png.Decode(bytes.NewReader(f.PNG))), second); gap > 0.12 {
			b.t.Errorf("librsvg and the browser draw some part of %s differently, by %.2f", f.Name, gap)
		}
	}
}

// largestGap compares the mean colours of squares, which are too large to show how each program smooths edges.
func largestGap(a, b image.Image) (largest float64) {
	const side = 24
	for top := 0; top+side <= a.Bounds().Dy(); top += side {
		for left := 0; left+side <= a.Bounds().Dx(); left += side {
			var red, blue float64
			for i := range side * side {
				r1, _, b1, _ := a.At(left+i%side, top+i/side).RGBA()
				r2, _, b2, _ := b.At(left+i%side, top+i/side).RGBA()
				red, blue = red+float64(r1)-float64(r2), blue+float64(b1)-float64(b2)
			}
			largest = max(largest, math.Abs(red)/(side*side*0xffff), math.Abs(blue)/(side*side*0xffff))
		}
	}
	return largest
}

// checkControls looks for what invites a click but has no way in for the keyboard, and for controls without a name.
func checkControls(b tab) {
	faults := evaluate[[]string](b, `[
		...[...document.querySelectorAll("figure *")].filter(e => getComputedStyle(e).cursor === "pointer" &&
			!e.closest("button, select, input, label, [tabindex]:not(.panel)") && !e.querySelector("button, [tabindex]")),
		...[...document.querySelectorAll("select, input")].filter(e => !e.labels.length && !e.ariaLabel),
	].map(e => e.outerHTML.slice(0, 80))`)
	if len(faults) > 0 {
		b.t.Errorf("the keyboard cannot reach, or nothing names, %q", faults[:min(3, len(faults))])
	}
	stops := evaluate[int](b, `{
		window.unreached = new Set([...document.querySelectorAll("button, select, input, [tabindex]")].filter(e => e.getClientRects().length));
		addEventListener("keyup", event => { if (getComputedStyle(event.target).outlineStyle !== "none") unreached.delete(event.target); });
		const [first] = unreached;
		first.focus();
		unreached.delete(first);
		unreached.size
	}`)
	// A browser may also stop at whatever scrolls.
	for pressed := 0; stops > 0 && pressed < 3; pressed++ {
		for range stops {
			b.check(b.browser.press("Tab"))
		}
		stops = evaluate[int](b, `unreached.size`)
	}
	if stops > 0 {
		b.t.Errorf("Tab does not reach, or shows no ring around, %q", evaluate[string](b, `[...unreached][0].outerHTML.slice(0, 80)`))
	}
}

// onPaper gives the page its styles for print, in a window as wide as a sheet, and describes each table there.
const onPaper = `{
	for (const {media} of document.styleSheets[0].cssRules) if (media) media.mediaText = media.mediaText === "print" ? "all" : "not all";
	document.body.style.width = "680px";
	dispatchEvent(new Event("beforeprint"));
	const visible = element => element.getClientRects().length > 0;
	[...document.querySelectorAll(".table[data-rows]")].filter(visible).map(root => ({
		title: root.closest("figure").querySelector("h3").textContent, text: root.innerText.replaceAll(",", ""),
		rows: Number(root.dataset.rows), printedRows: root.querySelector("tbody").rows.length,
		columns: root.querySelectorAll("th").length, printedColumns: [...root.querySelectorAll("th")].filter(visible).length,
		tooWide: root.querySelector("table").offsetWidth > root.offsetWidth + 1,
	}))
}`

// checkPrinting wants each table whole on paper, or words on what is missing. It returns the number that lose both rows and columns.
func checkPrinting(b tab) (cut int) {
	for _, table := range evaluate[[]struct {
		Title, Text                                string
		Rows, PrintedRows, Columns, PrintedColumns int
		TooWide                                    bool
	}](b, onPaper) {
		rowsCut, columnsCut := table.PrintedRows < table.Rows, table.PrintedColumns < table.Columns
		rowsSaid := strings.Contains(table.Text, fmt.Sprintf("1–%d of %d", table.PrintedRows, table.Rows)) && strings.Contains(table.Text, "Not printed: the other rows")
		columnsSaid := strings.Contains(table.Text, fmt.Sprintf("%d of the %d columns", table.Columns-table.PrintedColumns, table.Columns))
		if rowsCut != rowsSaid || columnsCut != columnsSaid || rowsCut && table.Rows <= 100 || table.TooWide {
			b.t.Errorf("on paper: %+v", table)
		}
		if rowsCut && columnsCut {
			cut++
		}
	}
	return cut
}

// shown is the state of each control, and of each drawing and table on view.
const shown = `[[...document.querySelectorAll("select, input")].map(control => control.type === "checkbox" ? control.checked : control.value).join(),
	[...document.querySelectorAll(".panel:not([hidden]) :is(svg, tbody)")].map(part => part.textContent).join()]`

// checkBack changes every menu, leaves and returns. The browser may keep the page or start it afresh, but not half of each.
func checkBack(b tab, path string) {
	b.visit(path)
	fresh := evaluate[[2]string](b, shown)
	evaluate[any](b, `for (const menu of document.querySelectorAll("select")) {
		menu.selectedIndex = menu.length - 1;
		for (const kind of ["input", "change"]) menu.dispatchEvent(new Event(kind, {bubbles: true}));
	}; null`)
	changed := evaluate[[2]string](b, shown)
	b.check(b.browser.visit("about:blank"))
	evaluate[any](b, `setTimeout(() => history.back()); null`)
	b.waitFor(`location.protocol === "file:"`)
	b.waitUntilReady()
	if now := evaluate[[2]string](b, `new Promise(done => setTimeout(() => done(`+shown+`), 50))`); now != fresh && now != changed {
		b.t.Errorf("after Back the controls are %q, and were first %q and then %q", now[0], fresh[0], changed[0])
	}
}

func checkLegible(b tab) {
	if extra := evaluate[int](b, `document.documentElement.scrollWidth - document.documentElement.clientWidth`); extra > 0 {
		b.t.Errorf("the page is %d px too wide for a telephone", extra)
	}
	small := evaluate[[]string](b, `[...document.querySelectorAll(".panel:not([hidden]) svg text")].filter(text => text.textContent && text.getClientRects().length &&
		parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b) < 8.5).map(text => text.textContent)`)
	if len(small) > 0 {
		b.t.Errorf("too small to read: %q", small[:min(5, len(small))])
	}
}

func TestTipsFollowTheKeyboardAndAFinger(t *testing.T) {
	t.Chdir(t.TempDir())
	writeScans(t, 4)
	sigspace(t, "fit", "--samples", "samples.csv", "--target", "y", "--out", "r")
	b := open(t, absolute("r/report.html"))
	const chart = `.panel:has([data-tip^="15.nii"])` // the first is predicted against observed
	for keys, want := range map[string]string{"Home": "0.nii", "Home ArrowRight ArrowRight": "2.nii", "End ArrowLeft": "14.nii"} {
		if b.press(chart, strings.Fields(keys)...); !strings.HasPrefix(b.text("#tip"), want) {
			t.Errorf("%s reads out %q, want %s", keys, b.text("#tip"), want)
		}
	}
	b.resize(390, 800)
	x, y := b.place(`[data-tip^="15.nii"]`, 0.5, 0.5)
	if b.tap(x+7, y-7); !strings.HasPrefix(b.text("#tip:not([hidden])"), "15.nii") {
		t.Errorf("a touch beside the last point shows %q", b.text("#tip"))
	}
}
