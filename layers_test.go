package sigspace_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/request"
)

// layers lists the packages from the bottom up; a folder stands for those below it too.
var layers = [][]string{
	{"internal/numeric/kernel", "internal/parallel", "internal/progress", "internal/words", "internal/version"},
	{"internal/numeric/linalg", "internal/numeric/minimize", "internal/memory", "data", "internal/folds"},
	{"internal/format", "internal/figure", "internal/geometry"},
	{"internal/targets", "internal/gram", "internal/prep", "internal/simulate", "internal/oracle"},
	{"internal/learn", "internal/shuffle", "internal/novelty", "internal/input"},
	{"internal/validate", "internal/searchlight", "internal/explain", "internal/diagnose", "internal/predictor", "internal/design", "internal/provenance", "internal/store"},
	{"internal/request", "internal/modelfile", "internal/predict", "internal/export", "internal/compare"},
	{"internal/analysis", "internal/evaluate"},
	{"internal/report"},
	{"internal/cluster"},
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

func TestOnlyTheRootAndDataArePublic(t *testing.T) {
	for _, dir := range slices.Concat(layers...) {
		if !strings.HasPrefix(dir, "internal/") && !slices.Contains([]string{".", "data", "cmd", "bench"}, dir) {
			t.Errorf("%s is public", dir)
		}
	}
	// go doc shows the fields of no internal type, so no exported field may have one.
	seen := map[reflect.Type]bool{reflect.TypeFor[data.Matrix](): true}
	var visit func(reflect.Type)
	visit = func(of reflect.Type) {
		if seen[of] {
			return
		}
		if seen[of] = true; strings.Contains(of.PkgPath(), "/internal/") {
			t.Errorf("%v is internal", of)
		}
		switch of.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			visit(of.Elem())
		case reflect.Struct:
			for field := range of.Fields() {
				if field.IsExported() {
					visit(field.Type)
				}
			}
		}
	}
	for _, value := range []any{sigspace.Job{}, sigspace.Work{}, sigspace.Set{}, sigspace.SubspaceOptions{}, sigspace.PredictOptions{}, sigspace.Demonstration{}, sigspace.Inspection{}} {
		visit(reflect.TypeOf(value))
	}
}

func TestEveryModelHasAConstant(t *testing.T) {
	if named := []string{sigspace.Ridge, sigspace.Network, sigspace.Logistic, sigspace.PLS, sigspace.Kernel, sigspace.Sparse, sigspace.Auto}; !slices.Equal(named, request.Models()) {
		t.Errorf("the constants are %v, and the models %v", named, request.Models())
	}
}
