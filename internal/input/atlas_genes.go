package input

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/gmt"
)

func isGMT(path string) bool { return endsIn(path, ".gmt", ".gmt.gz") }

// readGeneSets makes a region of the features that each set names.
func readGeneSets(ctx context.Context, path, namesPath string, space *data.Space) (*data.Atlas, error) {
	if space.Names == nil {
		return nil, fmt.Errorf("%s: %w: gene sets need features with names, and those of %s have none; give a table that names them, or another atlas", path, errOtherKind, kindName(space.Kind))
	}
	if namesPath != "" {
		return nil, fmt.Errorf("%s: gene sets have their own names; leave out --atlas-names", path)
	}
	sets, err := gmt.Read(ctx, path)
	if err != nil {
		return nil, namingFile(path, err)
	}
	genes := newGeneIndex(space.Names)
	if err := genes.checkDescriptions(sets); err != nil {
		return nil, inFile(path, err)
	}
	var regions []data.Region
	var tags, repeated []string
	covered, first := make([]bool, space.Features), map[string]int{}
	for _, set := range sets {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		region := data.Region{Name: set.Name}
		for _, member := range set.Members {
			region.Features = append(region.Features, genes.find(member)...)
		}
		slices.Sort(region.Features)
		region.Features = slices.Compact(region.Features)
		if r, seen := first[set.Name]; !seen {
			first[set.Name] = len(regions)
		} else if slices.Equal(regions[r].Features, region.Features) {
			repeated = append(repeated, set.Name)
			continue
		}
		for _, j := range region.Features {
			covered[j] = true
		}
		regions, tags = append(regions, region), append(tags, "line "+strconv.Itoa(set.Line))
	}

	atlas := new(data.Atlas)
	addRegions(atlas, path, regions, tags, space.Features)
	if genes.lacking != nil {
		atlas.Note("members of the sets that the data lack, %d of %d: %s", len(genes.lacking), len(genes.found), data.List(genes.lacking))
	}
	if genes.loose != nil {
		atlas.Note("members that match a feature but for letter case, a version or a weight, %d of %d: %s", len(genes.loose), len(genes.found), data.List(genes.loose))
	}
	if repeated != nil {
		atlas.Note("sets that are listed again count once: %s", data.List(distinct(repeated)))
	}
	remedy := ""
	if genes.lacking != nil {
		remedy = fmt.Sprintf("the sets name %s and the data %s, so check that both use one kind of identifier, such as symbols, and one species",
			data.List(genes.lacking[:min(3, len(genes.lacking))]), data.List(space.Names[:min(3, space.Features)]))
	}
	if err := checkOverlap(atlas, path, float64(data.Count(covered))/float64(space.Features), 1-float64(len(genes.lacking))/float64(len(genes.found)), remedy); err != nil {
		return nil, err
	}
	return atlas, nil
}

// geneIndex finds features by name, and remembers what it was asked for.
type geneIndex struct {
	exact, plain   map[string][]int
	found          map[string][]int
	lacking, loose []string
}

func newGeneIndex(names []string) *geneIndex {
	g := &geneIndex{exact: map[string][]int{}, plain: map[string][]int{}, found: map[string][]int{}}
	for j, name := range names {
		plain := plainGene(name)
		g.exact[name], g.plain[plain] = append(g.exact[name], j), append(g.plain[plain], j)
	}
	return g
}

// geneSuffix matches the version of an Ensembl id, and the weight that Enrichr puts after a gene.
var geneSuffix = regexp.MustCompile(`^(?:(ens[a-z]*\d{11})\.\d+|(.+),\d\.\d+)$`)

func plainGene(name string) string {
	if name = data.FoldName(name); strings.Contains(name, ".") {
		return geneSuffix.ReplaceAllString(name, "$1$2")
	}
	return name
}

// find prefers the exact name, since case alone tells some genes apart, as in the fly.
func (g *geneIndex) find(member string) []int {
	features, known := g.found[member]
	if known {
		return features
	}
	if features = g.exact[member]; features == nil {
		if features = g.plain[plainGene(member)]; features == nil {
			g.lacking = append(g.lacking, member)
		} else {
			g.loose = append(g.loose, member)
		}
	}
	g.found[member] = features
	return features
}

// checkDescriptions refuses a file that lacks them, where each set would lose its first member.
func (g *geneIndex) checkDescriptions(sets []gmt.Set) error {
	var genes []gmt.Set
	for _, set := range sets {
		if set.Description != set.Name && g.plain[plainGene(set.Description)] != nil {
			genes = append(genes, set)
		}
	}
	if 2*len(genes) <= len(sets) {
		return nil
	}
	return fmt.Errorf("line %d: the second cell is the set's description, but here, as in most lines, it is the feature %s; put a description, such as na, after each name",
		genes[0].Line, data.Quote(genes[0].Description))
}
