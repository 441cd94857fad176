//go:build unix

package cluster

import "syscall"

// detached keeps a program from the terminal's signals, which go to a whole process group.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
