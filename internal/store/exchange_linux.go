package store

import "golang.org/x/sys/unix"

// exchange swaps two folders in one step, if the file system can.
func exchange(staging, target string) error {
	if unix.Renameat2(unix.AT_FDCWD, staging, unix.AT_FDCWD, target, unix.RENAME_EXCHANGE) == nil {
		return nil
	}
	return exchangeInSteps(staging, target)
}
