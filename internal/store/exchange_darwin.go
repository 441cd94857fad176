package store

import "golang.org/x/sys/unix"

// exchange swaps two folders in one step, if the file system can.
func exchange(staging, target string) error {
	if unix.RenamexNp(staging, target, unix.RENAME_SWAP) == nil {
		return nil
	}
	return exchangeInSteps(staging, target)
}
