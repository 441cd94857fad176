package browsertest

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func (b tab) says(selector string, phrases ...string) {
	b.t.Helper()
	for _, phrase := range phrases {
		if text := b.texts(selector); !strings.Contains(text, phrase) {
			b.t.Errorf("%s lacks %q: %s", selector, phrase, text)
		}
	}
}

func TestWordsAndChartsAgreeWithTheResult(t *testing.T) {
	t.Chdir(t.TempDir())
	writeGenes(t, 48, 8, 4)
	sigspace(t, strings.Fields("subspace genes.csv --target kind --exclude batch --dimension 2 --out subspace")...)
	b, found := open(t, absolute("subspace/report.html")), readSummary("subspace")
	points, kept := b.points(b.titled("Evidence for the dimension")), 0
	for k, p := range points {
		if math.Abs(p.X-float64(k+1)) > 0.02 || math.Abs(p.Y-found.Eigenvalues[k]) > found.Eigenvalues[0]/200 {
			t.Errorf("eigenvalue %d is %g, and is drawn as %+v", k+1, found.Eigenvalues[k], p)
		}
		if p.Symbol == points[0].Symbol {
			kept++
		}
	}
	if headline := b.text(".facts dd"); kept != found.Dimension || kept == len(points) || headline != fmt.Sprint(kept) {
		t.Errorf("the dimension is %d, the headline %s, and %d directions are marked", found.Dimension, headline, kept)
	}

	predictions := recordsBy("id", parseRecords(sigspace(t, strings.Fields("predict subspace genes.csv --where id=s1,s2,s3 --report new.html")...)))
	b.visit(absolute("new.html"))
	alarm := b.titled("Distance from the space of the training samples")
	b.says(alarm+".across", "Rank by distance")
	points = b.points(alarm)
	slices.SortFunc(points, func(p, q plotted) int { return cmp.Compare(p.X, q.X) })
	farthest, named := points[len(points)-1].Y, 0
	for k, p := range points {
		if k > 0 && p.Y < points[k-1].Y || math.Abs(p.X-float64(k+1)) > 0.05 {
			t.Errorf("rank %d is drawn as %+v", k+1, p)
		}
		if row := predictions[p.Tip]; row != nil && math.Abs(p.Y-row.number("distance")) < farthest/100 {
			named++
		}
	}
	if named != 3 {
		t.Errorf("%d of %v lie at their distances among %v", named, predictions, points)
	}

	writeClasses(t, cube)
	sheet := "file,kind,run,part\n"
	for i := range 36 {
		sheet += fmt.Sprintf("%d.nii,%s,%d,%s\n", i, cubeClasses[i%3], i/6, map[bool]string{true: "train", false: "test"}[i < 24])
	}
	write(t, "samples.csv", []byte(sheet))
	const study = " --samples samples.csv --target kind --where kind!=cat --group run "
	sigspace(t, strings.Fields("pca --ssm"+study+"--out ssm")...)
	b.visit(absolute("ssm/report.html"))
	found = readSummary("ssm")
	b.says("#methods", "Scaled Subprofile Model", "the 24 in which “kind” was not “cat”", fmt.Sprintf("We kept %d component", found.ComponentsKept), fmt.Sprintf("a pattern of %d component", found.Components))
	b.says(".verdict", "Take this result with care: "+found.Worries[0].Gist, "Held out: 6 whole runs", "Nothing shows that the result holds for new subjects.")

	sigspace(t, strings.Fields("fit"+study+"--model sparse --folds part --out sparse")...)
	b.visit(absolute("sparse/report.html"))
	b.says("section:has(.viewer) > p", "With a single split, stability is only 1 or 0")
	b.says(".facts", fmt.Sprint("Features selected", len(readRecords("sparse/selected.csv"))))
	if text := b.texts("section > p, figcaption"); strings.Contains(text, "outer fold") || strings.Contains(text, "all folds") {
		t.Errorf("the page of a single split speaks of folds: %s", text)
	}
}
