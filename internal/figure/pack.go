package figure

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"math"

	"github.com/klauspost/compress/gzip"
)

// packJSON returns what unpackJSON reads. Any numbers in the value must be finite.
func packJSON(value any) string {
	text, _ := json.Marshal(value)
	return base64.StdEncoding.EncodeToString(gzipped(text))
}

// packNumbers returns what unpackNumbers reads: the lowest byte of every number, then the
// next, and so on. Signs and exponents then lie together, where they compress.
func packNumbers(numbers []float64) string {
	planes := make([]byte, 8*len(numbers))
	for i, number := range numbers {
		for b := range 8 {
			planes[b*len(numbers)+i] = byte(math.Float64bits(number) >> (8 * b))
		}
	}
	return base64.StdEncoding.EncodeToString(gzipped(planes))
}

// gzipped packs bytes for the scripts' inflate. Noisy ones have no repeats to find, but some are commoner than others.
func gzipped(content []byte) (smallest []byte) {
	for _, level := range []int{gzip.DefaultCompression, gzip.HuffmanOnly} {
		var packed bytes.Buffer
		w, _ := gzip.NewWriterLevel(&packed, level) // fails only for an unknown level
		_, _ = w.Write(content)                     // a buffer takes everything
		if _ = w.Close(); smallest == nil || packed.Len() < len(smallest) {
			smallest = packed.Bytes()
		}
	}
	return smallest
}
