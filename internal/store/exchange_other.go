//go:build !linux && !darwin

package store

func exchange(staging, target string) error { return exchangeInSteps(staging, target) }
