package browsertest

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/npy"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
)

// rowsInView are those of a figure's table, by their headings.
func (b tab) rowsInView(figure string) []record {
	return evaluate[[]record](b, fmt.Sprintf(`{
		const [head, ...rows] = document.querySelector(%q).rows;
		rows.map(row => Object.fromEntries([...row.cells].map((cell, j) => [head.cells[j].textContent, cell.textContent])))
	}`, figure+"table"))
}

// sortBy presses Enter on a heading so many times.
func (b tab) sortBy(figure, heading string, times int) {
	b.press(fmt.Sprintf(`%sth button[title="Sort by %s"]`, figure, heading), slices.Repeat([]string{"Enter"}, times)...)
}

func TestTheTableOfFeaturesAgreesWithTheFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	const genes = 2400
	writeGenes(t, 48, genes, 4)
	sigspace(t, strings.Fields("fit genes.csv --target kind --exclude batch --model ridge --map-p --permutations 39 --out r")...)
	files := map[string]map[string]record{}
	for title, stem := range map[string]string{"weights": "weights", "pattern": "pattern", "corrected p": "p_corrected"} {
		files[title] = recordsBy("feature", readRecords("r/"+stem+".csv"))
	}
	significant := func(classes ...string) (count int) {
		for _, p := range files["corrected p"] {
			if slices.ContainsFunc(classes, func(class string) bool { return p.number(class) <= 0.05 }) {
				count++
			}
		}
		return count
	}
	all, b := significant("c0", "c1", "c2", "c3"), open(t, absolute("r/report.html"))
	if checkPrinting(b) != 1 {
		t.Error("the table of features should be too long and too wide for paper")
	}
	b.visit(absolute("r/report.html"))
	figure := b.titled("Leading features")

	name, text := b.savedBy(figure + ".csv")
	saved := parseRecords(text)
	if name != "leading-features.csv" || len(saved) != genes || recordsBy("Feature", saved)["'"+formula] == nil {
		t.Fatalf("%s has %d rows, or lacks the formula as text", name, len(saved))
	}
	for _, row := range saved {
		for title, file := range files {
			for _, class := range []string{"c0", "c1", "c2", "c3"} {
				if got, want := row.number(title+": "+class), file[row["Feature"]].number(class); got != want {
					t.Fatalf("%s of %s in %s is saved as %v, want %v", title, row["Feature"], class, got, want)
				}
			}
		}
	}
	ranked, inRanked := recordsBy("feature", readRecords("r/ranked_features.csv")), 0
	for _, row := range saved {
		if own := ranked[row["Feature"]]; own != nil && own["rank"] != row["Rank"] {
			t.Fatalf("%s has the ranks %s and %s", row["Feature"], own["rank"], row["Rank"])
		} else if own != nil && row.number("least corrected p") <= 0.05 {
			inRanked++
		}
	}
	if all <= 1000 || inRanked != all {
		t.Errorf("ranked_features.csv has %d of %d significant genes, which should be over 1,000", inRanked, all)
	}

	for presses, key := range []func(float64) float64{func(v float64) float64 { return -v }, func(v float64) float64 { return v }, func(v float64) float64 { return -math.Abs(v) }} {
		b.sortBy(figure, "pattern: c3", 1)
		slices.SortFunc(saved, func(p, q record) int { return cmp.Compare(key(p.number("pattern: c3")), key(q.number("pattern: c3"))) })
		b.press(figure+".pager button:last-child", "Enter")
		for i, row := range b.rowsInView(figure) {
			if want := saved[25+i]; row["Rank"] != want["Rank"] || !fourDigitsAgree(row.number("pattern: c3"), want.number("pattern: c3")) {
				t.Fatalf("after %d presses, row %d of the second page is %v, want %v", presses+1, i, row, want)
			}
		}
	}

	b.press(figure+"[type=checkbox]", " ")
	for class, want := range map[string]int{"all": all, "c1": significant("c1")} {
		b.pickOption(figure+"select", class)
		if status := strings.ReplaceAll(b.text(figure+".pager span"), ",", ""); !strings.Contains(status, fmt.Sprintf("of %d found among %d", want, genes)) {
			t.Errorf("%d are significant in %s: %s", want, class, status)
		}
	}
	b.pickOption(figure+"select", "c2")
	b.press(figure+"[type=checkbox]", " ")
	b.press(figure+"[type=search]", "G", "2", "3")
	rows := b.rowsInView(figure)
	if first := rows[0]; first["Feature"] != "g23" || first["weights: c0"] != "" || !fourDigitsAgree(first.number("corrected p: c2"), files["corrected p"]["g23"].number("c2")) {
		t.Errorf("a search for G23 in class c2 first finds %v", first)
	}
	if _, text := b.savedBy(figure + ".csv"); len(parseRecords(text)) != genes {
		t.Error("a search cuts the saved table")
	}

	t.Run("errors", func(t *testing.T) { checkErrors(tab{t, b.browser}) })
}

func checkErrors(b tab) {
	wrong := slices.DeleteFunc(readRecords("r/predictions.csv"), func(r record) bool { return r["observed"] == r["predicted"] })
	own := func(r record) float64 { return r.number("p_" + r["observed"]) }
	slices.SortStableFunc(wrong, func(p, q record) int { return cmp.Compare(own(p), own(q)) })
	for i, row := range b.rowsInView(b.titled("Worst predictions"))[:5] {
		if row["Sample"] != wrong[i]["id"] || row["Predicted"] != wrong[i]["predicted"] || !fourDigitsAgree(row.number("Probability of observed"), own(wrong[i])) {
			b.t.Errorf("worst prediction %d is %v, want %v", i, row, wrong[i])
		}
	}
	counts := map[string]float64{}
	for _, r := range wrong {
		counts[r["observed"]+r["predicted"]]++
	}
	pair := b.rowsInView(b.titled("Most confused pairs"))[0]
	if pair["Class A"]+pair["Class B"] != "c2c3" || pair.number("A predicted as B") != counts["c2c3"] || pair.number("B predicted as A") != counts["c3c2"] {
		b.t.Errorf("the most confused pair is %v among %v", pair, counts)
	}
}

func TestScoresAreSavedInFull(t *testing.T) {
	t.Chdir(t.TempDir())
	writeSpectra(t)
	sigspace(t, strings.Fields("fit spectra.csv --target y --exclude Y2 --model ridge --permutations 0 --out r")...)
	b := open(t, absolute("r/report.html"))
	_, text := b.savedBy(b.titled("Scores") + ".csv")
	summary, r2 := string(oracle.Must(os.ReadFile("r/summary.json"))), parseRecords(text)[0]
	for _, column := range []string{"Value", "95% interval from", "95% interval to"} {
		if len(r2[column]) < 12 || !strings.Contains(summary, r2[column]) {
			t.Errorf("the summary lacks %s, %q", column, r2[column])
		}
	}
	held := readRecords("r/predictions.csv")
	size := func(r record) float64 { return math.Abs(r.number("observed") - r.number("predicted")) }
	worst := slices.MaxFunc(held, func(p, q record) int { return cmp.Compare(size(p), size(q)) })
	if got := b.rowsInView(b.titled("Worst predictions"))[0]; got["Sample"] != worst["id"] || !fourDigitsAgree(math.Abs(got.number("Observed less predicted")), size(worst)) {
		t.Errorf("the worst prediction is %v, want %v", got, worst)
	}
}

func TestATableThatIsCutSaysSoAndKeepsTheLeaders(t *testing.T) {
	t.Chdir(t.TempDir())
	const samples, features = 8, 24_000
	values, random := linalg.New(samples, features), oracle.Random(1)
	for i := range values.Data {
		values.Data[i] = random.NormFloat64()
	}
	var file bytes.Buffer
	oracle.Must(0, npy.Write(t.Context(), &file, data.MatrixRows(values)))
	write(t, "x.npy", file.Bytes())
	sigspace(t, strings.Fields("pca x.npy --components 3 --out r")...)
	b := open(t, absolute("r/report.html"))
	figure := b.titled("Leading features")
	rows := strings.TrimPrefix(b.text(figure+".pager span"), "Rows 1–25 of ")
	if caption := b.text(figure + "figcaption"); !strings.Contains(caption, rows+" of 24,000 features, by their largest size in the components") || !strings.Contains(caption, "components.npy") {
		t.Errorf("%s rows have the caption %q", rows, caption)
	}
	b.sortBy(figure, "pc1", 1)
	pc1, order := readArray("r/components.npy", 3*features)[:features], make([]int, features)
	floats.Argsort(pc1, order)
	for i, row := range b.rowsInView(figure) {
		if want := fmt.Sprint(1 + order[features-1-i]); row["Feature"] != want {
			t.Fatalf("row %d by pc1 is %v, want feature %s", i, row, want)
		}
	}
}
