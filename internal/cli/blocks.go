package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/words"
)

// blockFlags are those that one block may have for itself.
var blockFlags = []string{"mask", "samples-in", "header", "names", "values", "exclude", "missing", "edges", "nodes", "resample"}

// parseBlocks reads the values of --block: NAME=DATA, or NAME:FLAG=VALUE. A name may be repeated.
func parseBlocks(texts []string) (blocks []sigspace.BlockInput, err error) {
	var names []string
	inputs, flags := map[string]*inputFlags{}, map[string]*pflag.FlagSet{}
	for _, text := range texts {
		left, value, _ := strings.Cut(text, "=")
		name, flag, isFlag := strings.Cut(left, ":")
		if value == "" {
			return nil, fmt.Errorf("--block %s: write NAME=DATA, as in --block mrna=expression.csv", text)
		}
		if inputs[name] == nil {
			names, inputs[name], flags[name] = append(names, name), new(inputFlags), new(pflag.FlagSet)
			inputs[name].register(flags[name])
		}
		switch in := inputs[name]; {
		case isFlag && !slices.Contains(blockFlags, flag):
			err = fmt.Errorf("a block may have its own %s; steps go in --prep, as in %s:scale", strings.Join(blockFlags, ", "), name)
		case isFlag:
			err = flags[name].Set(flag, value)
		default:
			err = in.addData(value)
		}
		if err != nil {
			return nil, fmt.Errorf("--block %s: %w", text, err)
		}
	}
	for _, name := range names {
		in := inputs[name]
		blocks = append(blocks, sigspace.BlockInput{Name: name, Data: in.Data, Pattern: in.Pattern, Mask: in.Mask, Layout: in.Layout, Edges: in.Edges, Nodes: in.Nodes, Resample: in.Resample})
	}
	if names != nil {
		err = data.CheckBlockNames(names)
	}
	return blocks, err
}

// addData takes a file, a pattern with {COL}, or files with *, which a shell does not expand after NAME=.
func (in *inputFlags) addData(value string) error {
	_, absent := os.Stat(value)
	switch {
	case absent != nil && strings.Contains(value, "{"):
		if in.Pattern != "" {
			return fmt.Errorf("the block has the pattern %s already; give it one", in.Pattern)
		}
		in.Pattern = value
	case absent != nil && strings.Contains(value, "*"):
		files, _ := filepath.Glob(value) // a malformed one fits nothing
		if files == nil {
			return errors.New("no file fits; check the name and its folder")
		}
		in.Data = append(in.Data, files...)
	default:
		in.Data = append(in.Data, value)
	}
	return nil
}

// addBlocks gives each block's weight and, if they were compared, what it is worth for a target.
func (l *lines) addBlocks(blocks []data.BlockSummary, scored *sigspace.Scored, target int) {
	heading := "Blocks"
	for _, block := range blocks {
		worth := ""
		if scored != nil && scored.Rows() != nil {
			alone, _, added := block.Of(target).Format(scored)
			worth = fmt.Sprintf(", held-out %s %s alone, adds %s", scored.Rows()[0].Name, alone, added)
		}
		l.add(heading, "%s (%s): weight %.3f%s", block.Name, words.Count(block.Features, "feature"), block.Weight, worth)
		heading = ""
	}
}
