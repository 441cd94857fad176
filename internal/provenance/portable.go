package provenance

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/store"
)

// A saved path starts at one of these, and has slashes between its parts.
const (
	fromResult = "{result}"
	fromHome   = "{home}"
)

// rooted matches the start of an absolute path of any system.
var rooted = regexp.MustCompile(`^([A-Za-z]:)?[/\\]+`)

// Portable returns the record as it is saved in the folder dir, with no absolute path.
func (r Record) Portable(dir string) Record {
	known := anchorsOf(dir)
	saved := r.withPaths(func(path string) string {
		if !rooted.MatchString(path) {
			return path
		}
		if filepath.IsAbs(path) {
			if way := known.wayTo(filepath.Dir(path)); way != "" {
				return way + "/" + filepath.Base(path)
			}
		}
		return strings.ReplaceAll(rooted.ReplaceAllString(path, ""), `\`, "/") // of another drive or system
	})
	// A table's ids stay as they are when it moves, so where they are paths, positions must do.
	byPosition, blocks := map[string]bool{}, data.SplitOrigins(saved.Origins)
	for _, origin := range slices.Concat(blocks...) {
		byPosition[origin.File] = byPosition[origin.File] || rooted.MatchString(origin.Name)
	}
	for _, block := range blocks {
		for i, origin := range block {
			if byPosition[origin.File] {
				block[i].Name = ""
			}
		}
	}
	saved.Origins = data.JoinOrigins(blocks)
	return saved
}

// At undoes Portable, for a record that was read from the folder dir.
func (r Record) At(dir string) Record {
	home, _ := os.UserHomeDir() // without one, the files are reported as not there
	typed, _ := filepath.Abs(dir)
	resolved := store.Resolve(dir)
	return r.withPaths(func(path string) string {
		switch start, rest, _ := strings.Cut(path, "/"); start {
		case fromHome:
			return filepath.Join(home, rest)
		case fromResult:
			// The user's own spelling is kept where it leads to the same place, since ids are compared as text.
			if own, found := filepath.Join(typed, rest), filepath.Join(resolved, rest); own != found && store.Resolve(own) != store.Resolve(found) {
				return found
			}
			return filepath.Join(typed, rest)
		}
		return path
	})
}

// withPaths returns a copy in which each text that may be a path is changed: a sample's
// file, its id, and any cell that repeats one of those.
func (r Record) withPaths(change func(string) string) Record {
	blocks := data.SplitOrigins(r.Origins)
	r.IDs, r.Rows = slices.Clone(r.IDs), slices.Clone(r.Rows)
	for i, id := range r.IDs {
		changed := map[string]string{id: change(id)}
		r.IDs[i] = changed[id]
		for _, origins := range blocks {
			if i < len(origins) {
				file := origins[i].File
				origins[i].File = change(file)
				changed[file] = origins[i].File
			}
		}
		if i < len(r.Rows) {
			r.Rows[i] = slices.Clone(r.Rows[i])
			for col, cell := range r.Rows[i] {
				if path, ok := changed[cell]; ok {
					r.Rows[i][col] = path
				}
			}
		}
	}
	r.Origins = data.JoinOrigins(blocks)
	return r
}

// anchors maps folders to their saved paths.
type anchors map[string]string

// anchorsOf starts with the result's folder, those above it, and the home folder, whose name is the user's.
func anchorsOf(dir string) anchors {
	known := anchors{}
	if home, err := os.UserHomeDir(); err == nil {
		known[store.Resolve(home)] = fromHome
	}
	for dir, way := store.Resolve(dir), fromResult; ; dir, way = filepath.Dir(dir), way+"/.." {
		if known[dir] = way; dir == filepath.Dir(dir) {
			return known
		}
	}
}

// wayTo leads down from the nearest anchor above dir, through any links that dir
// names, since those move with a project. It is empty if there is no such anchor.
func (known anchors) wayTo(dir string) string {
	way, ok := known[dir]
	if !ok {
		way = known[store.Resolve(dir)]
	}
	if parent := filepath.Dir(dir); way == "" && parent != dir && known.wayTo(parent) != "" {
		way = known[parent] + "/" + filepath.Base(dir)
	}
	known[dir] = way
	return way
}
