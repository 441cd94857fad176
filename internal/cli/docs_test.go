package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/internal/oracle"
)

// The parts of a walk-through.
var (
	linkedFolder  = regexp.MustCompile(`\]\(\.\./(testdata/[\w-]+)\)`)
	commandBlock  = regexp.MustCompile("(?s)```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?")
	codeOrLink    = regexp.MustCompile("`[^`]*`|\\]\\([^)]*\\)")
	quotedNumber  = regexp.MustCompile(`-?\d+(,\d{3}\b)*(\.\d+)?`)
	quotedHeading = regexp.MustCompile(`\*([A-Z][^*]*)\*`)
)

// Each page's commands run in a copy of the folder that it links to, and must print the text
// block that follows them. The prose may quote only numbers from those blocks and, in italics
// with a capital, headings from the reports.
func TestTheWalkThroughsRunAsWritten(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell")
	}
	for _, topic := range []string{"scans", "spectra", "expression"} {
		t.Run(topic, func(t *testing.T) {
			page, dir := string(oracle.Must(os.ReadFile("../../docs/walk-"+topic+".md"))), t.TempDir()
			if err := os.CopyFS(dir, os.DirFS("../../"+linkedFolder.FindStringSubmatch(page)[1])); err != nil {
				t.Fatal(err)
			}
			var numbers []string
			for _, block := range commandBlock.FindAllStringSubmatch(page, -1) {
				expectOutput(t, dir, block[1], block[2])
				numbers = append(numbers, quotedNumber.FindAllString(block[0], -1)...)
			}
			prose := commandBlock.ReplaceAllString(page, "")
			if strings.Contains(prose, "```") {
				t.Error("a block is neither commands nor their output, so nothing checks it")
			}
			prose = oneLine(codeOrLink.ReplaceAllString(prose, ""))
			for _, number := range quotedNumber.FindAllString(prose, -1) {
				if !slices.Contains(numbers, number) {
					t.Errorf("the prose has %s, which no command or output has", number)
				}
			}
			reports := readAll(dir, "*.html", "*/report.html")
			for _, heading := range quotedHeading.FindAllStringSubmatch(prose, -1) {
				if !strings.Contains(reports, heading[1]) {
					t.Errorf("no report has %q", heading[1])
				}
			}
		})
	}
}

// expectOutput runs the commands, and looks for the wanted lines in order. Other lines may come
// between them, spacing may differ, and … stands for the digits or words that a page leaves out.
func expectOutput(t *testing.T, dir, commands, want string) {
	t.Helper()
	shell := exec.CommandContext(t.Context(), "sh", "-ec", commands)
	shell.Dir = dir
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%s%v: %s", commands, err, output)
	}
	rest := strings.Split(string(output), "\n")
	for line := range strings.Lines(want) {
		pattern := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(oneLine(line)), "…", ".*") + "$")
		at := slices.IndexFunc(rest, func(got string) bool { return pattern.MatchString(oneLine(got)) })
		if at < 0 {
			t.Errorf("%sshould print\n%sbut prints\n%s", commands, line, output)
			return
		}
		rest = rest[at+1:]
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// readAll joins the files in dir that match the patterns.
func readAll(dir string, patterns ...string) string {
	var text []byte
	for _, pattern := range patterns {
		for _, path := range oracle.Must(filepath.Glob(filepath.Join(dir, pattern))) {
			text = append(text, oracle.Must(os.ReadFile(path))...)
		}
	}
	return string(text)
}

func TestThePageOnThePapersNamesTestsThatExist(t *testing.T) {
	page, source := string(oracle.Must(os.ReadFile("../../docs/papers.md"))), readAll("..", "*/*_test.go", "*/*/*_test.go")
	for _, name := range regexp.MustCompile(`Test[A-Z]\w+`).FindAllString(page, -1) {
		if !strings.Contains(source, "func "+name+"(") {
			t.Errorf("there is no %s", name)
		}
	}
}
