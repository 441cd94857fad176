package memory

import (
	"context"
	"errors"
	"reflect"
	"runtime"
	"sync"

	"example.org/sigspace/internal/numeric/kernel"
)

// Arena is the room for the wide data of one set: the heap while they fit their
// share of the budget, and then scratch files. The collector cannot see slices of
// those, so whatever uses them must keep the arena reachable. The zero Arena is ready.
type Arena struct {
	// Learns says that a Gram matrix will be made of the data, so that too small
	// a budget is refused before they are read.
	Learns bool

	mu      sync.Mutex
	job     Job // for which the data leave room
	files   []*scratch
	free    []byte // the rest of the last file
	spilled int
}

type arenaKey struct{}

// Into returns a context under which wide data go to the arena. Without one they stay on the heap.
func Into(ctx context.Context, a *Arena) context.Context {
	return context.WithValue(ctx, arenaKey{}, a)
}

// Expect announces the size of a set that will be allocated in pieces.
func Expect(ctx context.Context, samples, features int) error {
	a, ok := ctx.Value(arenaKey{}).(*Arena)
	if !ok || samples > features { // tall data may never get a Gram matrix
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	const extra = 8 // the model is not known yet, and data on the heap cannot make way for it later
	a.job = Job{Samples: max(a.job.Samples, samples), Features: max(a.job.Features, features), Extra: extra}
	if a.Learns {
		return Job{Samples: samples, Features: features}.Check(ctx)
	}
	return nil
}

// Wide returns samples × features zeros in the context's arena.
func Wide[T kernel.Float](ctx context.Context, samples, features int) ([]T, error) {
	if err := Expect(ctx, samples, features); err != nil {
		return nil, err
	}
	return place(ctx, samples*features, Floats[T])
}

// Rows is Wide with a slice for each sample.
func Rows[T kernel.Float](ctx context.Context, samples, features int) ([][]T, error) {
	values, err := Wide[T](ctx, samples, features)
	if err != nil {
		return nil, err
	}
	return Cut(values, samples, features), nil
}

// Cut views values as a slice for each sample.
func Cut[T kernel.Float](values []T, samples, features int) [][]T {
	rows := make([][]T, samples)
	for i := range rows {
		rows[i] = values[i*features:][:features:features]
	}
	return rows
}

// Text returns n zero bytes in the context's arena.
func Text(ctx context.Context, n int) ([]byte, error) {
	values, err := place(ctx, (n+7)/8, Floats[float64])
	if err != nil {
		return nil, err
	}
	return kernel.Bytes(values)[:n], nil
}

// Keep moves values to the context's arena, which copies them only if they go to disk.
func Keep[T kernel.Float](ctx context.Context, values []T) ([]T, error) {
	kept, err := place(ctx, len(values), func(int) []T { return values })
	copy(kept, values)
	return kept, err
}

// place returns n values, from heap if the budget admits them.
func place[T kernel.Float](ctx context.Context, n int, heap func(n int) []T) ([]T, error) {
	a, ok := ctx.Value(arenaKey{}).(*Arena)
	if !ok || n == 0 {
		return heap(n), nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	bytes := int64(n) * int64(reflect.TypeFor[T]().Size())
	if b := budgetOf(ctx); b.admit(bytes, a.job.spare(ctx)) {
		values := heap(n)
		runtime.AddCleanup(&values[0], func(bytes int64) { b.held.Add(-bytes) }, bytes) // back to the budget once collected
		return values, nil
	}
	room, err := a.spill(ctx, int(bytes))
	return kernel.Numbers[T](room), err
}

// spill returns room on disk. Files grow with the arena, so that many small pieces take few.
func (a *Arena) spill(ctx context.Context, size int) ([]byte, error) {
	const cacheLine, leastFile = 64, 1 << 20
	padded := (size + cacheLine - 1) / cacheLine * cacheLine
	if padded > len(a.free) {
		runtime.GC() // unreachable arenas weigh nothing on the heap, but fill the disk
		file, err := newScratch(ctx, max(padded, a.spilled/4, leastFile))
		if err != nil {
			return nil, err
		}
		runtime.AddCleanup(a, func(file *scratch) { _ = file.release() }, file)
		a.files, a.free = append(a.files, file), file.content
	}
	room := a.free[:size:size]
	a.free, a.spilled = a.free[padded:], a.spilled+padded
	return room, nil
}

// Spilled reports whether any of the data are on disk.
func (a *Arena) Spilled() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.files) > 0
}

// Close removes the scratch files now, not when the arena becomes unreachable.
func (a *Arena) Close() (err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, file := range a.files {
		err = errors.Join(err, file.release())
	}
	a.files, a.free = nil, nil
	return err
}
