package gmt

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func read(t *testing.T, text string) ([]Set, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "sets.gmt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(t.Context(), path)
}

func TestReadAsSaved(t *testing.T) {
	want := []Set{{"cell cycle", "", []string{"CDK1", "TP53"}, 1}, {"b", "na", []string{"X"}, 2}}
	for _, text := range []string{
		"cell cycle\t\tCDK1\tTP53\nb\tna\tX",
		"\ufeff\"cell cycle\"\t\t CDK1 \t\tTP53\r\nb\tna\tX\t\t\r\n\t\t\r\n# the end\r\n",
	} {
		if got, err := read(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "no set has a member",
		"a,na,X,Y\nb,na,Z\n":                     "separated by tabs",
		"a\tna\tX\nb na Y Z\n":                   "line 2",
		"a\tna\tX\n\tna\tY\n":                    "line 2: the set has no name",
		strings.Repeat("a\t\tX\n", maxSets+1):    "past the limit",
		"a" + strings.Repeat("\t", maxMembers+1): "past the limit",
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "sets.gmt") {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a\tna\tX\tY\n\"b\"\t\t\"Z\n# c\nd")
	f.Fuzz(func(t *testing.T, text string) {
		sets, _ := parse(strings.Split(text, "\n"))
		for _, set := range sets {
			if set.Name == "" || slices.Contains(set.Members, "") {
				t.Errorf("got %v", set)
			}
		}
	})
}
