package jcamp

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"example.org/sigspace/internal/memory"
)

// even is a block of points from 1 upwards, whose table starts on line 7. Lines end in |.
func even(points int, table string) string {
	return fmt.Sprintf("##TITLE=t|##N_Points= %d $$ note|##FIRSTX=1|##LASTX=%[1]d|##YFACTOR=0.5|##XYDATA= (X++(Y..Y))|%s|##END=|", points, table)
}

var tables = map[string]string{
	"AFFN":   "1 2, 4 6 6 $$ note|5 6.0 -2E+01 0",
	"PAC":    "1+2+4+6+6|5+6-20+0",
	"SQZ":    "1BDFF|5Fb0@",
	"SQZDUP": "1BDFU|6b0@",
	"DIF":    "1BKK%|4F%k6K0|7@",
	"DIFDUP": "1BKT|3FUk6|6b0K0",
}

func TestEveryCompressionAndLineEnd(t *testing.T) {
	for name, table := range tables {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			file, err := Parse(t.Context(), []byte(strings.ReplaceAll(even(7, table), "|", end)))
			if err != nil {
				t.Fatal(name, err)
			}
			if got := fmt.Sprint(file.Spectra[0].X, file.Spectra[0].Y); got != "[1 2 3 4 5 6 7] [1 2 3 3 3 -10 0]" {
				t.Errorf("%s: %s", name, got)
			}
		}
	}
}

func TestBlocksAndFaults(t *testing.T) {
	const link, pairs = "##TITLE=l|##BLOCKS=3|", "##TITLE=p|##NPOINTS=2|##XFACTOR=0.1|##XYPOINTS=(XY..XY)|3,5; 7,?|##END=|"
	const peaks = "##TITLE=p|##PEAK TABLE=(XY..XY)|1,2|##END=|"
	for text, want := range map[string]string{
		link + pairs + peaks + even(2, "1BD") + "##END=": "[0.3 0.7] [5 NaN]} {t   [1 2] [1 2]}] [line 10: left out a peak table]",
		link + pairs:                       "##END= is missing",
		peaks:                              "line 2: the data are a peak table",
		even(4, "1BK|2EKK"):                "line 8: the Y check fails",
		even(9, "1BB|9BBBBBBB"):            "line 8: the X check fails",
		even(4, "1BK"):                     "line 2: ##NPOINTS is 4, but the table has 2",
		even(4, "1Bs99999999999999999999"): "line 7: the table has more points",
		even(4, "1B!"):                     `line 7: "!" is not a number`,
		even(2e9, "1B"):                    "line 2: ##NPOINTS must be",
		even(1e6, "1Bs99999"):              "the table has 999999 points",
		even(99999999, "1As9999999"):       "line 2: the memory budget cannot hold 99999999 points",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := fmt.Sprint(Parse(memory.With(t.Context(), 200e6), []byte(strings.ReplaceAll(text, "|", "\r\n"))))
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; !strings.Contains(got, want) || spent > 1<<20 {
			t.Errorf("%s: got %s in %d bytes, want %s", text, got, spent, want)
		}
	}
}

func TestPublishedFiles(t *testing.T) {
	if os.Getenv("SIGSPACE_DATA") == "" {
		t.Skip("SIGSPACE_DATA is not set")
	}
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("SIGSPACE_DATA"), "formats-jcamp", "*", "*.*[xXM]"))
	if len(paths) != 49 {
		t.Fatalf("found %d files", len(paths))
	}
	// These contradict themselves.
	faulty := map[string]string{"blckpac1.jdx": "FIRSTY is 0.19", "jtpolysd.jdx": "FIRSTY is 0.98", "xyinc2.jdx": "line 35: the X check"}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		if file, err := Parse(t.Context(), content); err != nil {
			got = err.Error()
		} else {
			got = strings.Join(file.Notes, "\n")
		}
		want := faulty[filepath.Base(path)]
		sound := got == "" || strings.Contains(got, "a peak table") && !strings.Contains(got, "FIRSTY") || strings.Contains(got, "are NTUPLES")
		if want == "" && !sound || !strings.Contains(got, want) {
			t.Errorf("%s: %s", filepath.Base(path), got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, table := range tables {
		f.Add([]byte(strings.ReplaceAll(even(7, table), "|", "\n")))
	}
	f.Add([]byte("##NPOINTS=2\n##XYPOINTS=(XY..XY)\n1,2;3,4\n##END="))
	f.Fuzz(func(t *testing.T, content []byte) {
		if file, err := Parse(t.Context(), content); err == nil && len(file.Spectra[0].X) != len(file.Spectra[0].Y) {
			t.Error("X and Y differ in length")
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, lines := range []int{200, 2000} {
		var table strings.Builder
		for i := range lines {
			fmt.Fprintf(&table, "%dA2345%s\n", 20*i+1, strings.Repeat("K17k17", 10))
		}
		content := []byte(strings.ReplaceAll(even(20*lines+1, table.String()), "|", "\n"))
		b.Run(fmt.Sprint(20*lines, "points"), func(b *testing.B) {
			b.SetBytes(int64(len(content)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Parse(b.Context(), content); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestDecimalCommas(t *testing.T) {
	const pairs = "##NPOINTS=2|##XYPOINTS=(XY..XY)|%s|##END="
	for text, want := range map[string]string{
		even(3, "1 0,5 0,25 0,75"):                                 "[1 2 3] [0.25 0.125 0.375]}] [the commas",
		fmt.Sprintf(pairs, "400,5, 40,25|401,5, -1,5E-1"):          "[400.5 401.5] [40.25 -0.15]}] [the commas",
		fmt.Sprintf(pairs, "400,5 401,6"):                          "[400 401] [5 6]}] []",
		fmt.Sprintf(pairs, "400,5, 40,25|401,5, 41,25|402,5, 1,5"): "##NPOINTS is 2, but the table has 3",
	} {
		if got := fmt.Sprint(Parse(t.Context(), []byte(strings.ReplaceAll(text, "|", "\n")))); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
