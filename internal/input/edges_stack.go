package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/mat"
	"example.org/sigspace/internal/format/npy"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/words"
)

// matrixStack is an array of square matrices, turned to have one row for each.
type matrixStack struct {
	storedArray
	path, variable string
	count, size    int
	byColumn       bool // as in [symmetric]
	note           string
}

// findStack finds the matrices in a .npy file or a MATLAB variable.
func findStack(ctx context.Context, name string) (*matrixStack, error) {
	stored, err := describeArray(ctx, name, npy.ReadAnyHeader, chooseStack)
	if err != nil {
		return nil, err
	}
	s, format := &matrixStack{storedArray: stored, path: withoutVariable(name)}, ".npy"
	var shape []int
	switch stored := stored.(type) {
	case *npy.Header:
		shape, s.byColumn = stored.Shape, stored.ColumnMajor
	case *mat.Variable:
		shape, s.byColumn, s.variable, format = stored.Shape, true, stored.Name, "MATLAB variable "+data.Quote(stored.Name)
	}
	first, last := stackedAlong(shape)
	if !first && !last {
		return nil, fmt.Errorf("the array is %s, which is no square matrix, nor a stack of them along its first or last axis; save one such, or leave out --edges", shapeText(shape))
	}
	if s.size = shape[1]; s.size > data.MaxNodes {
		return nil, fmt.Errorf("the array is %s, past the limit of %d nodes; keep fewer", shapeText(shape), data.MaxNodes)
	}
	rows, cols := s.Dims()
	s.count = rows * cols / (s.size * s.size)
	if s.Reshape(s.count, s.size*s.size); first && last { // all three axes are equally long
		if first, err = s.seemsSymmetric(ctx); err != nil {
			return nil, err
		}
	}
	if !first {
		s.Reshape(s.size*s.size, s.count)
		s.Transpose()
	}
	if s.note = format + ", stored as " + s.Storage(); s.count > 1 {
		s.note += ", with the samples along the " + words.If(first, "first", "last") + " axis"
	}
	return s, nil
}

// stackedAlong reports the axes along which an array could hold square matrices. One such matrix counts as a stack.
func stackedAlong(shape []int) (first, last bool) {
	if len(shape) < 2 || len(shape) > 3 || shape[1] < 2 {
		return false, false
	}
	if len(shape) == 2 {
		return shape[0] == shape[1], false
	}
	return shape[1] == shape[2], shape[0] == shape[1]
}

// chooseStack finds the named variable, or else the only one that holds square matrices.
func chooseStack(variables []*mat.Variable, name string) (*mat.Variable, error) {
	if name != "" {
		v, err := namedVariable(variables, name)
		if err == nil && v.Shape == nil {
			return nil, errUnfit(v)
		}
		return v, err
	}
	square := filterVariables(variables, func(v *mat.Variable) bool {
		first, last := stackedAlong(v.Shape)
		return first || last
	})
	switch {
	case len(square) == 1:
		return square[0], nil
	case len(square) > 1:
		return nil, fmt.Errorf("several variables hold square matrices; write FILE.mat:NAME with one of %s", listVariables(square))
	case len(variables) == 1 && variables[0].Shape == nil:
		return nil, errUnfit(variables[0])
	}
	return nil, fmt.Errorf("no variable is a square matrix, or a stack of them; the file has %s", cmp.Or(listVariables(variables), "none"))
}

// withMatrices reads some of the stack's matrices, which last until use returns.
func withMatrices[S data.Float](ctx context.Context, s *matrixStack, indices []int, use func(data.Rows[S]) error) error {
	arena := new(memory.Arena)
	matrices, release, err := loadArray[S](memory.Into(ctx, arena), s.path, s.storedArray, indices)
	if err != nil {
		return errors.Join(inFile(s.path, err), arena.Close())
	}
	err = use(matrices)
	return cmp.Or(release(), err, arena.Close())
}

// seemsSymmetric tries a few of the matrices, and goes by most of them, so that a faulty one is later named as such.
func (s *matrixStack) seemsSymmetric(ctx context.Context) (most bool, err error) {
	err = withMatrices(ctx, s, data.SpreadOut(s.count, 3), func(matrices data.Rows[float64]) error {
		most = 2*countFunc(matrices, func(cells []float64) bool { return isSymmetric(cells, s.size) }) > len(matrices)
		return nil
	})
	return most, err
}

// isSymmetric reports whether a matrix could be read as edges.
func isSymmetric(cells []float64, size int) bool {
	_, err := toEdges(make([]float64, size*(size-1)/2), wholeMatrix(cells, size), make([]string, size))
	return err == nil
}

// readStackEdges fills the edges of a file's samples from values of type S.
func readStackEdges[S, T data.Float](ctx context.Context, file *matrixFile, nodes *nodeOrder, samples []sample, edges [][]T, advance func(int)) error {
	s := file.stack
	kept, err := nodes.locate(file, nil, s.size)
	if err != nil {
		return err
	}
	indices, notes := make([]int, len(samples)), make([][]string, len(samples))
	for i := range samples {
		indices[i] = samples[i].index
	}
	err = withMatrices(ctx, s, indices, func(matrices data.Rows[S]) error {
		return parallel.For(ctx, len(samples), func(_, i int) (err error) {
			defer advance(1)
			notes[i], err = toEdges(edges[i], symmetric[S]{matrices[i], s.size, s.byColumn, kept, kept}, nodes.Nodes)
			return inFile(sampleAt(file.name, indices[i], s.count).id, err)
		})
	})
	file.notes = slices.Concat([]string{s.note}, file.notes, distinct(slices.Concat(notes...)))
	return err
}
