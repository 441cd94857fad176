//go:build !linux

package memory

import (
	"errors"
	"os"
)

func preferHugePages([]byte) {}

func dropPages([]byte) {}

func scratchFolder() string { return os.TempDir() }

func reserve(*os.File, int) error { return errors.ErrUnsupported }
