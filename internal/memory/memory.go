// Package memory obtains the room for wide data: large slices, files mapped
// in place, and scratch files for what passes the budget.
package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"example.org/sigspace/internal/numeric/kernel"
)

// hugePage is the size of a huge page, and so the least that can gain from one.
const hugePage = 2 << 20

// Floats returns n zeros. Large slices ask for huge pages, because faulting in
// small ones can take longer than computing what goes into them.
func Floats[T kernel.Float](n int) []T {
	values := make([]T, n)
	if b := kernel.Bytes(values); len(b) >= 2*hugePage {
		preferHugePages(b)
	}
	return values
}

// Bytes returns n zero bytes that are aligned for any number.
func Bytes(n int) []byte { return kernel.Bytes(Floats[float64]((n + 7) / 8))[:n] }

// Buffer is memory from [Bytes] that is used again and again.
type Buffer []byte

// Resize gives b so many bytes, of arbitrary value, and returns them.
func (b *Buffer) Resize(n int) []byte {
	if cap(*b) < n {
		*b = Bytes(n)
	}
	*b = (*b)[:n]
	return *b
}

// load is Map by copying.
func load(f *os.File, size int) (content []byte, release func() error, err error) {
	content = Bytes(size)
	if _, err := f.ReadAt(content, 0); err != nil {
		return nil, nil, err
	}
	return content, func() error { return nil }, nil
}

// Pace has the garbage collector run after every so many new bytes, or a fiftieth
// of the live heap if that is more. Its default, to let the heap double, collects
// a small heap too often and leaves as much garbage as there is data beside a large
// one, which holds no pointers and costs nothing to keep. It affects the whole
// process, so only a program's main should call it.
func Pace(garbage uint64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(2, 100*garbage/max(live[0].Value.Uint64(), 4<<20))))
	runtime.AddCleanup(new([64]byte), Pace, garbage) // again after the next collection
}

// Confine has the runtime collect garbage, and return it to the system, before
// the process passes a budget. Its limit is soft, hence the margin. Like Pace,
// it affects the whole process.
func Confine(budget int64) { debug.SetMemoryLimit(budget / 5 * 4) }
