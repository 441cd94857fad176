package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"example.org/sigspace"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/store"
	"example.org/sigspace/internal/words"
)

type inspectCall struct {
	input  inputFlags
	prep   string
	asJSON bool
	dump   string
}

func (a *app) inspectCommand() *cobra.Command {
	var call inspectCall
	command := &cobra.Command{
		Use:     "inspect [DATA...]",
		Short:   "Say what sigspace understands from the files",
		Long:    "Say what sigspace understands from the files, without learning anything.\n\n" + inputHelp,
		Example: "  sigspace inspect expression.csv --samples patients.csv",
		PreRunE: func(_ *cobra.Command, args []string) error {
			_, err := prep.Parse(call.prep)
			return cmp.Or(call.input.take(args), err)
		},
		RunE: a.job(func(ctx context.Context, _ []string) error { return a.inspect(ctx, &call) }),
	}
	flags := command.Flags()
	call.input.register(flags)
	registerPrep(flags, &call.prep)
	flags.BoolVar(&call.asJSON, "json", false, "print JSON")
	flags.StringVar(&call.dump, "dump", "", "write the samples × features values to `X.npy`")
	return command
}

func (a *app) inspect(ctx context.Context, call *inspectCall) error {
	if call.dump != "" {
		if err := store.CheckFile(call.dump, a.force, call.input.Files()...); err != nil {
			return err
		}
	}
	raw, err := sigspace.Open(ctx, sigspace.Study{Prep: call.prep}.Claim(call.input.Input))
	if err != nil {
		return err
	}
	defer raw.Close()
	set, err := sigspace.Prepare(ctx, raw, call.prep)
	if err != nil {
		return err
	}
	inspection, err := sigspace.Inspect(ctx, set)
	if err != nil {
		return err
	}
	if call.dump != "" {
		if err := sigspace.Dump(ctx, set, call.dump, a.force); err != nil {
			return err
		}
	}
	if call.asJSON {
		return json.NewEncoder(a.results()).Encode(inspection)
	}
	return inspectionLines(inspection).print(a.results())
}

func inspectionLines(in *sigspace.Inspection) lines {
	var l lines
	l.add("Read", "%s, %s", words.Count(in.Samples, "sample"), words.Count(in.Features, "feature"))
	for _, note := range in.Notes {
		l.add("", "%s", note)
	}
	heading := "Table"
	for line := range strings.Lines(in.Corner) {
		l.add(heading, "%s", strings.TrimRight(line[2:], " \n"))
		heading = ""
	}
	l.add("Samples", "%s", words.Some(in.IDs))
	if in.FeatureNames != nil {
		l.add("Features", "%s", words.Some(in.FeatureNames))
	}
	for _, block := range in.Blocks {
		l.add("Block", "%s: %s of kind %s", block.Name, words.Count(block.Space.Features, "feature"), block.Space.Kind)
	}
	if in.Columns != nil {
		l.add("Columns", "%s", words.Some(in.Columns))
	}
	if in.Min != nil {
		l.add("Values", "from %.6g to %.6g", *in.Min, *in.Max)
	}
	if in.NotFinite > 0 {
		l.add("Not finite", "%s in at least one sample; a fit fills the gaps", words.Count(in.NotFinite, "feature"))
		if in.OftenMissing > 0 {
			l.add("", "%s in more than a quarter of the samples, which it leaves out unless --prep has impute=min", words.Count(in.OftenMissing, "feature"))
		}
		l.add("", "most in %s", words.Largest(in.IDs, in.Gaps))
	}
	return l
}
