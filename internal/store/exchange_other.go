//go:build !linux

package store

func exchange(staging, target string) error { return exchangeInSteps(staging, target) }
