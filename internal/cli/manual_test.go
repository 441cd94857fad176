package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"example.org/sigspace/internal/oracle"
)

var (
	fencedCode = regexp.MustCompile("(?ms)^```.*?^```")
	linkTarget = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	// GitHub drops these characters from a heading to make its anchor.
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
	// A command starts a line or a span of code, and ends with it, or at a comment or the shell's next operator.
	commandLine = regexp.MustCompile("(?m)(?:^|`)(?:sigspace|go run \\./cmd/sigspace) ([^`\n#;&]*)")
	// The flag of another program, as in --sbatch=--mem=8G, follows an equals sign.
	longFlag = regexp.MustCompile("(?:^|[\\s\\[(`])--([a-z][a-z0-9-]*)")
)

const projectRoot = "../.."

// manual returns the text of each page, by its path.
func manual() map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"README.md", "CHANGELOG.md", "docs/*.md"} {
		for _, path := range oracle.Must(filepath.Glob(filepath.Join(projectRoot, pattern))) {
			pages[path] = string(oracle.Must(os.ReadFile(path)))
		}
	}
	return pages
}

// captures returns the first group of every match.
func captures(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func prose(page string) string { return fencedCode.ReplaceAllString(page, "") }

func hasAnchor(page, anchor string) bool {
	return slices.ContainsFunc(captures(heading, prose(page)), func(title string) bool {
		return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title), ""), " ", "-") == anchor
	})
}

func TestTheManualsLinksResolve(t *testing.T) {
	pages, checked := manual(), 0
	for path, page := range pages {
		for _, link := range captures(linkTarget, prose(page)) {
			if strings.Contains(link, "://") {
				continue
			}
			checked++
			file, anchor, _ := strings.Cut(link, "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", path, link, err)
			} else if anchor != "" && !hasAnchor(pages[target], anchor) {
				t.Errorf("%s links to %s, which is no heading", path, link)
			}
		}
	}
	if checked == 0 {
		t.Error("no link was found")
	}
}

func TestTheManualsCommandsHaveTheirFlags(t *testing.T) {
	root, checked := (&app{}).rootCommand(), 0
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	for path, page := range manual() {
		for _, line := range captures(commandLine, strings.ReplaceAll(page, "\\\n", " ")) {
			flags := captures(longFlag, line)
			if len(flags) == 0 { // it may be a sentence that starts with the program's name
				continue
			}
			checked++
			command, _, err := root.Find(strings.Fields(line))
			if err != nil {
				t.Errorf("%s has 'sigspace %s': %v", path, line, err)
				continue
			}
			command.InitDefaultHelpFlag()
			for _, name := range flags {
				if command.Flag(name) == nil {
					t.Errorf("%s has 'sigspace %s', but %s has no --%s", path, line, command.Name(), name)
				}
			}
		}
	}
	if checked == 0 {
		t.Error("no command was found")
	}
}

func TestTheManualMentionsEveryFlag(t *testing.T) {
	var mentioned []string
	for path, page := range manual() {
		if filepath.Base(path) != "CHANGELOG.md" { // which announces a flag, but does not explain it
			mentioned = append(mentioned, captures(longFlag, page)...)
		}
	}
	root := (&app{}).rootCommand()
	for _, command := range append(root.Commands(), root) {
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if !slices.Contains(mentioned, flag.Name) {
				t.Errorf("no page mentions --%s of %s", flag.Name, command.Name())
			}
		})
	}
}
