package table

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

func randomDecimal(r *rand.Rand) string {
	digits := func(most int) string {
		b := make([]byte, r.IntN(most+1))
		for i := range b {
			b[i] = byte('0' + r.IntN(10))
		}
		return string(b)
	}
	text := []string{"", "-", "+"}[r.IntN(3)] + digits(11) + "." + digits(14)
	switch r.IntN(4) {
	case 0:
		return text + fmt.Sprintf("e%+d", r.IntN(80)-40)
	case 1:
		return strconv.FormatFloat(math.Float64frombits(r.Uint64()), 'E', r.IntN(20), 64)
	}
	return text
}

func TestNumbersEqualStrconvBitForBit(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	texts := []string{"-0", "9007199254740992", "9007199254740993", "18446744073709551617", "1e22", "1e23", "1e-22",
		"4.9e-324", "1e-400", "1e400", "1e00005", "1e", "1e+", "-", ".", "-Inf", "1.2.3"}
	for range 300_000 {
		texts = append(texts, randomDecimal(r))
	}
	for _, text := range texts {
		want, err := strconv.ParseFloat(text, 64)
		for decimal, mark := range map[data.Decimal]string{data.DecimalPoint: ".", data.DecimalComma: ","} {
			got := cell{text: []byte(strings.ReplaceAll(text, ".", mark))}.value(decimal)
			if text == "." && mark == "." { // how SAS and Stata write a missing value
				if !math.IsNaN(got) || IsFault(got) {
					t.Fatalf("a lone point: got %v, want a missing value", got)
				}
			} else if IsFault(got) != (err != nil) || (err == nil && !math.IsNaN(want) && math.Float64bits(got) != math.Float64bits(want)) {
				t.Fatalf("%s with %q: got %v, want %v, %v", text, mark, got, want, err)
			}
		}
	}
}

func TestThousandsAreNeverGuessed(t *testing.T) {
	for content, want := range map[string]string{
		"a\tb\n1,234\t5\n":     "fault",
		"a;b\n1,234;5\n":       "fault",
		"a;b\n1.234;5\n":       "fault",
		"a;b\n1.234;0,5\n":     "fault",
		"a,b\n\"1,234\",0.5\n": "fault",
		"a,b\n1.234,5\n":       "1.234",
		"a\tb\n1,234\t0,500\n": "1.234",
		"a;b\n" + strings.Repeat("1,234;12,500\n", 10): "1.234",
	} {
		table, err := parseText([]byte(content))
		if err != nil {
			t.Fatal(err)
		}
		value := table.Peek(1)[0]
		got := fmt.Sprint(value)
		if IsFault(value) && !IsText(value) {
			got = "fault"
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
}

// BenchmarkRead reads simulated tables from memory. Run it with -cpu 1 for the speed of one core.
func BenchmarkRead(b *testing.B) {
	for _, c := range []struct {
		name, format  string
		rows, columns int
		transpose     bool
	}{
		{"genes-in-rows", "%.4f", 50_000, 300, true},
		{"tall", "%.4f", 50_000, 200, false},
		{"wide", "%.4f", 30, 300_000, false},
		{"17-digits", "%.17g", 200, 20_000, false},
	} {
		b.Run(c.name, func(b *testing.B) {
			r := rand.New(rand.NewPCG(1, 2))
			var content []byte
			for range c.rows {
				for range c.columns {
					content = fmt.Appendf(content, c.format+",", 8+1.5*r.NormFloat64())
				}
				content[len(content)-1] = '\n'
			}
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				table, err := parseText(content)
				if err == nil {
					_, _, err = table.Numbers(b.Context(), Selection{data.Indices(c.rows), data.Indices(c.columns), c.transpose})
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
