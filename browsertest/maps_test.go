package browsertest

import (
	"encoding/base64"
	"fmt"
	"image/png"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/internal/oracle"
)

const pixelsOf = `async element => {
	const image = await loadImage(element.getAttribute("href"));
	return enlarged(image, image.width, image.height).getContext("2d").getImageData(0, 0, image.width, image.height);
}`

// huesOf spells a picture, top row first: . for the grey under a map, g for green, + for red, - for blue and 0 for white.
const huesOf = `async element => {
	const {data} = await (` + pixelsOf + `)(element);
	return Array.from({length: data.length / 4}, (_, i) => {
		const [r, g, b] = data.subarray(4 * i);
		return r === g && g === b ? r === 255 ? "0" : "." : g >= r && g > b ? "g" : r > b ? "+" : "-";
	}).join("");
}`

// drawnVolume spells all axial slices, from the lowest up, and leaves the crosshair where it was.
const drawnVolume = `(async () => {
	const press = key => document.querySelector(".viewer [role=application]").dispatchEvent(new KeyboardEvent("keydown", {key}));
	const depth = () => document.querySelectorAll(".viewer .label")[2].textContent, start = depth();
	let all = "";
	for (let z = 0; z < 6; z++) press("PageDown");
	for (let z = 0; z < 6; z++, press("PageUp")) all += await (` + huesOf + `)(document.querySelector('.plane[data-axes="01"]'));
	while (depth() !== start) press("PageDown");
	return all;
})()`

const peakRows = `[...document.querySelectorAll(".peaks:not([hidden]) tbody tr")].map(row => [...row.cells].map(cell => Number(cell.textContent)))`

func (b tab) choose(menu, option string) { b.pickOption(".maps [name="+menu+"]", option) }

func (b tab) typeThreshold(text string) {
	evaluate[string](b, `document.querySelector(".maps [name=threshold]").value = ""`)
	b.press(".maps [name=threshold]", append(strings.Split(text, ""), "Enter")...)
}

// hue is what huesOf gives for a signed value.
func hue(shown bool, value float64) byte {
	if !shown {
		return '.'
	}
	return map[bool]byte{true: '+', false: '-'}[value > 0]
}

// checkVolume compares every voxel drawn, and every peak listed, with what should be shown. It returns the number shown.
func checkVolume(b tab, values []float32, want func(voxel int) byte) (shown int) {
	b.t.Helper()
	drawn := evaluate[string](b, drawnVolume)
	for v := range values {
		at := cube.Place(v)
		if got := drawn[at[0]+10*(7-at[1])+80*at[2]]; got != want(v) {
			b.t.Fatalf("%s: voxel %v has %g and is drawn as %c, want %c", b.text(".title"), at, values[v], got, want(v))
		} else if got != '.' {
			shown++
		}
	}
	peaks := evaluate[[][]float64](b, peakRows)
	for _, peak := range peaks {
		if v := int(peak[0]/4 + 10*peak[1]/4 + 80*peak[2]/4); want(v) == '.' || math.Abs(peak[3]/float64(values[v])-1) > 1e-3 {
			b.t.Errorf("%s: the peak %v is hidden, or has %g in the file", b.text(".title"), peak, values[v])
		}
	}
	if (shown == 0) != (len(peaks) == 0) {
		b.t.Errorf("%s: %d voxels are shown, with %d peaks", b.text(".title"), shown, len(peaks))
	}
	return shown
}

func TestThresholdsShowExactlyWhatTheFilesHold(t *testing.T) {
	t.Chdir(t.TempDir())
	writeClasses(t, cube)
	sigspace(t, strings.Fields("fit --samples samples.csv --target kind --map-p --permutations 199 --out r")...)
	pattern, p := readCubes("r/pattern.nii.gz"), readCubes("r/p_corrected.nii.gz")
	b := open(t, absolute("r/report.html"))
	if title := b.text(".title"); title != "pattern: face, where corrected p ≤ 0.05" {
		t.Errorf("the viewer opens with %q", title)
	}
	// A p-value that occurs is the hardest threshold.
	occurring := p[2][slices.IndexFunc(p[2], func(p float32) bool { return p > 0.05 && p < 1 })]
	for _, level := range []float32{0.05, occurring, 0.001} {
		b.typeThreshold(fmt.Sprint(level))
		for k, class := range cubeClasses {
			b.choose("map", class)
			b.choose("view", "corrected p")
			checkVolume(b, p[k], func(v int) byte { return map[bool]byte{true: 'g', false: '.'}[p[k][v] <= level] })
			b.choose("view", "pattern where significant")
			shown := checkVolume(b, pattern[k], func(v int) byte { return hue(p[k][v] <= level, float64(pattern[k][v])) })
			want := map[bool]string{true: "Nothing is significant for " + class, false: fmt.Sprint(shown, " of 480 voxels")}[shown == 0]
			if !strings.HasPrefix(b.text(".headline"), want) || class == "face" && (shown == 0) != (level == 0.001) {
				t.Errorf("%d voxels are shown under %q", shown, b.text(".headline"))
			}
		}
	}

	b.choose("view", "pattern")
	b.typeThreshold("1.3")
	b.click(b.place(`.plane[data-axes="01"]`, 0.35, 0.7))
	_, place, _ := strings.Cut(b.text(".reading"), " at ")
	var x, y, z int
	oracle.Must(fmt.Sscanf(place, "(%d, %d, %d) mm", &x, &y, &z))
	ticks, voxel := b.texts(".tick"), x/4+10*y/4+80*z/4
	for k, class := range cubeClasses {
		b.choose("view", "weights")
		b.choose("map", class)
		b.choose("view", "pattern")
		checkVolume(b, pattern[k], func(v int) byte { return hue(math.Abs(float64(pattern[k][v])) >= 1.3, float64(pattern[k][v])) })
		var value, readP float32
		oracle.Must(fmt.Sscanf(b.text(".reading"), "pattern: "+class+" = %g, corrected p = %g, at "+place, &value, &readP))
		if math.Abs(float64(value-pattern[k][voxel])) > 0.0005 || readP != p[k][voxel] {
			t.Errorf("the files have %g with p = %g, and the page %q", pattern[k][voxel], p[k][voxel], b.text(".reading"))
		}
		if b.texts(".tick") != ticks || b.texts(".sign") != "lower in "+class+"|higher in "+class {
			t.Errorf("the bar had %s, and now has %s and %s", ticks, b.texts(".tick"), b.texts(".sign"))
		}
	}
	file := evaluate[string](b, `new Promise(done => { download = blob => done(blob.text()); save(document.querySelector("figure:has(.viewer)"), "svg"); })`)
	if !strings.Contains(file, "pattern: face, where its size is ≥ 1.3") || strings.Contains(file, "crosshair") {
		t.Error("the saved figure lacks its threshold, or has a crosshair")
	}
	plane := regexp.MustCompile(`class="plane"[^>]*base64,([^"]*)`).FindStringSubmatch(file)[1]
	if size := oracle.Must(png.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(plane)))); size.Width < 400 {
		t.Errorf("a saved plane has %d pixels across, so a program that smooths it would blur its voxels", size.Width)
	}
}

func TestTheBarNamesTheClassThatRaisesAVoxel(t *testing.T) {
	t.Chdir(t.TempDir())
	writeClasses(t, cube)
	var b tab
	for i, command := range []string{
		"fit --permutations 0", "fit --permutations 0 --model logistic", "fit --permutations 0 --model net --hidden 1 --decay 0.1",
		"pca", "pca --reference face",
	} {
		sigspace(t, strings.Fields(fmt.Sprint(command, " --samples samples.csv --target kind --where kind!=cat --out r", i))...)
		if path := absolute(fmt.Sprintf("r%d/report.html", i)); i == 0 {
			b = open(t, path)
		} else {
			b.visit(path)
		}
		b.choose("view", "pattern")
		raised := readCubes(fmt.Sprintf("r%d/pattern.nii.gz", i))[0][2+10*2+80*1] > 0
		if signs := strings.Split(b.texts(".sign[text-anchor=end]"), "|"); strings.HasSuffix(signs[len(signs)-1], "face") != raised {
			t.Errorf("%s: the voxel that faces raise is positive: %v; the bar says %q", command, raised, b.texts(".sign"))
		}
	}
}

func TestAPageSaysWhichMapsItLeavesOut(t *testing.T) {
	t.Chdir(t.TempDir())
	sheet, random := "file\n", oracle.Random(1)
	for i := range 110 {
		writeScan(t, fmt.Sprint(i, ".nii"), cube, func([3]int) float64 { return 100 + random.NormFloat64() })
		sheet += fmt.Sprintf("%d.nii\n", i)
	}
	write(t, "samples.csv", []byte(sheet))
	sigspace(t, strings.Fields("pca --samples samples.csv --components 103 --out r")...)
	b := open(t, absolute("r/report.html"))
	b.choose("map", "pc100")
	if intro := b.text("section:has(.viewer) p"); !strings.Contains(intro, "first 100 of 103 maps of components; all are in components.nii.gz") || len(readCubes("r/components.nii.gz")) != 103 {
		t.Errorf("the page says %q", intro)
	}
}

func TestASearchlightHasOneTableOfPeaksAndAScaleFromChance(t *testing.T) {
	t.Chdir(t.TempDir())
	writeClasses(t, cube)
	sigspace(t, strings.Fields("searchlight --samples samples.csv --target kind --where kind!=cat --radius 4 --permutations 99 --out r")...)
	score, p := readCubes("r/score.nii.gz")[0], readCubes("r/p_corrected.nii.gz")[0]
	b := open(t, absolute("r/report.html"))
	checkVolume(b, score, func(v int) byte { return map[bool]byte{true: 'g', false: '.'}[p[v] <= 0.05] })
	listed := slices.DeleteFunc(readRows("r/peaks.csv"), func(row []string) bool { return parsed(row[5]) > 0.05 })
	samePlace := func(peak []float64, row []string) bool { return fmt.Sprint(peak[:3]) == fmt.Sprint(row[:3]) }
	if peaks := evaluate[[][]float64](b, peakRows); !slices.EqualFunc(peaks, listed[:min(8, len(listed))], samePlace) || evaluate[int](b, `document.querySelectorAll("table").length`) != 1 {
		t.Errorf("the page should have one table, with %v; it has %v", listed, peaks)
	}
	b.choose("view", "balanced accuracy")
	b.typeThreshold("0.75") // which 18 of 24 reach exactly
	checkVolume(b, score, func(v int) byte { return map[bool]byte{true: 'g', false: '.'}[score[v] >= 0.75] })
	if bar := b.texts(".tick, .sign"); bar != "0.5|1|0.75|chance" {
		t.Errorf("the bar has %s", bar)
	}
}

func TestAlarmedScansHaveTheirOwnNamesAndSlices(t *testing.T) {
	t.Chdir(t.TempDir())
	unoriented := *cube
	unoriented.Frame.SformCode, unoriented.Frame.QformCode = 0, 0
	writeClasses(t, &unoriented)
	sigspace(t, strings.Fields("fit --samples samples.csv --target kind --permutations 0 --out r")...)
	command, random := []string{"predict", "r", "--report", "new.html"}, oracle.Random(2)
	for i := range 3 {
		path := fmt.Sprintf("a_study_with_a_long_name/derivatives/sub-0%d/ses-baseline/anat/space-MNI_label-GM_probseg.nii", i)
		writeScan(t, path, &unoriented, func(at [3]int) float64 {
			return 100 + random.NormFloat64() + map[bool]float64{true: 90 - 10*float64(i)}[at == [3]int{4, 4, 2 * i}]
		})
		command = append(command, path)
	}
	sigspace(t, command...)
	b := open(t, absolute("new.html"))
	b.says(".verdict", "went off for 3 samples, marked in the table")
	small := evaluate[[]string](b, `Promise.all([...document.querySelectorAll(".thumbnail")].map(`+huesOf+`))`)
	for i := range 3 {
		b.click(b.place(fmt.Sprintf(".thumbnail:nth-of-type(%d)", 4+i), 0.5, 0.5))
		reading := b.text(".reading")
		if small[i][34] != '+' || !strings.HasPrefix(reading, fmt.Sprintf("difference: sub-0%d = ", i)) || !strings.HasSuffix(reading, fmt.Sprintf(", %d) mm", 8*i)) {
			t.Errorf("scan %d has the slice %s, and reads %q", i, small[i], reading)
		}
	}
	if caption := b.text("figure:has(.viewer) figcaption"); strings.Contains(caption, "left") || strings.ContainsAny(b.texts(".side"), "LRAP") {
		t.Errorf("scans with no orientation have the sides %s, and the caption %q", b.texts(".side"), caption)
	}
}

func TestTheViewerWorksByKeyboardAndTouchOnATelephone(t *testing.T) {
	t.Chdir(t.TempDir())
	writeClasses(t, cube)
	sigspace(t, strings.Fields("fit --samples samples.csv --target kind --permutations 0 --out r")...)
	b := open(t, absolute("r/report.html"))
	b.resize(390, 800)
	b.waitFor(`new Set([...document.querySelectorAll(".plane")].map(plane => plane.getBoundingClientRect().top + plane.getBoundingClientRect().height / 2 | 0)).size === 3`)
	b.tap(b.place(`.plane[data-axes="12"]`, 0.01, 0.99))
	b.waitFor(`document.querySelector(".reading").textContent.endsWith(", 0, 0) mm")`)
	b.tap(b.place(`.plane[data-axes="01"]`, 0.01, 0.99))
	b.waitFor(`document.querySelector(".reading").textContent.endsWith("(0, 0, 0) mm")`)
	if b.press(".viewer [role=application]", "ArrowRight", "ArrowUp", "ArrowUp", "PageUp"); !strings.HasSuffix(b.text(".reading"), "(4, 8, 4) mm") {
		t.Errorf("the keys lead to %q", b.text(".reading"))
	}
	peak := evaluate[[][]float64](b, peakRows)[1]
	if b.press(".peaks tbody tr:nth-child(2)", "Enter"); !strings.HasSuffix(b.text(".reading"), fmt.Sprintf("(%g, %g, %g) mm", peak[0], peak[1], peak[2])) {
		t.Errorf("the peak %v leads to %q", peak, b.text(".reading"))
	}
}

func TestEveryClassOfPicturesHasItsMap(t *testing.T) {
	t.Chdir(t.TempDir())
	const classes, pixels = 14, 5 * 4
	sheet, random := "file,person\n", oracle.Random(1)
	for i := range 5 * classes {
		picture := []byte("P5 5 4 255\n")
		for j := range pixels {
			picture = append(picture, byte(50+random.IntN(20)+map[bool]int{true: 150}[j == i%classes]))
		}
		write(t, fmt.Sprint(i, ".pgm"), picture)
		sheet += fmt.Sprintf("%d.pgm,%d\n", i, 1+i%classes)
	}
	write(t, "samples.csv", []byte(sheet))
	sigspace(t, strings.Fields("fit --samples samples.csv --target person --task classify --permutations 0 --out r")...)
	pattern, b := readArray("r/pattern.npy", classes*pixels), open(t, absolute("r/report.html"))
	b.choose("view", "pattern")
	b.choose("map", "14")
	b.typeThreshold("10")
	var want []byte
	for _, value := range slices.Concat(pattern[13*pixels:], pattern) {
		want = append(want, hue(math.Abs(value) >= 10, value))
	}
	drawn := strings.Join(evaluate[[]string](b, `Promise.all([...document.querySelectorAll(".plane, .thumbnail")].map(`+huesOf+`))`), "")
	if drawn != string(want) || b.texts(".sign") != "lower in person 14|higher in person 14" {
		t.Errorf("over %s is drawn\n%s, want\n%s", b.texts(".sign"), drawn, want)
	}
}

func TestAMatrixShowsItsSignificantEdges(t *testing.T) {
	t.Chdir(t.TempDir())
	const nodes = 6
	sheet, random := "file,age\n", oracle.Random(1)
	for i := range 30 {
		var matrix [nodes][nodes]float64
		text := "a,b,c,d,e,f\n"
		for a := range nodes {
			for b := range a {
				matrix[a][b] = random.NormFloat64() + float64(i)*map[[2]int]float64{{3, 1}: 0.3, {5, 4}: -0.2}[[2]int{a, b}]
				matrix[b][a] = matrix[a][b]
			}
		}
		for _, row := range matrix {
			text += strings.ReplaceAll(strings.Trim(fmt.Sprint(row), "[]"), " ", ",") + "\n"
		}
		write(t, fmt.Sprint(i, ".csv"), []byte(text))
		sheet += fmt.Sprintf("%d.csv,%d\n", i, i)
	}
	write(t, "samples.csv", []byte(sheet))
	sigspace(t, strings.Fields("fit --edges --samples samples.csv --target age --map-p --permutations 99 --out r")...)
	pattern, p, want := readRows("r/pattern.csv"), readRows("r/p_corrected.csv"), ""
	for cell := range nodes * nodes {
		if a, b := cell/nodes, cell%nodes; a == b || parsed(p[a][1+b]) <= 0.05 {
			want += string(hue(a != b, parsed(pattern[a][1+b])))
		} else {
			want += "0"
		}
	}
	b := open(t, absolute("r/report.html"))
	if drawn := evaluate[string](b, `(`+huesOf+`)(document.querySelector(".plane"))`); drawn != want || drawn[3*nodes+1] != '+' || b.texts(".sign") != "falls with age|rises with age" {
		t.Errorf("over %s is drawn\n%s, want\n%s", b.texts(".sign"), drawn, want)
	}
	b.hover(b.place(".plane", 4.5/nodes, 0.5/nodes))
	var value float64
	if oracle.Must(fmt.Sscanf(b.text("#tip"), "pattern: age = %g,", &value)); math.Abs(value-parsed(pattern[0][5])) > 1e-4 || !strings.HasSuffix(b.text("#tip"), "e–a") {
		t.Errorf("the edge a–e has %s, and its tip %q", pattern[0][5], b.text("#tip"))
	}
}
