package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/words"
)

// atlasFlags name an atlas, and the table with its names.
type atlasFlags struct {
	paths    []string
	names    string
	required bool
	last     *sigspace.Atlas
}

// register takes the start of --atlas's help, which says what the command does with it.
func (f *atlasFlags) register(flags *pflag.FlagSet, use string) {
	flags.StringArrayVar(&f.paths, "atlas", nil, use+" `ATLAS`, such as a label image or gene sets; repeat it for lh and rh; see docs/atlases.md")
	flags.StringVar(&f.names, "atlas-names", "", "take the names of the atlas's labels from `TABLE`")
}

func (f *atlasFlags) check() error {
	if f.required && f.paths == nil {
		return errors.New("--atlas is missing; name a label image, a label file or gene sets")
	}
	if f.names != "" && f.paths == nil {
		return errors.New("--atlas-names belongs to --atlas; add it")
	}
	return nil
}

// files lists those that no output may replace.
func (f *atlasFlags) files() []string {
	return sigspace.Input{Data: append([]string{f.names}, f.paths...)}.Files()
}

// open returns nil if no atlas was given. Call it with the set's space before the work, to
// check the files, and then with the prepared space: it reads them again only if that has lost features.
func (f *atlasFlags) open(ctx context.Context, space *data.Space) (_ *sigspace.Atlas, err error) {
	if f.paths != nil && (f.last == nil || f.last.Features != space.Features) {
		f.last, err = sigspace.OpenAtlas(ctx, f.paths, f.names, space)
	}
	return f.last, err
}

// addLeadingRegions lists the regions in which the pattern is strongest: fewer for each map if it has several.
func (l *lines) addLeadingRegions(leading []data.RegionPattern) {
	if leading == nil {
		return
	}
	const mostLines = 12
	l.add("Regions", "by the strength of the pattern, where 1 is the average; this is no test")
	several, shown := leading[0].Map != leading[len(leading)-1].Map, 0
	for i, s := range leading {
		if several && i > 0 && s.Map == leading[i-1].Map || shown == mostLines {
			continue
		}
		detail := words.Count(s.Features, "feature")
		if s.Significant != nil {
			detail += fmt.Sprintf(", %d significant", *s.Significant)
		}
		if detail = "(" + detail + ")"; several {
			detail += " for " + s.Map
		}
		l.add("", "%5.2f  %s %s", s.Strength, s.Region, detail)
		shown++
	}
}
