package learn

import (
	"context"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/prep"
)

// Kind declares a model that --model can name: all that the rest of the program knows of it.
type Kind struct {
	Name  string
	Title string   // in a sentence
	Flags []string // of the settings that it takes
	New   func(Settings) Learner

	Permutations bool // are cheap enough to run by default
	ExtraGrams   int  // the samples × samples matrices that a fit holds beyond ridge's
	LocalOptima  bool // so that a last bit of the Gram matrix can change the fit
	// Views, if not nil, returns the further preparations that the learner chooses among.
	Views func(ctx context.Context, set *data.Set, confounded bool) ([]prep.Chain, error)
}

// Settings are what a user has fixed. A learner tunes those that are not set.
type Settings struct {
	Decay               *float64
	EffectiveParameters float64
	Hidden, Components  int
	Views               []prep.Chain // as the kind's Views returned them
}
