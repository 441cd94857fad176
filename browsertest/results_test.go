package browsertest

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/cli"
	"example.org/sigspace/internal/oracle"
)

// sigspace runs a command, and returns what it prints.
func sigspace(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if cli.Run(args, &stdout, &stderr) != 0 {
		t.Fatal(stderr.String())
	}
	return stdout.String()
}

func absolute(name string) string { return oracle.Must(filepath.Abs(name)) }

// record is a row of a CSV file, by the names of its columns.
type record map[string]string

func (r record) number(column string) float64 { return parsed(r[column]) }

func parseRecords(text string) (records []record) {
	lines := oracle.Must(csv.NewReader(strings.NewReader(text)).ReadAll())
	for _, line := range lines[1:] {
		r := record{}
		for j, cell := range line {
			r[lines[0][j]] = cell
		}
		records = append(records, r)
	}
	return records
}

func readRecords(path string) []record { return parseRecords(string(oracle.Must(os.ReadFile(path)))) }

func recordsBy(column string, records []record) map[string]record {
	by := map[string]record{}
	for _, r := range records {
		by[r[column]] = r
	}
	return by
}

// readCubes reads a result's maps without the product's reader.
func readCubes(path string) [][]float32 {
	file := oracle.Must(io.ReadAll(oracle.Must(gzip.NewReader(bytes.NewReader(oracle.Must(os.ReadFile(path)))))))[352:]
	values := make([]float32, len(file)/4)
	oracle.Must(binary.Decode(file, binary.LittleEndian, values))
	return slices.Collect(slices.Chunk(values, cube.Size()))
}

// readArray reads a .npy file of so many values.
func readArray(path string, count int) []float64 {
	file, values := oracle.Must(os.ReadFile(path)), make([]float64, count)
	oracle.Must(binary.Decode(file[len(file)-8*count:], binary.LittleEndian, values))
	return values
}

func readRows(path string) [][]string {
	return oracle.Must(csv.NewReader(bytes.NewReader(oracle.Must(os.ReadFile(path)))).ReadAll())[1:]
}

func parsed(text string) float64 { return oracle.Must(strconv.ParseFloat(text, 64)) }

func fourDigitsAgree(shown, exact float64) bool {
	return math.Abs(shown-exact) <= 5.01e-4*math.Abs(exact)
}

func readSummary(folder string) (summary data.Summary) {
	oracle.Must(0, json.Unmarshal(oracle.Must(os.ReadFile(folder+"/summary.json")), &summary))
	return summary
}
