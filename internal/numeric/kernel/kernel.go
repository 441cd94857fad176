// Package kernel holds the inner loops that are written for each CPU, and
// chooses among them at run time. All assembly and unsafe code lives here.
//
// GODEBUG=cpu.avx512f=off selects AVX2, and GODEBUG=cpu.avx2=off plain Go.
package kernel

//go:generate go run -C gen . -out ../simd_amd64.s -stubs ../simd_amd64.go -pkg kernel

// Float is a type in which kernels compute.
type Float interface{ float32 | float64 }

// TileVectors is the width of the widest tile, in vectors.
const TileVectors = 3

// Set is the kernels for one instruction set and one precision, with their tuning.
type Set[T Float] struct {
	Name string
	// Lanes is the number of values in a vector, and so across a packed panel.
	Lanes int
	// Height is the most rows in a tile. It divides Lanes.
	Height int
	// Depth is the number of products summed in T before they join the result.
	Depth int
	// Width is the number of columns of the right factor that stay in the
	// second-level cache at that depth. It is a whole number of tiles.
	Width int

	// short and tall are the tiles of up to shortTile and up to Height rows, by width.
	short, tall           [TileVectors]tileFunc[T]
	packRows, packColumns packFunc[T]
	addOffsets            centreFunc[float64, T]
	centre32              centreFunc[T, float32]
	centre64              centreFunc[T, float64]
	scalePanel            func(panel, factors []T) // optional

	// These are optional. Each does at once what the ones above do in several steps.
	sumOffsets    fusedFunc[float64, T]
	packCentred32 fusedFunc[T, float32]
	packCentred64 fusedFunc[T, float64]
}

// The sets that this CPU can run, fastest first.
var (
	singles = append(tunedSingles(), portable[float32](48))
	doubles = append(tunedDoubles(), portable[float64](256))
)

// Best returns the fastest set that this CPU can run.
func Best[T Float]() *Set[T] {
	if set, ok := any(doubles[0]).(*Set[T]); ok {
		return set
	}
	return any(singles[0]).(*Set[T])
}
