package input

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"example.org/sigspace/data"
)

// rereadTables fills in the rows and ids of those of a set's origins that lie in tables.
func rereadTables(ctx context.Context, set *data.Set, rows data.Rows[float64]) error {
	type place struct {
		file, part string
		resampled  bool
	}
	byFile := map[place][]int{}
	var files []place
	for i, origin := range set.Origins {
		if file := (place{origin.File, origin.Part, origin.Resampled}); !isSpectrum(origin) {
			if byFile[file] == nil {
				files = append(files, file)
			}
			byFile[file] = append(byFile[file], i)
		}
	}
	for _, file := range files {
		values, err := rereadValues(ctx, data.Pick(set.Origins, byFile[file]), set.Space)
		if err != nil {
			return err
		}
		for k, i := range byFile[file] {
			rows[i], set.IDs[i] = values[k], cmp.Or(set.Origins[i].Name, strconv.Itoa(set.Origins[i].Index+1))
		}
	}
	return nil
}

func rereadValues(ctx context.Context, origins []data.Origin, space *data.Space) (data.Rows[float64], error) {
	if isFrame(origins[0].File) {
		return rereadFrame(ctx, origins, space)
	}
	f, err := reread(ctx, origins, space)
	if err != nil {
		return nil, err
	}
	return f.values, nil
}

// reread reads the samples of one file: as it lay when they were first read, or else, since
// it may have been saved again, as it shows itself.
func reread(ctx context.Context, origins []data.Origin, space *data.Space) (*features, error) {
	own, before := layoutsFor(space, data.Layout{})
	if line := origins[0].Header; line != 0 {
		before.Header = strconv.Itoa(max(line, 0))
	}
	if origins[0].Name == "" { // positions count what was not left out
		before.Exclude, own.Exclude = space.Layout.Exclude, space.Layout.Exclude
	}
	f, err := rereadAs(ctx, origins, space, before)
	if err != nil && before.Header+before.Names != "" {
		return rereadAs(ctx, origins, space, own)
	}
	return f, err
}

func rereadAs(ctx context.Context, origins []data.Origin, space *data.Space, stated data.Layout) (_ *features, failed error) {
	first, isFeature := origins[0], make(map[string]bool, len(space.Names))
	for _, name := range space.Names {
		isFeature[name] = true
	}
	names, places := make([]string, len(origins)), make([]int, len(origins))
	for i, origin := range origins {
		names[i], places[i] = origin.Name, origin.Index
	}
	s, err := openSurvey(ctx, first.File, first.Part, clues{stated: stated, ids: newIDIndex(names), known: space.Names, like: space,
		heldIDs: func(heading string) bool { return !first.InColumn && space.Names != nil && !isFeature[heading] }})
	if err != nil {
		return nil, err
	}
	defer closeTable(s.Table, &failed)
	l, chosen := s.findAgain(names, places, first.InColumn)
	if l == nil {
		return nil, fmt.Errorf("%s: the table no longer holds each of the samples once; restore the file as it was", s.Path)
	}
	return readFeatures(ctx, l, chosen, nil, Spec{Like: space, Resample: first.Resampled})
}

// findAgain finds the samples by their names, or else their positions. It returns nil if it cannot.
func (s *survey) findAgain(names []string, places []int, inColumns bool) (*layout, []int) {
	if names[0] == "" {
		way := data.InRows
		if inColumns {
			way = data.InColumns
		}
		l := s.unnamed(way)
		if slices.Min(places) < 0 || slices.Max(places) >= len(l.samples.at) {
			return nil, nil
		}
		return l, places
	}
	var joins []*join
	if inColumns {
		joins = []*join{s.idsInColumns(exactly)}
	} else {
		joins = s.idColumns(exactly)
	}
	var found *layout
	var chosen []int
	for _, j := range joins {
		if j == nil {
			continue
		}
		// If several columns hold the ids, the right one has them where they were.
		m := matchNames(names, j.samples.labels)
		if m.found == len(names) && len(m.repeated) == 0 && (found == nil || slices.Equal(m.at, places)) {
			found, chosen = j.layout, m.at
		}
	}
	return found, chosen
}
