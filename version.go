package sigspace

import "runtime/debug"

// release is set by the linker in a release's build.
var release string

// Version returns the release, or else the version that Go recorded for this module.
func Version() string {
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
