package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
)

// atlasPart is what one file gives one block. A space without blocks is its own only one, and has no name.
type atlasPart struct {
	*data.Atlas
	path  string
	block data.NamedSpace
	first int // the block's first feature
}

// readAtlasParts applies each file to each block that it fits, which must be at least one.
// The parts are in the blocks' order. Unfit has a note for each block that has none.
func readAtlasParts(ctx context.Context, paths []string, namesPath string, space *data.Space) (parts []atlasPart, unfit []string, err error) {
	faults, unsuited := map[string]error{}, map[string]error{}
	for _, span := range space.Spans() {
		block, _ := space.Locate(span.Lo)
		before, why := len(parts), "the atlas is for another kind of samples"
		for _, path := range paths {
			atlas, err := readAtlasOfKind(ctx, path, namesPath, block.Space)
			named := err
			if err != nil && block.Name != "" {
				named = data.InBlock(block.Name, err)
			}
			switch {
			case ctx.Err() != nil:
				return nil, nil, ctx.Err()
			case errors.Is(err, errOtherKind):
				unsuited[path] = cmp.Or(unsuited[path], named)
			case err != nil:
				faults[path], why = cmp.Or(faults[path], named), err.Error()
			default:
				parts = append(parts, atlasPart{atlas, path, block, span.Lo})
			}
		}
		if len(parts) == before {
			unfit = append(unfit, fmt.Sprintf("block %s has no regions: %s", block.Name, why))
		}
	}
	for _, path := range paths {
		if !slices.ContainsFunc(parts, func(p atlasPart) bool { return p.path == path }) {
			return nil, nil, cmp.Or(faults[path], unsuited[path])
		}
	}
	return parts, unfit, nil
}

// joinAtlasParts keeps the regions' names apart. Blocks have units of their own, so no
// region spans two: if several have regions, names start with the block's.
func joinAtlasParts(parts []atlasPart, unfit []string, space *data.Space) (*data.Atlas, error) {
	all := &data.Atlas{Features: space.Features, Notes: unfit}
	severalBlocks := parts[0].first != parts[len(parts)-1].first
	for _, part := range parts {
		prefix, err := part.prefixAmong(slices.DeleteFunc(slices.Clone(parts), func(p atlasPart) bool { return p.first != part.first }))
		if err != nil {
			return nil, err
		}
		if severalBlocks {
			prefix = part.block.Name + ":" + prefix
		}
		for _, region := range part.Regions {
			for k := range region.Features {
				region.Features[k] += part.first
			}
			region.Name = prefix + region.Name
			all.Regions = append(all.Regions, region)
		}
		for _, note := range part.Notes {
			add := all.Note
			if slices.Contains(part.Doubts, note) {
				add = all.Doubt
			}
			if part.block.Name != "" {
				note = "block " + part.block.Name + ": " + note
			}
			add("%s", note)
		}
	}
	return all, nil
}

// prefixAmong returns what starts the part's names, given all parts of its block. That is nothing if they
// share no name, and else the first of the hemisphere, the file's name and its path that tells them all apart.
func (p atlasPart) prefixAmong(parts []atlasPart) (string, error) {
	if len(parts) == 1 {
		return "", nil
	}
	if brain := p.block.Space.Brain; brain != nil && brain.Structures[0].Vertices > 0 && brain.Structures[0].Name == "" {
		return "", fmt.Errorf("%s and %s both fit samples that do not say which hemisphere they are of; start the samples' names with lh. or rh., or give them as --block lh=DATA", parts[0].path, parts[1].path)
	}
	hemisphere := func(path string) string {
		return map[string]string{data.LeftCortex: "lh:", data.RightCortex: "rh:"}[geometry.CortexNamedIn(path)]
	}
	for _, prefix := range []func(path string) string{func(string) string { return "" }, hemisphere, func(path string) string { return filepath.Base(path) + ":" }} {
		var names []string
		for _, part := range parts {
			for _, region := range part.Regions {
				names = append(names, prefix(part.path)+region.Name)
			}
		}
		if _, repeats := repeatAt(names); !repeats {
			return prefix(p.path), nil
		}
	}
	return p.path + ":", nil
}
