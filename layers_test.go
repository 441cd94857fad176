package sigspace_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the packages from the bottom up; a folder stands for those below it too.
var layers = [][]string{
	{"internal/numeric/kernel", "internal/parallel", "internal/progress", "internal/words", "internal/version"},
	{"internal/numeric/linalg", "internal/numeric/minimize", "internal/memory", "data", "internal/folds"},
	{"internal/format", "internal/figure", "internal/geometry"},
	{"internal/targets", "internal/gram", "internal/prep", "internal/simulate", "internal/oracle"},
	{"internal/learn", "internal/shuffle", "internal/novelty", "internal/input"},
	{"internal/validate", "internal/explain", "internal/predictor", "internal/design", "internal/provenance", "internal/store", "internal/cluster"},
	{"internal/request", "internal/modelfile", "internal/predict", "internal/export"},
	{"."},
	{"internal/cli", "cmd", "bench"},
}

func layerOf(dir string) int {
	return slices.IndexFunc(layers, func(layer []string) bool {
		return slices.ContainsFunc(layer, func(name string) bool { return dir == name || strings.HasPrefix(dir, name+"/") })
	})
}

func TestImportsPointDown(t *testing.T) {
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		dir := path.Dir(name)
		if layerOf(dir) < 0 {
			t.Errorf("%s is in no layer", dir)
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			own, ours := strings.CutPrefix(imported, "example.org/sigspace")
			if ours && layerOf(path.Join(".", own)) > layerOf(dir) || imported == "unsafe" && dir != "internal/numeric/kernel" {
				t.Errorf("%s may not import %s", name, imported)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
