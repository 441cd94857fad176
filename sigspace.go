// Package sigspace learns from few, very wide samples: brain scans, spectra,
// gene expression.
//
// [Open] reads samples from files, [FromRows] takes them from memory, and
// [NewSet] from any source. [Fit] reduces them to a samples × samples Gram matrix, learns and cross-validates
// there, and maps the weights back to features. The [Result] can be saved, and
// [Load] returns its [Model], which predicts new samples and says when one is
// unlike anything that it has seen.
//
// All work heeds its context and uses the cores that GOMAXPROCS allows; no
// result depends on their number. Errors name settings by their command-line
// flags, which match the options' fields.
package sigspace

import (
	"context"

	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/progress"
	"example.org/sigspace/internal/version"
)

// Version returns the release, or else the version that Go recorded for this module.
func Version() string { return version.String() }

// WithProgress returns a context under which each long stage reports how many
// of its steps are done, starting with 0. Reports of one stage never overlap.
func WithProgress(ctx context.Context, report func(stage string, done, total int)) context.Context {
	return progress.With(ctx, report)
}

// WithMemory returns a context under which work keeps its private memory within so
// many bytes: wide data that pass their share go to scratch files in the temporary
// folder. No result depends on it. The default is three quarters of what the machine,
// container or Slurm job allows. Garbage is the program's affair; see
// [runtime/debug.SetMemoryLimit].
func WithMemory(ctx context.Context, bytes int64) context.Context { return memory.With(ctx, bytes) }
