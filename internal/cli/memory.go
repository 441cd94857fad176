package cli

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"example.org/sigspace"
	"example.org/sigspace/internal/memory"
)

// byteSize is the value of --memory; 0 is the default budget.
type byteSize int64

func (s *byteSize) Type() string   { return "size" }
func (s *byteSize) String() string { return strconv.FormatInt(int64(*s), 10) }

func (s *byteSize) Set(text string) error {
	// The parser would read 1,5G as 15G, and a bare 512 as bytes.
	bytes, err := humanize.ParseBytes(text)
	if err != nil || strings.Contains(text, ",") || bytes < 1e6 || bytes > math.MaxInt64 {
		return errors.New("give a size of at least 1MB, such as 512MB, 4G or 1.5GiB")
	}
	*s = byteSize(bytes)
	return nil
}

// bound puts the work under ctx, and the garbage collector, on the budget.
func (s *byteSize) bound(ctx context.Context) context.Context {
	if *s > 0 {
		ctx = sigspace.WithMemory(ctx, int64(*s))
	}
	memory.Confine(memory.Limit(ctx))
	return ctx
}
