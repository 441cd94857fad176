package cli

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const helpWidth = 100

// flagGroups orders the flags in a command's help, by their purpose.
var flagGroups = []struct{ title, names string }{
	{"Which samples and features", "samples id files where mask resample block edges nodes"},
	{"The target and the study's design", "target task group keep-groups folds confound train test"},
	{"The analysis", "prep model method ssm reference radius dimension components decay effective-parameters hidden l1-ratio max-features standardise"},
	{"Tests and scores", "permutations map-p repeats by score"},
	{"Brain regions and gene sets", "atlas atlas-names"},
	{"The saved model", "no-alarm training-data"},
	{"Output", "out report json dump colour mesh embed"},
	{"A table's layout, if it is not recognised", "samples-in header names values exclude missing"},
	{"On a cluster", "slurm sbatch shards work plan"},
}

// fewFlags is the most flags that are easier to read without groups.
const fewFlags = 3

// addCommands lists commands under one title in the root's help.
func addCommands(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		command.Flags().VisitAll(func(flag *pflag.Flag) { offerChoices(command, flag) })
		root.AddCommand(command)
	}
}

var choices = regexp.MustCompile(`\w+(\|\w+)+`)

// offerChoices has the shell complete a flag whose help lists its values, as in exact|sanger.
func offerChoices(command *cobra.Command, flag *pflag.Flag) {
	if values := choices.FindString(flag.Usage); values != strings.ToUpper(values) {
		// It fails only for a flag that is unknown, or has choices already.
		_ = command.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(strings.Split(values, "|"), cobra.ShellCompDirectiveNoFileComp))
	}
}

// usage prints what follows a command's description in its help.
func usage(command *cobra.Command) error {
	out := command.OutOrStderr()
	if command.HasSubCommands() {
		fmt.Fprintf(out, "Usage:\n  %s COMMAND [flags]\n", command.CommandPath())
		printCommands(out, command)
	} else {
		fmt.Fprintf(out, "Usage:\n  %s\n", command.UseLine())
	}
	if command.HasExample() {
		fmt.Fprintf(out, "\nExamples:\n%s\n", command.Example)
	}
	printOwnFlags(out, command)
	printFlags(out, "For every command", command.Root().PersistentFlags())
	if command.HasSubCommands() {
		fmt.Fprintf(out, "\nRun '%s COMMAND --help' for a command's flags.\n", command.CommandPath())
	}
	return nil
}

func printCommands(out io.Writer, parent *cobra.Command) {
	groups := parent.Groups()
	if len(groups) == 0 {
		groups = []*cobra.Group{{Title: "Commands"}}
	}
	for _, group := range groups {
		fmt.Fprintf(out, "\n%s:\n", group.Title)
		for _, command := range parent.Commands() {
			if command.GroupID == group.ID && command.IsAvailableCommand() {
				fmt.Fprintf(out, "  %-*s  %s\n", command.NamePadding(), command.Name(), command.Short)
			}
		}
	}
}

func printOwnFlags(out io.Writer, command *cobra.Command) {
	left := map[string]*pflag.Flag{}
	command.LocalNonPersistentFlags().VisitAll(func(flag *pflag.Flag) { left[flag.Name] = flag })
	delete(left, "help")
	if len(left) > fewFlags {
		for _, group := range flagGroups {
			flags := &pflag.FlagSet{}
			for name := range strings.FieldsSeq(group.names) {
				if flag, ok := left[name]; ok {
					flags.AddFlag(flag)
					delete(left, name)
				}
			}
			printFlags(out, group.title, flags)
		}
	}
	rest := &pflag.FlagSet{SortFlags: true}
	for _, flag := range left {
		rest.AddFlag(flag)
	}
	printFlags(out, "Flags", rest)
}

func printFlags(out io.Writer, title string, flags *pflag.FlagSet) {
	if flags.HasAvailableFlags() {
		fmt.Fprintf(out, "\n%s:\n%s", title, flags.FlagUsagesWrapped(helpWidth))
	}
}
