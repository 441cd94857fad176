package memory

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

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
