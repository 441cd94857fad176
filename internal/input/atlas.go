package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/words"
)

// ReadAtlas reads the regions of a space from one or more files, such as one for each hemisphere.
// NamesPath, which may be empty, is a table with the name of each label.
//
// The regions hold for this space alone. Preparation may drop features, so read the atlas
// for the set's space to check the files before the work, and again for the prepared space to use it.
func ReadAtlas(ctx context.Context, paths []string, namesPath string, space *data.Space) (*data.Atlas, error) {
	if len(paths) == 0 {
		return nil, errors.New("no atlas was given; name one with --atlas")
	}
	if err := CheckAtlasFiles(paths, namesPath); err != nil {
		return nil, err
	}
	if !geometry.Of(space).Consistent() {
		return nil, fmt.Errorf("%s: the samples do not say what their features are, so no atlas applies; give the Space of a set or a result", paths[0])
	}
	parts, unfit, err := readAtlasParts(ctx, paths, namesPath, space)
	if err != nil {
		return nil, err
	}
	atlas, err := joinAtlasParts(parts, unfit, space)
	for k := 0; err == nil && k < len(paths); k++ {
		atlas.Files = append(atlas.Files, filepath.Base(paths[k]))
	}
	return atlas, err
}

// CheckAtlasFiles reports files that are not there to be read, or do not go together.
func CheckAtlasFiles(paths []string, namesPath string) error {
	if at, repeats := repeatAt(paths); repeats {
		return fmt.Errorf("--atlas %s: the file is given twice; give it once", paths[at])
	}
	if slices.Contains(paths, "") {
		return errors.New("--atlas is empty; name a file")
	}
	if len(paths) > 1 && namesPath != "" {
		return errors.New("--atlas-names names the labels of one file, and several may use the same numbers; leave it out, or give one --atlas")
	}
	for _, name := range append(slices.Clip(paths), namesPath) {
		file, _ := table.SplitPart(withoutVariable(name))
		if info, err := os.Stat(file); name != "" && err != nil {
			return inFile(file, err)
		} else if name != "" && !info.Mode().IsRegular() {
			return fmt.Errorf("%s: this is a folder or a pipe, and an atlas and its names are read more than once; name a file", file)
		}
	}
	return nil
}

// readAtlasOfKind chooses the reader. Each returns [errOtherKind] for a file that is not meant for such samples.
func readAtlasOfKind(ctx context.Context, path, namesPath string, space *data.Space) (*data.Atlas, error) {
	switch {
	case isGMT(path):
		return readGeneSets(ctx, path, namesPath, space)
	case space.Kind == data.Surface:
		return readSurfaceLabels(ctx, path, namesPath, space)
	case space.Kind == data.Edges:
		return readNetworks(ctx, path, namesPath, space)
	case space.Kind == data.Image:
		return readLabelImage(ctx, path, namesPath, space)
	}
	return nil, otherKind(path, space, "gene sets in a .gmt file, for features that have names")
}

var errOtherKind = errors.New("this atlas is for another kind of samples")

// otherKind refuses an atlas, and says which would suit the space.
func otherKind(path string, space *data.Space, suitable string) error {
	return fmt.Errorf("%s: %w than %s; give %s", path, errOtherKind, kindName(space.Kind), suitable)
}

// parcellation is an atlas in which each feature has at most one label.
type parcellation struct {
	path string
	of   []int // the label of each feature, or 0 for none
	// names has every label that the file uses, but 0, whether or not a feature has it.
	// A name is empty unless the file itself gives one.
	names map[int]string
}

// atlas makes a region of each label, in ascending order. The names in a table, if one is given,
// replace the file's own, and a label that has none is named by its number.
func (p parcellation) atlas(ctx context.Context, namesPath string) (*data.Atlas, error) {
	features, names := map[int][]int{}, map[int]string{}
	maps.Copy(names, p.names)
	for j, label := range p.of {
		if label != 0 {
			if features[label] = append(features[label], j); len(features[label]) == 1 {
				names[label] = p.names[label]
			}
		}
	}
	delete(names, 0)
	if len(features) == 0 {
		return nil, fmt.Errorf("%s: no feature of the samples lies in a region; give an atlas that covers them", p.path)
	}
	atlas, labels := new(data.Atlas), slices.Sorted(maps.Keys(names))
	if namesPath != "" {
		var err error
		if names, err = readLabelNames(ctx, namesPath, labels, atlas); err != nil {
			return nil, err
		}
	}
	regions, tags := make([]data.Region, len(labels)), make([]string, len(labels))
	for r, label := range labels {
		tags[r] = strconv.Itoa(label)
		regions[r] = data.Region{Name: cmp.Or(names[label], tags[r]), Features: features[label]}
	}
	addRegions(atlas, p.path, regions, tags, len(p.of))
	return atlas, nil
}

// addRegions gives an atlas those of a file's regions that have features, and notes the rest.
// Regions that share a name are told apart by their tags, which differ.
func addRegions(atlas *data.Atlas, path string, regions []data.Region, tags []string, features int) {
	times, covered := map[string]int{}, make([]bool, features)
	for r, region := range regions {
		regions[r].Name = strings.Join(strings.Fields(region.Name), " ")
		times[regions[r].Name]++
	}
	var empty, shared []string
	for r, region := range regions {
		if times[region.Name] > 1 {
			shared = append(shared, region.Name)
			for times[region.Name] > 0 {
				region.Name += " (" + tags[r] + ")"
			}
			times[region.Name]++
		}
		if len(region.Features) == 0 {
			empty = append(empty, region.Name)
			continue
		}
		atlas.Regions = append(atlas.Regions, region)
		for _, j := range region.Features {
			covered[j] = true
		}
	}
	atlas.Note("the atlas %s puts %d of %d features in %s", filepath.Base(path), data.Count(covered), features, words.Count(len(atlas.Regions), "region"))
	if empty != nil {
		atlas.Note("regions left out for having no feature, %d of %d: %s", len(empty), len(regions), data.List(empty))
	}
	if shared != nil {
		atlas.Note("regions that share a name are told apart in brackets: %s", data.List(distinct(shared)))
	}
}

// checkOverlap refuses an atlas that barely meets the samples, and doubts one that meets them by
// less than half. Either may be the far smaller, as a nucleus is in a brain or a slice in an atlas, so the larger share counts.
func checkOverlap(atlas *data.Atlas, path string, ofSamples, ofAtlas float64, remedy string) error {
	const refused, doubted = 0.1, 0.5
	found := fmt.Sprintf("%s: the atlas holds only %.2g%% of the samples' features, and they only %.2g%% of the atlas; %s", path, 100*ofSamples, 100*ofAtlas, remedy)
	switch share := max(ofSamples, ofAtlas); {
	case share < refused:
		return errors.New(found)
	case share < doubted:
		atlas.Doubt("%s", found)
	}
	return nil
}
