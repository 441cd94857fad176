//go:build unix && !linux

package memory

func dropPages([]byte) {}
