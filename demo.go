package sigspace

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/report"
	"example.org/sigspace/internal/simulate"
	"example.org/sigspace/internal/store"
)

// The files of the demo, beside those of its result.
const (
	demoSheet     = "scans/samples.csv"
	demoPlanted   = "scans/planted.nii"
	demoNormal    = "scans/new_normal.nii"
	demoCorrupted = "scans/new_corrupted.nii"
	demoVerdicts  = "new_scans.csv"
)

const (
	demoSubjects     = 4
	demoNewFrequency = 4 // an index into the frequencies
)

// Demonstration is the outcome of [Demo].
type Demonstration struct {
	*Result
	// Correlation is that of the weight map BestMap with the planted regions.
	BestMap     string
	Correlation float64
	// NewScans are of a fifth subject at NewFrequency: a normal scan, then a corrupted one.
	NewScans     []Prediction
	NewFrequency float64
	Saccades     *SaccadeStudy
}

// Demo repeats the study of Hansen et al. on simulated scans: 4 subjects at 7
// frequencies, and a network of 3 hidden units with 10 effective parameters.
// Its hidden units coincide, as the rule is nearly linear, so a second study has one for which they
// must differ. It writes the scans and the results to the new folder dir.
func Demo(ctx context.Context, dir string, seed uint64, options SaveOptions) (demo *Demonstration, err error) {
	err = store.Publish(ctx, dir, options.Force, func(folder *store.Folder) error {
		study := simulate.NewStudy(seed)
		planted := study.Activation(simulate.Frequencies[len(simulate.Frequencies)-1])
		set, err := writeDemoScans(ctx, folder, study, planted)
		if err != nil {
			return err
		}
		defer set.Close()
		if err := options.Check(set); err != nil {
			return err
		}
		if demo, err = learnDemo(ctx, folder, set, seed); err != nil {
			return err
		}
		demo.compareMaps(planted)
		if err := folder.Write(demoVerdicts, func(w io.Writer) error { return demo.Model.WritePredictions(w, demo.NewScans) }); err != nil {
			return err
		}
		if demo.Saccades, err = demoSaccades(ctx, folder, study, seed, options); err != nil {
			return err
		}
		return report.Write(ctx, demo.whole(), folder, report.Options(options))
	})
	if err != nil {
		return nil, err
	}
	return demo, nil
}

func writeDemoScans(ctx context.Context, folder *store.Folder, study *simulate.Study, planted []float32) (*Set, error) {
	newScan := func() []float32 { return study.Scan(demoSubjects, demoNewFrequency) }
	volumes := map[string]func() []float32{
		demoPlanted:   func() []float32 { return planted },
		demoNormal:    newScan,
		demoCorrupted: func() []float32 { return study.Corrupt(newScan()) },
	}
	sheet := []byte("file,subject,frequency\n")
	for subject := range demoSubjects {
		for f, frequency := range simulate.Frequencies {
			name := demoScanName(subject, f)
			sheet = fmt.Appendf(sheet, "%s,%d,%g\n", name, subject+1, frequency)
			volumes["scans/"+name] = func() []float32 { return study.Scan(subject, f) }
		}
	}
	return writeAndOpenScans(ctx, folder, study, volumes, sheet)
}

func demoScanName(subject, scan int) string {
	return fmt.Sprintf("subject%d_scan%d.nii", subject+1, scan+1)
}

// writeAndOpenScans returns the scans that the sheet lists, as they will be once the folder is in its place.
func writeAndOpenScans(ctx context.Context, folder *store.Folder, study *simulate.Study, volumes map[string]func() []float32, sheet []byte) (*Set, error) {
	names, advance := slices.Collect(maps.Keys(volumes)), progress.Start(ctx, "Simulating", len(volumes))
	err := parallel.For(ctx, len(names), func(_, i int) error {
		defer advance(1)
		return folder.Write(names[i], func(w io.Writer) error { return nifti.Write(w, study.Grid, volumes[names[i]]()) })
	})
	if err = cmp.Or(err, folder.Write(demoSheet, func(w io.Writer) error { _, err := w.Write(sheet); return err })); err != nil {
		return nil, err
	}
	set, err := Open(ctx, Input{Samples: folder.Path(demoSheet)})
	if err != nil {
		return nil, err
	}
	for i, origin := range set.Origins {
		set.Origins[i].File = filepath.Join(folder.Target, strings.TrimPrefix(origin.File, folder.Path("")))
	}
	return set, nil
}

func fitSimulated(ctx context.Context, set *Set, options FitOptions) (*Result, error) {
	set.Reading.Simulated = true
	result, err := Fit(ctx, set, options)
	if err == nil {
		result.Summary.Notes = slices.Insert(result.Summary.Notes, 0, "These scans are simulated.")
	}
	return result, err
}

// learnDemo does with the scans in folder what a user would.
func learnDemo(ctx context.Context, folder *store.Folder, set *Set, seed uint64) (*Demonstration, error) {
	result, err := fitSimulated(ctx, set, FitOptions{Study: Study{Target: "frequency", Group: "subject", Seed: seed}, Model: Network, Hidden: 3, EffectiveParameters: 10})
	if err != nil {
		return nil, err
	}
	fresh, err := result.Model.Open(ctx, Input{Data: []string{folder.Path(demoNormal), folder.Path(demoCorrupted)}})
	if err != nil {
		return nil, err
	}
	defer fresh.Close()
	fresh.IDs = []string{demoNormal, demoCorrupted}
	predictions, err := result.Model.Predict(ctx, fresh, PredictOptions{})
	return &Demonstration{Result: result, NewScans: predictions, NewFrequency: simulate.Frequencies[demoNewFrequency]}, err
}

// atVoxels returns a volume's values at the result's features.
func atVoxels(result *Result, volume []float32) []float64 {
	values := make([]float64, result.Space.Features)
	for j, voxel := range result.Space.Voxels {
		values[j] = float64(volume[voxel])
	}
	return values
}

func (d *Demonstration) compareMaps(planted []float32) {
	truth, weights := atVoxels(d.Result, planted), d.Maps["weights"]
	for i, name := range weights.Names {
		if r := stat.Correlation(weights.Values.Row(i), truth, nil); math.Abs(r) > math.Abs(d.Correlation) {
			d.BestMap, d.Correlation = name, r
		}
	}
}
