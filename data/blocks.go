package data

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// NamedSpace is one of several blocks of features, such as a study's mRNA or its scans.
type NamedSpace struct {
	Name  string `json:"name"`
	Space *Space `json:"space"`
}

var blockName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$`)

// CheckBlockNames reports names that could not be part of a file's name, or that repeat.
func CheckBlockNames(names []string) error {
	if len(names) == 0 {
		return errors.New("there are no blocks; give at least one")
	}
	for b, name := range names {
		if !blockName.MatchString(name) {
			return fmt.Errorf("block %s: its name goes into the names of files; use up to 40 letters, digits, _ and -, and start with a letter or a digit", Quote(name))
		}
		if slices.ContainsFunc(names[:b], func(earlier string) bool { return strings.EqualFold(earlier, name) }) {
			return fmt.Errorf("block %s: another has that name; give each its own", Quote(name))
		}
	}
	return nil
}

// BlockNames lists the space's blocks. It is nil if it has none.
func (s *Space) BlockNames() (names []string) {
	for _, block := range s.Blocks {
		names = append(names, block.Name)
	}
	return names
}

// Spans returns the features of each block. A space without blocks has one span.
func (s *Space) Spans() (spans []Span) {
	if s.Blocks == nil {
		return []Span{{0, s.Features}}
	}
	first := 0
	for _, block := range s.Blocks {
		spans = append(spans, Span{first, first + block.Space.Features})
		first += block.Space.Features
	}
	return spans
}

// Locate returns the block of a feature, and its number there. Without blocks that is s itself, with no name.
func (s *Space) Locate(feature int) (NamedSpace, int) {
	for _, block := range s.Blocks {
		if feature < block.Space.Features {
			return block, feature
		}
		feature -= block.Space.Features
	}
	return NamedSpace{Space: s}, feature
}

// InBlock puts the name of a block before an error, which may be nil.
func InBlock(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("block %s: %w", name, err)
}

// Split returns a view of each block of a set that has some. Their Origins, if any, are their own.
func (s *Set) Split() []*Set {
	blocks, origins := make([]*Set, len(s.Space.Blocks)), SplitOrigins(s.Origins)
	for b, span := range s.Space.Spans() {
		blocks[b] = &Set{Source: Part(s.Source, span), Space: s.Space.Blocks[b].Space, IDs: s.IDs, Sheet: s.Sheet, Kept: s.Kept, Reading: s.Reading}
		blocks[b].Reading.Blocks = []BlockReading{s.Reading.Block(b)}
		if len(origins) == len(blocks) {
			blocks[b].Origins = origins[b]
		}
	}
	return blocks
}

// Join is the reverse of Split, for sets of the same samples in the same order. The first describes
// the samples. Closing the result closes none of them.
func Join(names []string, blocks []*Set) *Set {
	first := blocks[0]
	all := &Set{Space: &Space{Kind: Blocks}, IDs: first.IDs, Sheet: first.Sheet, Kept: first.Kept, Reading: first.Reading}
	all.Reading.Blocks = nil
	sources, origins := make([]Source, len(blocks)), make([][]Origin, len(blocks))
	for b, block := range blocks {
		sources[b], origins[b], all.Reading.Blocks = block.Source, block.Origins, append(all.Reading.Blocks, block.Reading.Block(0))
		all.Space.Blocks, all.Space.Features = append(all.Space.Blocks, NamedSpace{names[b], block.Space}), all.Space.Features+block.Space.Features
		for _, note := range block.Notes {
			all.Notes = append(all.Notes, "block "+names[b]+": "+note)
		}
		for _, warning := range block.Warnings {
			all.Warnings = append(all.Warnings, "Block "+names[b]+": "+warning)
		}
		for _, note := range block.Omissions {
			all.Omissions = append(all.Omissions, "block "+names[b]+": "+note)
		}
	}
	all.Source, all.Origins = Beside(sources...), JoinOrigins(origins)
	return all
}

// SplitOrigins returns a copy of the origins in each block, or in the one that a set without blocks is.
func SplitOrigins(origins []Origin) (blocks [][]Origin) {
	for _, origin := range origins {
		for b, at := 0, &origin; at != nil; b, at = b+1, at.Next {
			if b == len(blocks) {
				blocks = append(blocks, nil)
			}
			own := *at
			own.Next = nil
			blocks[b] = append(blocks[b], own)
		}
	}
	return blocks
}

// JoinOrigins is the reverse of SplitOrigins. It returns nil unless every block has all origins.
func JoinOrigins(blocks [][]Origin) (origins []Origin) {
	for _, block := range slices.Backward(blocks) {
		if len(block) != len(blocks[0]) {
			return nil
		}
		later := origins
		origins = slices.Clone(block)
		for i := range later {
			origins[i].Next = &later[i]
		}
	}
	return origins
}

// BlockInput names the files of one block, and says how to read them. Its fields are
// those of a whole input, whose own Mask, Layout, Edges and Nodes apply to the blocks that they suit.
type BlockInput struct {
	Name          string
	Data          []string
	Pattern, Mask string
	Layout        Layout
	Edges         bool
	Nodes         string
	Resample      bool
	Reference     string // the image that the block's step reference names
}
