package table

import (
	"errors"
	"slices"
	"testing"

	"example.org/sigspace/internal/format/gunzip"
)

func TestOnlyZerosMayFollowGzip(t *testing.T) {
	member := pack([]byte("1,2\n"))
	for _, n := range []int{1, 2, 3, 4, 9, 512} {
		padded := slices.Concat(member, make([]byte, n))
		if text, err := inflate(t.Context(), slices.Repeat(padded, 2), maxInflated); err != nil || string(text) != "1,2\n1,2\n" {
			t.Errorf("%d zeros: %q, %v", n, text, err)
		}
	}
	// They may be the rest of the table, in a member whose start is damaged.
	if _, err := inflate(t.Context(), slices.Concat(member, member[1:]), maxInflated); !errors.Is(err, gunzip.ErrTrailing) {
		t.Errorf("other bytes: %v", err)
	}
}
