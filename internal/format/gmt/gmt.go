// Package gmt reads gene sets in the Gene Matrix Transposed format: a line for each set,
// with its name, a description and its members, separated by tabs.
package gmt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
)

// The limits of a file. All collections of MSigDB together stay well below them.
const (
	maxBytes   = 128 << 20
	maxSets    = 200_000
	maxMembers = 20_000_000 // of all sets together
)

// Set is one line of a file.
type Set struct {
	Name, Description string
	Members           []string // as they are written, with any repeats
	Line              int
}

// Read reads a file, which may be in gzip. Its errors name the file.
func Read(ctx context.Context, path string) ([]Set, error) {
	lines, err := table.LinesWithin(ctx, path, maxBytes)
	if err != nil {
		return nil, err
	}
	sets, err := parse(lines)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return sets, nil
}

func parse(lines []string) (sets []Set, err error) {
	members := 0
	for i, line := range lines {
		if strings.Trim(line, "\t ") == "" || strings.HasPrefix(line, "#") {
			continue
		}
		if members += strings.Count(line, "\t"); members > maxMembers || len(sets) == maxSets {
			return nil, fmt.Errorf("line %d: the file is past the limit of %d sets or %d members in all; keep the sets that matter", i+1, maxSets, maxMembers)
		}
		cells := table.AppendCells(nil, line, '\t')
		if cells[0] == "" {
			return nil, fmt.Errorf("line %d: the set has no name; start the line with one", i+1)
		}
		if len(cells) == 1 && strings.ContainsAny(line, " ,;") && !strings.HasPrefix(line, `"`) && len(sets) > 0 {
			return nil, fmt.Errorf("line %d: %s has no tabs; %s", i+1, data.Quote(line), layout)
		}
		set := Set{Name: cells[0], Line: i + 1}
		if len(cells) > 1 {
			set.Description, set.Members = cells[1], slices.DeleteFunc(cells[2:], func(cell string) bool { return cell == "" })
		}
		sets = append(sets, set)
	}
	if !slices.ContainsFunc(sets, func(s Set) bool { return len(s.Members) > 0 }) {
		return nil, errors.New("no set has a member; " + layout)
	}
	return sets, nil
}

const layout = "give each set a line with its name, a description and its members, separated by tabs"
