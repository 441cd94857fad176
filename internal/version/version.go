// Package version says which sigspace this is.
package version

import "runtime/debug"

// release is set by the linker in a release's build.
var release string

// String returns the release, or else the version that Go recorded for this module.
func String() string {
	if release != "" {
		return release
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(build.Deps, &build.Main) {
			if module.Path == "example.org/sigspace" && module.Version != "" && module.Version != "(devel)" {
				return module.Version
			}
		}
	}
	return "devel"
}
