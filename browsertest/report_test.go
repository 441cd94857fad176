package browsertest

import (
	"fmt"
	"strings"
	"testing"
)

// redAndLeft gives, for each plane that has left and right, how far across the
// page the red pixels are, and the mark L, from the plane's middle.
const redAndLeft = `Promise.all([...document.querySelectorAll('.plane[data-axes^="0"]')].map(async element => {
	const image = await (` + pixelsOf + `)(element), pixels = image.data, box = element.getBoundingClientRect(), red = [];
	for (let i = 0; i < pixels.length; i += 4) if (pixels[i] > pixels[i + 2] + 60) red.push((i / 4 % image.width + 0.5) / image.width - 0.5);
	const mark = [...document.querySelectorAll(".side")].filter(text => text.textContent === "L").map(text => text.getBoundingClientRect()).findLast(mark => mark.x < box.right);
	return [red.reduce((a, b) => a + b) / red.length, (mark.x - box.x) / box.width - 0.5];
}))`

func TestTheViewerShowsLeftOnTheLeftAndFollowsAClick(t *testing.T) {
	for _, step := range []float64{4, -4} {
		t.Run(fmt.Sprint("step ", step), func(t *testing.T) {
			t.Chdir(t.TempDir())
			writeScans(t, step)
			sigspace(t, "fit", "--samples", "samples.csv", "--target", "y", "--out", "r")
			b := open(t, absolute("r/report.html"))
			planes := evaluate[[][2]float64](b, redAndLeft)
			if len(planes) != 2 || planes[0][0] > -0.2 || planes[1][0] > -0.2 || planes[0][1] > -0.5 || planes[1][1] > -0.5 {
				t.Errorf("the blob and the mark L lie at %v from the middle", planes)
			}
			if reading, peak := b.text(".reading"), b.text(".viewer td"); !strings.Contains(reading, "(-20, 0, 0) mm") || peak != "-20" {
				t.Errorf("the viewer starts at %q, and the first peak has x = %s", reading, peak)
			}
			b.click(b.place(`.plane[data-axes="01"]`, 0.99, 0.01))
			if reading := b.text(".reading"); !strings.Contains(reading, "(32, 20, 0) mm") {
				t.Errorf("after a click at the right front: %q", reading)
			}
		})
	}
}

func TestHostileNamesStayTextInEveryReport(t *testing.T) {
	t.Chdir(t.TempDir())
	writeHostileTable(t, "genes.csv", 1)
	writeHostileTable(t, "new.csv", 5)
	for _, command := range []string{"fit", "pca", "subspace"} {
		sigspace(t, command, "genes.csv", "--target", "kind", "--out", command)
	}
	sigspace(t, "predict", "fit", "new.csv", "--report", "new.html")
	b := open(t, absolute("new.html"))
	for _, path := range []string{"fit/report.html", "pca/report.html", "subspace/report.html", "new.html"} {
		t.Run(path, func(t *testing.T) {
			b := tab{t, b.browser}
			b.visit(absolute(path))
			if evaluate[int](b, `document.images.length + document.scripts.length`) != 1 || !strings.Contains(b.text("tbody"), hostile) {
				t.Error("a name became markup")
			}
			x, y := b.place(`circle[data-tip^="<"]`, 0.5, 0.5)
			b.hover(x, y)
			if tip := b.text("#tip"); !strings.HasPrefix(tip, hostile) {
				t.Errorf("hovering shows %q", tip)
			}
		})
	}
}

// saved presses every save button, and describes each file that comes of it.
const saved = `(async () => {
	const files = [];
	for (const button of document.querySelectorAll(".save button")) {
		const [blob, name] = await new Promise(done => { download = (...args) => done(args); button.click(); });
		const image = await loadImage(URL.createObjectURL(blob));
		files.push(name + " " + blob.type + " " + image.width);
	}
	return files;
})()`

func TestTheDemosFiguresCanBeSaved(t *testing.T) {
	t.Chdir(t.TempDir())
	sigspace(t, "demo", "--out", "demo")
	b := open(t, absolute("demo/report.html"))
	files := strings.Join(evaluate[[]string](b, saved), "\n")
	for _, want := range []string{"brain-maps-weights-", "training-fit.png image/png 1410"} {
		if !strings.Contains(files, want) {
			t.Errorf("no %q among\n%s", want, files)
		}
	}
	if page := b.text("body"); !strings.Contains(page, "sigspace demo --out demo") || !strings.Contains(page, "better than chance") {
		t.Error("the command or the verdict is missing")
	}

	sigspace(t, "predict", "demo", "demo/scans/new_normal.nii", "demo/scans/new_corrupted.nii", "--report", "new.html")
	b.visit(absolute("new.html"))
	if reading := b.text(".reading"); !strings.Contains(reading, "new_corrupted.nii") || !strings.Contains(reading, "(-24, 48, ") {
		t.Errorf("the corrupted scan differs most at %q, want its hot spot", reading)
	}
}

func TestTheRankedTableSorts(t *testing.T) {
	t.Chdir(t.TempDir())
	writeHostileTable(t, "genes.csv", 1)
	sigspace(t, "fit", "genes.csv", "--target", "kind", "--out", "r")
	b := open(t, absolute("r/report.html"))
	figure := b.titled("Leading features")
	before := b.text(figure + "tbody td:nth-child(2)")
	b.click(b.place(figure+"th:nth-child(2)", 0.5, 0.5))
	if after := b.text(figure + "tbody td:nth-child(2)"); before != hostile+"g30" || after != hostile+"g1" {
		t.Errorf("the first feature is %q by rank and %q by name", before, after)
	}
}
