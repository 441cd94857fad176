package librarytest

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
)

// plantedBall simulates runs of trials in which only a fine pattern within 6 mm of a place tells two classes apart.
func plantedBall(centre []float64) *sigspace.Set {
	const runs, trials = 8, 8
	grid, random := data.NewGrid([3]int{14, 12, 10}, [3][4]float64{{-3, 0, 0, 21}, {0, 3}, {0, 0, 3}}), oracle.Random(5)
	space := &data.Space{Kind: data.Image, Features: grid.Size(), Grid: grid}
	for voxel := range int32(grid.Size()) {
		space.Voxels = append(space.Voxels, voxel)
	}
	x, pattern := oracle.Noise(random, runs*trials, space.Features), oracle.Noise(random, 1, space.Features)[0]
	var labels, run []string
	for i, row := range x {
		for j := range row {
			if floats.Distance(new(geometry.Position(space, j))[:], centre, 2) <= 6 {
				row[j] += pattern[j] * float64(i%2)
			}
		}
		labels, run = append(labels, level(i%2)), append(run, level(i/trials))
	}
	set := oracle.Must(sigspace.FromRows(x, sigspace.NewColumn("y", labels), sigspace.NewColumn("run", run)))
	set.Space = space
	return set
}

func TestTheSearchlightFindsAPlantedBall(t *testing.T) {
	centre := []float64{9, 12, 15}
	set := plantedBall(centre)
	result := oracle.Must(sigspace.Searchlight(t.Context(), set, sigspace.SearchlightOptions{Study: sigspace.Study{Target: "y", Group: "run"}, Radius: 6}))
	if peak := result.Places[0]; floats.Distance(peak.Position[:], centre, 2) > 6 || peak.Score < 0.9 || *peak.P > 0.05 || result.Model != nil {
		t.Errorf("the first peak is %+v at %v", peak, *peak.Position)
	}
	significant := 0
	for j, p := range result.Maps["p_corrected"].Values.Data {
		distance := floats.Distance(new(geometry.Position(set.Space, j))[:], centre, 2)
		if distance <= 3 && p > 0.05 || distance > 12 && p <= 0.05 {
			t.Errorf("p is %g at %g mm from the ball", p, distance)
		}
		if p <= 0.05 {
			significant++
		}
	}
	if *result.Summary.Search.Significant != significant || *result.Summary.PermutationP != slices.Min(result.Maps["p_corrected"].Values.Data) {
		t.Errorf("the summary is %+v, and %d are significant", result.Summary.Search, significant)
	}
}

func TestOverlappingRegionsAfterARange(t *testing.T) {
	c := &cohort{Rand: oracle.Random(1), columns: map[string][]string{}}
	pattern := slices.Concat(make([]float64, 80), slices.Repeat([]float64{1}, designFeatures-80))
	for range 40 {
		y := c.NormFloat64()
		c.add(row{"y": y}, 1, term{y, pattern})
	}
	all := data.Indices(designFeatures)
	options := sigspace.RegionsOptions{Study: sigspace.Study{Prep: "range=21:100"}, Atlas: &sigspace.Atlas{Regions: []data.Region{
		{Name: "cut off", Features: all[:20]}, {Name: "noise", Features: all[10:60]}, {Name: "signal", Features: slices.Concat(all[50:60], all[80:])},
	}}}
	set := c.set(&options.Study)
	result := oracle.Must(sigspace.Regions(t.Context(), set, options))
	signal, noise, scores := result.Places[0], result.Places[1], result.Maps["score"].Values.Data
	if len(result.Places) != 2 || signal.Region != "signal" || signal.Features != 30 || *signal.P > 0.01 || noise.Features != 40 || *noise.P < 0.05 {
		t.Errorf("the regions are %+v", result.Places)
	}
	if scores[0] != noise.Score || scores[35] != signal.Score || scores[50] != 0 || result.Maps["p_corrected"].Values.Data[50] != 1 {
		t.Errorf("the map is %v", scores)
	}
	if notes := strings.Join(result.Summary.Notes, " "); !strings.Contains(notes, "cut off") {
		t.Errorf("the notes are %s", notes)
	}
	for _, atlas := range []*sigspace.Atlas{nil, {}, {Regions: []data.Region{{Features: []int{designFeatures}}}}, {Regions: []data.Region{{Features: []int{30, 30}}}}} {
		options.Atlas = atlas
		if _, err := sigspace.Regions(t.Context(), set, options); err == nil {
			t.Errorf("%+v passed for an atlas", atlas)
		}
	}
}

func TestRealSearchlightAndRegions(t *testing.T) {
	slice := haxby.after("detrend=run,zscore=run")
	result := oracle.Must(sigspace.Searchlight(t.Context(), slice.open(t), sigspace.SearchlightOptions{Study: slice.study, Radius: 8}))
	if peak := result.Places[0]; peak.Score < 0.97 || *peak.P > 0.01 {
		t.Errorf("the first peak is %+v", peak)
	}

	set, dir := wordsFaces.open(t), oracle.RealData(t, "atlas-schaefer")
	atlas := oracle.Must(sigspace.OpenAtlas(t.Context(), []string{filepath.Join(dir, "atlas_schaefer_200.nii.gz")}, filepath.Join(dir, "labels_schaefer_200.csv"), set.Space))
	var names []string
	var scores []float64
	for _, region := range oracle.Must(sigspace.Regions(t.Context(), set, sigspace.RegionsOptions{Study: wordsFaces.study, Atlas: atlas})).Places {
		names, scores = append(names, region.Region), append(scores, region.Score)
	}
	// scikit-learn's tuned ridge has a median of 0.63, and these among its best, at 0.87 to 0.93.
	if !slices.Contains(names[:5], "7Networks_RH_Vis_8") || !slices.Contains(names[:5], "7Networks_RH_Vis_11") || scores[0] < 0.87 {
		t.Errorf("the best are %v at %v", names[:5], scores[:5])
	}
	oracle.Near(t, "the median", []float64{linalg.Median(scores)}, []float64{0.63}, 0.1)
}

// madeUpBlocks are designs for real fMRI: so many runs, in which blocks of 11 volumes take these labels in a random order.
var madeUpBlocks = map[string]struct {
	runs   int
	labels string
}{
	"12 runs":                  {12, "aaaabbbb"},
	"12 runs, unequal classes": {12, "aaaaaabb"},
	"4 runs":                   {4, "aaaabbbb"},
}

// falseClaims returns the share of searchlights on the real slice that find something about labels which mean nothing.
func falseClaims(tb testing.TB, runs int, blocks string, permutations, repeats int) (share float64) {
	const volumes, block = 121, 11
	dir := oracle.RealData(tb, "haxby-slice")
	set := oracle.Must(sigspace.Open(tb.Context(), sigspace.Input{Samples: filepath.Join(dir, "samples.csv"), Mask: filepath.Join(dir, "mask.nii.gz")}))
	defer set.Close()
	for seed := range repeats {
		var kept []int
		var labels, run []string
		random := rand.New(rand.NewPCG(uint64(seed), 7))
		for _, r := range random.Perm(12)[:runs] {
			for b, label := range random.Perm(len(blocks)) {
				for _, volume := range []int{0, 1, 2} { // neighbours in time, whose noise is alike
					kept, labels, run = append(kept, r*volumes+b*block+4+volume), append(labels, blocks[label:label+1]), append(run, fmt.Sprint(r))
				}
			}
		}
		own := oracle.Must(sigspace.NewSet(data.Choose(set.Source, kept), sigspace.NewColumn("y", labels), sigspace.NewColumn("run", run)))
		own.Space = set.Space
		study := sigspace.Study{Target: "y", Group: "run", Prep: "zscore=run", Seed: uint64(seed)}
		if *oracle.Must(sigspace.Searchlight(tb.Context(), own, sigspace.SearchlightOptions{Study: study, Radius: 8, Permutations: &permutations})).Summary.PermutationP <= 0.05 {
			share += 1 / float64(repeats)
		}
	}
	return share
}

func TestRealScansWithMadeUpBlocksMakeNoClaim(t *testing.T) {
	for name, d := range madeUpBlocks {
		if share := falseClaims(t, d.runs, d.labels, 19, 20); share > 0.21 { // three standard errors above 0.05
			t.Errorf("%s: %g make a claim", name, share)
		}
	}
}

// BenchmarkMadeUpBlocks measures that share more closely, on b.N repeats.
func BenchmarkMadeUpBlocks(b *testing.B) {
	for name, d := range madeUpBlocks {
		b.Run(name, func(b *testing.B) { b.ReportMetric(100*falseClaims(b, d.runs, d.labels, 99, b.N), "%false") })
	}
}
