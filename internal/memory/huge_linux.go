package memory

import "golang.org/x/sys/unix"

// preferHugePages needs b to start on a page, as Go's large allocations do.
// It is only advice: a refusal costs time and nothing else.
func preferHugePages(b []byte) { _ = unix.Madvise(b, unix.MADV_HUGEPAGE) }
