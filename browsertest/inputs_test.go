package browsertest

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/oracle"
)

func write(t *testing.T, name string, content []byte) {
	if err := os.WriteFile(name, content, 0o600); err != nil {
		t.Fatal(err)
	}
}

var (
	cube        = data.NewGrid([3]int{10, 8, 6}, [3][4]float64{{4, 0, 0, 0}, {0, 4, 0, 0}, {0, 0, 4, 0}})
	cubeClasses = []string{"cat", "chair", "face"}
)

func writeScan(t *testing.T, path string, grid *data.Grid, value func(at [3]int) float64) {
	volume := make([]float32, grid.Size())
	for v := range volume {
		volume[v] = float32(value(grid.Place(v)))
	}
	var file bytes.Buffer
	oracle.Must(0, nifti.Write(&file, grid, volume))
	oracle.Must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	write(t, path, file.Bytes())
}

// writeClasses simulates scans in which faces raise a broad blob and lower another, so that p-values of all sizes occur.
func writeClasses(t *testing.T, grid *data.Grid) {
	sheet, random := "file,kind\n", oracle.Random(1)
	blob := func(at [3]int, x, y, z int) float64 {
		return 4 * math.Exp(-float64((at[0]-x)*(at[0]-x)+(at[1]-y)*(at[1]-y)+(at[2]-z)*(at[2]-z))/6)
	}
	for i := range 36 {
		writeScan(t, fmt.Sprint(i, ".nii"), grid, func(at [3]int) float64 {
			return 100 + random.NormFloat64() + float64(i%3/2)*(blob(at, 2, 2, 1)-blob(at, 7, 5, 4))
		})
		sheet += fmt.Sprintf("%d.nii,%s\n", i, cubeClasses[i%3])
	}
	write(t, "samples.csv", []byte(sheet))
}

// writeScans simulates scans whose target shows in a blob at x = −20 mm, on the
// left, stored with x rising or falling by the given step.
func writeScans(t *testing.T, step float64) {
	grid := data.NewGrid([3]int{17, 12, 9}, [3][4]float64{{step, 0, 0, -8 * step}, {0, 4, 0, -24}, {0, 0, 4, -16}})
	sheet, random := "file,y\n", oracle.Random(1)
	for i := range 16 {
		writeScan(t, fmt.Sprint(i, ".nii"), grid, func(at [3]int) float64 {
			x, y, z := step*float64(at[0]-8), 4*float64(at[1]-6), 4*float64(at[2]-4)
			return 100 + random.NormFloat64() + float64(i)*max(0, 3-((x+20)*(x+20)+y*y+z*z)/20)
		})
		sheet += fmt.Sprintf("%d.nii,%d\n", i, i)
	}
	write(t, "samples.csv", []byte(sheet))
}

const hostile = `</script><img src=x onerror=alert(1)>'&`

// writeHostileTable simulates genes whose every name, id and class tries to be markup.
func writeHostileTable(t *testing.T, name string, spread float64) {
	text, random := "id,kind", oracle.Random(int(spread))
	for j := range 30 {
		text += fmt.Sprintf(",%sg%d", hostile, 30-j)
	}
	for i := range 24 {
		text += fmt.Sprintf("\n%s%d,%s%d", hostile, i, hostile, i%2)
		for j := range 30 {
			text += fmt.Sprint(",", spread*random.NormFloat64()+float64(4*(i%2)*max(0, 3-j)))
		}
	}
	write(t, name, []byte(text))
}

const formula = `=HYPERLINK("x"),1`

// writeGenes simulates 12 batches and some classes, of which the last two are alike. Each of the others is raised in
// 400 genes. Further genes are loud noise, which takes large weights but is not significant.
func writeGenes(t *testing.T, samples, genes, classes int) {
	var text strings.Builder
	random := oracle.Random(1)
	text.WriteString(`id,kind,batch,"` + strings.ReplaceAll(formula, `"`, `""`) + `"`)
	for j := 1; j < genes; j++ {
		fmt.Fprint(&text, ",g", j)
	}
	for i := range samples {
		fmt.Fprintf(&text, "\ns%d,c%d,%d", i, i%classes, 101+i*12/samples)
		for j := range genes {
			value := random.NormFloat64()
			if j >= 400*(classes-1) {
				value *= 4
			} else if j/400 == min(i%classes, classes-2) {
				value += 8
			}
			fmt.Fprintf(&text, ",%.3f", value)
		}
	}
	write(t, "genes.csv", []byte(text.String()))
}

// writeSpectra simulates spectra from 900 to 1,490 with a band at 1,100 that rises with y, and one at 1,300 that falls. Y2 is unrelated.
func writeSpectra(t *testing.T) {
	text, random := "id,y,Y2", oracle.Random(1)
	for j := range 60 {
		text += fmt.Sprint(",", 900+10*j)
	}
	for i := range 24 {
		text += fmt.Sprintf("\ns%d,%d,%d", i, i, i*7%24)
		for j := range 60 {
			text += fmt.Sprint(",", 20*random.NormFloat64()+float64(2*i*max(0, 4-(j-20)*(j-20))-i*max(0, 9-2*(j-40)*(j-40))))
		}
	}
	write(t, "spectra.csv", []byte(text))
}
