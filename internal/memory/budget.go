package memory

import (
	"context"
	"fmt"
	"math"
	"os"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
)

// What learning takes beside the wide data, as measured.
const (
	baseBytes        = 32e6 // the runtime, and the buffers of readers and kernels
	bytesPerMapValue = 16   // a map is copied as it is saved
	leastMaps        = 16   // also stands for the means and the report's pictures
	// bytesPerOutput is for each sample: the predictions and coefficients of folds, halves and the learning curve.
	bytesPerOutput = 256
	// fitMatrices is how many samples × samples matrices one fit holds: the Gram
	// matrix, a fold's copy of it, and three to decompose that.
	fitMatrices = 5
)

// budget is the private memory that the work under one context may take.
type budget struct {
	limit int64
	held  atomic.Int64 // by wide data on the heap
}

type budgetKey struct{}

// With returns a context whose work shares a budget of so many bytes.
func With(ctx context.Context, bytes int64) context.Context {
	return context.WithValue(ctx, budgetKey{}, &budget{limit: bytes})
}

// Limit returns the bytes of a context's budget.
func Limit(ctx context.Context) int64 { return budgetOf(ctx).limit }

func budgetOf(ctx context.Context) *budget {
	if b, ok := ctx.Value(budgetKey{}).(*budget); ok {
		return b
	}
	return defaultBudget()
}

var defaultBudget = sync.OnceValue(func() *budget { return &budget{limit: allowed() / 4 * 3} })

// allowed is the least of what the machine, the container and the Slurm job allow.
func allowed() int64 {
	machine, _ := memlimit.FromSystem()
	container, _ := memlimit.FromCgroup()
	number := func(name string) uint64 {
		n, _ := strconv.ParseUint(os.Getenv(name), 10, 64)
		return n
	}
	least := uint64(math.MaxInt64)
	for _, bytes := range []uint64{machine, container, number("SLURM_MEM_PER_NODE") << 20, number("SLURM_MEM_PER_CPU") * number("SLURM_CPUS_ON_NODE") << 20} {
		if bytes > 0 { // else unknown, or no limit
			least = min(least, bytes)
		}
	}
	return int64(least)
}

// Job is the size of a piece of learning in signal space.
type Job struct {
	Samples, Features int
	Extra             int   // samples × samples matrices beyond those of a plain fit
	Working           int   // further values that each fit holds, as its model declares
	Outputs           int   // of the model: its classes or targets
	Maps              int   // that are held at one time
	Batch             int64 // bytes of the permutations that are
}

func (j Job) fitBytes() int64 {
	return 8 * (int64(fitMatrices+j.Extra)*int64(j.Samples)*int64(j.Samples) + int64(j.Working))
}

// need is the least budget, with the wide data on disk and one fit at a time.
func (j Job) need() int64 {
	outputs := bytesPerOutput * int64(max(0, j.Outputs-2)) * int64(j.Samples+j.Outputs) // the base covers two
	return baseBytes + outputs + bytesPerMapValue*int64(max(j.Maps, leastMaps))*int64(j.Features) + j.fitBytes() + j.Batch
}

// Check refuses a job that the budget cannot hold.
func (j Job) Check(ctx context.Context) error {
	what := fmt.Sprintf("the Gram matrix, fits and maps of %d samples with %d features", j.Samples, j.Features)
	if j.Outputs > 2 {
		what += fmt.Sprintf(" and %d classes or targets", j.Outputs)
	}
	return Require(ctx, j.need(), what)
}

// Require refuses what needs more bytes than the budget has. It advises a margin, since a job
// that is checked before the reading knows only its shape.
func Require(ctx context.Context, bytes int64, what string) error {
	if limit := Limit(ctx); bytes > limit {
		need := (bytes + 1e6 - 1) / 1e6
		return fmt.Errorf("%s need at least %d MB of memory, and the budget is %s; give --memory %dMB, or keep fewer samples with --where",
			what, need, humanize.BytesN(uint64(max(limit, 0)), 3), need*3/2)
	}
	return nil
}

// spare returns the bytes that a job may spend on going faster. It is half of what
// the job does not need; wide data may take the other half.
func (j Job) spare(ctx context.Context) int64 { return max(0, Limit(ctx)-j.need()) / 2 }

// SideBySide is the number of a job's fits that the budget holds at a time. They
// leave half of the spare bytes to their batches and to garbage.
func (j Job) SideBySide(ctx context.Context) int {
	return 1 + int(min(j.spare(ctx)/2/max(1, j.fitBytes()), math.MaxInt32))
}

// Ahead is the number of values that a job may compute before they are wanted, so as to share a
// pass over the data. They count among the batches that [Job.SideBySide] leaves room for.
func (j Job) Ahead(ctx context.Context) int64 { return j.spare(ctx) / 8 / 8 }

// admit counts bytes of wide data as held, unless that would pass share.
func (b *budget) admit(bytes, share int64) bool {
	if b.held.Add(bytes) > share {
		b.held.Add(-bytes)
		return false
	}
	return true
}
