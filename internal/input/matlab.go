package input

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/mat"
)

// matlabName fits file.mat and file.mat:name. A name starts with a letter, unlike the row in file.mat:3.
var matlabName = regexp.MustCompile(`^(?is)(.*\.mat)(?::([a-z][\w.]*))?$`)

// splitVariable takes file.mat:name apart. Any other name comes back whole.
func splitVariable(name string) (path, variable string, isMatlab bool) {
	if strings.Contains(strings.ToLower(name), ".mat") {
		if parts := matlabName.FindStringSubmatch(name); parts != nil {
			return parts[1], parts[2], true
		}
	}
	return name, "", false
}

func withoutVariable(name string) string {
	path, _, _ := splitVariable(name)
	return path
}

// withVariables returns origins whose files are named as a user would, with their variables.
func withVariables(origins []data.Origin) []data.Origin {
	named := slices.Clone(origins)
	for i, origin := range origins {
		if origin.Part != "" {
			named[i].File += ":" + origin.Part
		}
	}
	return named
}

// wantedShape is what the sheet and the model ask of a matrix; 0 asks nothing.
type wantedShape struct{ samples, features int }

func (w wantedShape) fits(rows, cols int) bool {
	if cols == w.samples && rows != w.samples {
		rows, cols = cols, rows
	}
	return (w.samples == 0 || rows == w.samples) && (w.features == 0 || cols == w.features)
}

// chooseVariable finds the named matrix, or that struct's data, or with no name the only matrix that fits.
func chooseVariable(variables []*mat.Variable, name string, want wantedShape) (*mat.Variable, error) {
	if name == "" {
		return onlyMatrix(variables, want)
	}
	v, err := namedVariable(variables, name)
	if err == nil && v.Unfit != "" {
		return nil, errUnfit(v)
	}
	return v, err
}

func errUnfit(v *mat.Variable) error { return fmt.Errorf("%s is %s", data.Quote(v.Name), v.Unfit) }

func namedVariable(variables []*mat.Variable, name string) (*mat.Variable, error) {
	for _, candidate := range []string{name + ".data", name} {
		if at := slices.IndexFunc(variables, func(v *mat.Variable) bool { return v.Name == candidate }); at >= 0 {
			return variables[at], nil
		}
	}
	return nil, fmt.Errorf("there is no variable %s; name one of %s", data.Quote(name), listVariables(variables))
}

func onlyMatrix(variables []*mat.Variable, want wantedShape) (*mat.Variable, error) {
	if len(variables) == 0 {
		return nil, errors.New("the file holds no variables; save it again")
	}
	numeric := filterVariables(variables, func(v *mat.Variable) bool { return v.Unfit == "" })
	if len(numeric) == 0 {
		return nil, fmt.Errorf("there is no numeric matrix: %w", errUnfit(variables[0]))
	}
	// A vector is more likely a target or an axis, and may not stand in for data that cannot be read.
	wide := filterVariables(numeric, func(v *mat.Variable) bool {
		return v.Rows > 1 && v.Cols > 1 || len(variables) == 1 || want.features > 0 && want.fits(v.Rows, v.Cols)
	})
	if len(wide) > 1 {
		wide = filterVariables(wide, func(v *mat.Variable) bool { return want.fits(v.Rows, v.Cols) })
	}
	if len(wide) != 1 {
		return nil, fmt.Errorf("it is not clear which variable holds the samples; write FILE.mat:NAME with one of %s", listVariables(variables))
	}
	return wide[0], nil
}

func filterVariables(variables []*mat.Variable, keep func(*mat.Variable) bool) []*mat.Variable {
	return slices.DeleteFunc(slices.Clone(variables), func(v *mat.Variable) bool { return !keep(v) })
}

// shapeText writes a shape as 2 × 3.
func shapeText(shape []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", " × ")
}

// listVariables names the matrices, largest first, and then the other variables.
func listVariables(variables []*mat.Variable) string {
	const most = 20
	variables = filterVariables(variables, func(v *mat.Variable) bool { return v.Unfit == "" || v.Shape != nil || !strings.Contains(v.Name, ".") })
	slices.SortStableFunc(variables, func(a, b *mat.Variable) int { return b.Rows*b.Cols - a.Rows*a.Cols })
	var names []string
	for _, v := range variables[:min(len(variables), most)] {
		shape := fmt.Sprintf("%d × %d", v.Rows, v.Cols)
		if v.Shape != nil {
			shape = shapeText(v.Shape)
		} else if v.Unfit != "" {
			shape, _, _ = strings.Cut(v.Unfit, ";")
		}
		names = append(names, fmt.Sprintf("%s (%s)", data.Quote(v.Name), shape))
	}
	if len(variables) > most {
		names = append(names, fmt.Sprintf("and %d more", len(variables)-most))
	}
	return strings.Join(names, ", ")
}
