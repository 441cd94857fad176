package prep

import (
	"fmt"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/geometry"
)

// errUnsuited refuses a step that needs an axis or a grid which the samples lack, and says what serves them instead.
func errUnsuited(step string, space *data.Space) error {
	needs := "spectra"
	if step == "smooth" {
		needs = "brain images and pictures"
	}
	smooths, remedy := step == "smooth" || step == "savgol", "leave it out"
	switch {
	case smooths && space.Grid != nil:
		remedy = "use smooth=FWHM_MM"
	case smooths && space.Kind == data.Surface:
		remedy = "smooth the files first, as mri_surf2surf and wb_command do"
	case smooths && geometry.Of(space).InRow():
		remedy = "for spectra, use savgol=WINDOW:ORDER:0"
	case step == "range" && (space.Kind == data.Image || space.Kind == data.Surface):
		remedy = "give a --mask instead"
	case step == "range" && space.Kind == data.Edges:
		remedy = "leave nodes out with --exclude instead"
	}
	return fmt.Errorf("the step is for %s, not for %s; %s", needs, geometry.Of(space).Name(), remedy)
}
