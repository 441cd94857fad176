package input

import (
	"context"
	"errors"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/memory"
)

// inArena reads a set into an arena, which lasts until the set is closed or unreachable.
func inArena(ctx context.Context, arena *memory.Arena, read func(context.Context) (*data.Set, error)) (*data.Set, error) {
	set, err := read(memory.Into(ctx, arena))
	if err != nil {
		_ = arena.Close()
		return nil, err
	}
	if arena.Spilled() {
		inner := *set
		set.Source = data.Owned(set.Source, arena)
		set.Release = func() error { return errors.Join(inner.Close(), arena.Close()) }
	}
	return set, nil
}
