package input

import (
	"fmt"
	"slices"

	"example.org/sigspace/data"
)

// lineUpCounts puts the named values of a file in the order of the features, which are those of owner.
// Only a model may have fewer features than the file.
func lineUpCounts(path string, r *reading, features []string, owner string) error {
	if slices.Equal(r.names, features) {
		return nil
	}
	m := matchNames(features, r.names)
	if m.found < len(features) {
		return errUnlisted(path, owner, m.missing(features))
	}
	if m.found < len(r.names) {
		extra := matchNames(r.names, features).missing(r.names)
		if owner != theModel {
			return errUnlisted(owner, path, extra)
		}
		r.doubts = append(r.doubts, fmt.Sprintf("features left out because the model lacks them (%d): %s", len(extra), data.List(extra)))
	}
	r.values = data.Pick(r.values, m.at)
	return nil
}

func errUnlisted(path, other string, missing []string) error {
	return LackError{error: fmt.Errorf("%s: it lacks %d of the features of %s: %s; check that it is whole and was made with the same annotation, or fit without those by --exclude",
		path, len(missing), other, data.List(missing))}
}
