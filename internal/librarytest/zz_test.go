package librarytest

import (
	"os"
	"strconv"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/internal/oracle"
)

func BenchmarkZZ(b *testing.B) {
	d := os.Getenv("D")
	r, _ := strconv.ParseFloat(os.Getenv("R"), 64)
	p, _ := strconv.Atoi(os.Getenv("P"))
	st := sigspace.Study{Target: "y", Task: "classify", Group: os.Getenv("G"), Folds: os.Getenv("F"), Prep: os.Getenv("PREP")}
	set := oracle.Must(sigspace.Open(b.Context(), st.Claim(sigspace.Input{Data: []string{d + "/x.nii"}, Mask: d + "/mask.nii", Samples: d + "/samples.csv"})))
	for b.Loop() {
		oracle.Must(sigspace.Searchlight(b.Context(), set, sigspace.SearchlightOptions{Study: st, Radius: r, Permutations: &p}))
	}
}
