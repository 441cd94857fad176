package cli_test

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"example.org/sigspace/internal/cli"
)

func helpOf(t *testing.T, command ...string) string {
	var help strings.Builder
	if code := cli.Run(append(command, "--help"), &help, io.Discard); code != 0 {
		t.Fatalf("the help of %v exits with %d", command, code)
	}
	return help.String()
}

func TestHelpGroupsEveryFlagByItsPurpose(t *testing.T) {
	commands := regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`).FindAllStringSubmatch(helpOf(t), -1)
	if len(commands) < 14 {
		t.Fatalf("the commands are %v", commands)
	}
	for _, command := range commands {
		help := helpOf(t, command[1])
		if strings.Contains(help, "--samples SHEET") && strings.Contains(help, "\nFlags:") {
			t.Errorf("a flag of %s is in none of flagGroups:\n%s", command[1], help)
		}
	}
	if design := regexp.MustCompile(`study's design:\n( .*\n)+`).FindString(helpOf(t, "fit")); !strings.Contains(design, "--group") || strings.Contains(design, "--model") {
		t.Errorf("the flags of the design are\n%s", design)
	}
}
