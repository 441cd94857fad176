package table

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/oracle"
)

func pack(text []byte) []byte {
	var packed bytes.Buffer
	w := oracle.Must(gzip.NewWriterLevel(&packed, gzip.BestSpeed))
	oracle.Must(w.Write(text))
	oracle.Must(0, w.Close())
	return packed.Bytes()
}

func TestInflate(t *testing.T) {
	member := pack(bytes.Repeat([]byte("1,2\n"), 25))
	if text, err := inflate(t.Context(), bytes.Repeat(member, 3), 300); err != nil || string(text) != strings.Repeat("1,2\n", 75) {
		t.Errorf("three members: %q, %v", text, err)
	}
	for members, limit := range map[int]int64{1: 99, 3: 299} {
		if _, err := inflate(t.Context(), bytes.Repeat(member, members), limit); !errors.Is(err, errInflated) {
			t.Errorf("%d members: %v", members, err)
		}
	}
	for n := 2; n < len(member); n++ {
		if _, err := inflate(t.Context(), member[:n], maxInflated); err == nil {
			t.Errorf("cut to %d bytes: no error", n)
		}
	}
}

func TestFeatureLimit(t *testing.T) {
	for _, cell := range []string{"1,", "1\n"} {
		if isPastLimit(bytes.Repeat([]byte(cell), 5000), ',', 5000) || !isPastLimit(bytes.Repeat([]byte(cell), 7000), ',', 5000) {
			t.Errorf("%q: the limit is misplaced", cell)
		}
	}
}

// simulatedFiles holds one table of genes × 50 samples in each format.
func simulatedFiles(genes int) map[string][]byte {
	r := rand.New(rand.NewPCG(1, 2))
	book := excelize.NewFile()
	stream := oracle.Must(book.NewStreamWriter("Sheet1"))
	text := []byte("Name\tDescription" + strings.Repeat("\ts", 50) + "\n")
	for gene := range genes {
		row := []any{"g", "d"}
		text = append(text, "g\td"...)
		for range 50 {
			value := float64(r.IntN(150_000)) / 1e4
			row, text = append(row, value), fmt.Appendf(text, "\t%.4f", value)
		}
		text = append(text, '\n')
		oracle.Must(0, stream.SetRow(fmt.Sprint("A", gene+1), row))
	}
	oracle.Must(0, stream.Flush())
	return map[string][]byte{
		"text": text, "gzip": pack(text), "gct": fmt.Appendf(nil, "#1.2\n%d\t50\n%s", genes, text),
		"xlsx": oracle.Must(book.WriteToBuffer()).Bytes(),
	}
}

func BenchmarkFormats(b *testing.B) {
	for _, genes := range []int{2000, 20_000} {
		for format, content := range simulatedFiles(genes) {
			path := filepath.Join(b.TempDir(), format)
			oracle.Must(0, os.WriteFile(path, content, 0o600))
			b.Run(fmt.Sprint(format, "/", genes), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					t := oracle.Must(Open(b.Context(), path, ""))
					_, _, err := t.Numbers(b.Context(), Selection{data.Indices(t.Len())[1:], data.Indices(t.Width)[2:], true})
					oracle.Must(0, errors.Join(err, t.Close()))
				}
			})
		}
	}
}
