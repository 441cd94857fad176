package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/input"
	"example.org/sigspace/internal/report"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/store"
	"example.org/sigspace/internal/version"
)

// maxShards is the largest job array that Slurm takes by default.
const maxShards = 1000

// Plan is all that the steps need to know.
type Plan struct {
	Request request.Request
	Input   input.Spec
	Shards  int
	// Where the result goes, and how, may change without making any shard stale.
	Out        string
	Save       report.Options
	Atlas      []string
	AtlasNames string

	// Create sets the rest.
	Version string              // of the program, since another may reckon otherwise
	Dir     string              // from which the input's paths start
	Listing *input.UnreadImages // describes images, which several tasks can read; nil for other input
}

// Check reports what cannot be run in steps.
func Check(r request.Request, shards int) error {
	if shards < 1 || shards > maxShards {
		return fmt.Errorf("--shards %d: give from 1 to %d", shards, maxShards)
	}
	if r.Crosses() {
		return errors.New("--train and --test make two analyses, so they cannot be run in steps; run them on one machine")
	}
	for _, step := range r.Chain.Steps() {
		if step.Columns() != nil {
			return fmt.Errorf("--prep %s needs several samples at once, so it cannot be run in steps; leave it out, or run it on one machine", step)
		}
	}
	return nil
}

// complete lists the input, and finds what is wrong with the sheet before anything waits in a queue.
func (p Plan) complete(ctx context.Context, work string) (_ Plan, err error) {
	files := append(p.Input.Files(), input.Spec{Data: slices.Concat(p.Atlas, []string{p.AtlasNames}, p.Save.Meshes)}.Files()...)
	if err := errors.Join(store.CheckFolder(p.Out, p.Save.Force, files...), checkApart(work, p.Out), input.CheckAtlasFiles(p.Atlas, p.AtlasNames), geometry.CheckMeshes(p.Save.Meshes)); err != nil {
		return p, err
	}
	p.Version = version.String()
	if p.Dir, err = os.Getwd(); err != nil {
		return p, err
	}
	if p.Listing, err = input.ListImages(ctx, p.Input); err == nil && p.Listing != nil {
		_, err = design.New(p.Listing.Set, p.Request.Design)
		_, atlasErr := p.atlas(ctx, p.Listing.Set.Space)
		err = cmp.Or(err, p.Save.CheckFor(p.Listing.Set), atlasErr)
	}
	return p, err
}

// atlas returns nil if the plan has none.
func (p Plan) atlas(ctx context.Context, space *data.Space) (*data.Atlas, error) {
	if len(p.Atlas) == 0 {
		return nil, nil
	}
	return input.ReadAtlas(ctx, p.Atlas, p.AtlasNames, space)
}

func checkApart(work, out string) error {
	inner, innerErr := filepath.Abs(work)
	outer, outerErr := filepath.Abs(out)
	if path, err := filepath.Rel(outer, inner); err == nil && filepath.IsLocal(path) {
		return fmt.Errorf("%s: the work folder cannot be within the result; choose another", work)
	}
	return errors.Join(innerErr, outerErr)
}

func (p *Plan) id() (string, error) {
	facts := []any{p.Version, p.Dir, p.Input, p.Shards, p.Request.Analysis, p.Request.Options, p.Request.Brief}
	if l := p.Listing; l != nil {
		facts = append(facts, l.Single, l.Unmasked, l.Set.IDs, l.Set.Origins, l.Set.Sheet, l.Set.Space, l.Set.Space.Voxels)
		if region := l.Set.Space.Reference; region != nil {
			facts = append(facts, region.Voxels, region.Outside)
		}
	}
	text, err := json.Marshal(facts)
	return fmt.Sprintf("%016x", xxh3.Hash(text)), err
}

// parts deals the listed samples out to the tasks that read, a file to only one.
func (p *Plan) parts() [][]int {
	if p.Listing == nil {
		return make([][]int, 1)
	}
	files := byFile(p.Listing.Set.Origins, data.Indices(len(p.Listing.Set.Origins)))
	parts := make([][]int, min(p.Shards, len(files)))
	for task := range parts {
		own := data.Share(task, len(files), len(parts))
		parts[task] = slices.Concat(files[own.Lo:own.Hi]...)
	}
	return parts
}

// byFile groups samples by their file, in the order of each file's first.
func byFile(origins []data.Origin, samples []int) (files [][]int) {
	place := map[string]int{}
	for _, i := range samples {
		file := origins[i].File
		if _, seen := place[file]; !seen {
			place[file], files = len(files), append(files, nil)
		}
		files[place[file]] = append(files[place[file]], i)
	}
	return files
}
