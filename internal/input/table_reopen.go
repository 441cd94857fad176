package input

import (
	"context"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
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
		f, err := reread(ctx, data.Pick(set.Origins, byFile[file]), set.Space)
		if err != nil {
			return err
		}
		for k, i := range byFile[file] {
			rows[i], set.IDs[i] = f.values[k], f.sampleIDs[k]
		}
	}
	return nil
}

// reread reads the samples of one file.
func reread(ctx context.Context, origins []data.Origin, space *data.Space) (*features, error) {
	t, err := table.Open(ctx, origins[0].File, origins[0].Part)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	isFeature := make(map[string]bool, len(space.Names))
	for _, name := range space.Names {
		isFeature[name] = true
	}
	s, err := surveyTable(ctx, t, func(name string) bool { return !origins[0].InColumn && space.Names != nil && !isFeature[name] })
	if err != nil {
		return nil, err
	}
	c := s.chooseAgain(origins, space)
	if c == nil {
		return nil, fmt.Errorf("%s: the table no longer holds each of the samples once; restore the file as it was", t.Path)
	}
	return readFeatures(ctx, c, Spec{Like: space, Resample: origins[0].Resampled})
}

// chooseAgain finds the samples by their names, or else their positions. It returns nil if it cannot.
func (s *survey) chooseAgain(origins []data.Origin, space *data.Space) *choice {
	c := &choice{}
	for _, origin := range origins {
		c.picked, c.sampleIDs = append(c.picked, origin.Index), append(c.sampleIDs, origin.Name)
	}
	inColumns := origins[0].InColumn
	if origins[0].Name == "" {
		s.countInHeader(space.Names)
		if c.layout = s.inRows(nil); inColumns {
			c.layout = s.inColumns(nil, space.Names)
		}
		if slices.Min(c.picked) < 0 || slices.Max(c.picked) >= len(c.samples) {
			return nil
		}
		c.sampleIDs = numbered("", c.picked)
		return c
	}
	var joins []*join
	if inColumns {
		joins = []*join{s.idsInColumns(c.sampleIDs, space.Names)}
	} else {
		joins = s.idColumns(c.sampleIDs, func(int) bool { return true })
	}
	joins = slices.DeleteFunc(joins, func(j *join) bool { return j == nil || j.found < len(origins) || len(j.repeated) > 0 })
	if len(joins) == 0 {
		return nil
	}
	// If several columns hold the ids, the right one has them where they were.
	j := joins[max(0, slices.IndexFunc(joins, func(j *join) bool { return slices.Equal(j.at, c.picked) }))]
	c.layout, c.picked = j.layout, j.at
	return c
}
