package memory

import (
	"golang.org/x/sys/unix"

	"example.org/sigspace/internal/parallel"
)

// dropPages takes the pages of a mapped file out of the process on all cores,
// where unmapping would do so on one. They stay in the system's cache.
func dropPages(mapped []byte) {
	const piece = 16 * hugePage
	parallel.Each(len(mapped)/piece, func(_, i int) { _ = unix.Madvise(mapped[i*piece:][:piece], unix.MADV_DONTNEED) })
}
