package input

import (
	"context"
	"errors"
	"fmt"
	"os"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
)

const giveEdges = "if each sample is such a matrix, as a connectome is, give --edges"

// unlessEdges keeps open from taking the rows of symmetric matrices for samples without a word. They may be samples,
// so they are never refused. One matrix alone may well be the similarities of samples, and gets only a note.
func unlessEdges(open opener) opener {
	return func(ctx context.Context, spec Spec, sheet *data.Sheet) (*data.Set, error) {
		set, err := open(ctx, spec, sheet)
		alone := len(spec.Data) == 1
		if spec.Like != nil || spec.Layout.SamplesIn+spec.Layout.Values != "" || err == nil && !mayBeSquares(set, alone) {
			return set, err
		}
		name := firstFile(spec, sheet)
		found := describeMatrices(ctx, name)
		if found == "" {
			return set, err
		} else if err != nil {
			return nil, fmt.Errorf("%s holds %s; %s\nRead as rows of samples: %w", name, found, giveEdges, err)
		}
		if noteOmission(set, fmt.Sprintf("%s is %s, and its rows are taken for samples; %s", name, found, giveEdges)); !alone {
			set.Warnings = append(set.Warnings, "The rows of symmetric matrices were taken for samples. Give --edges if each matrix is a sample, and else --samples-in rows.")
		}
		return set, err
	}
}

// mayBeSquares spares most sets a second look at their first file. A matrix's names may have been taken for values, or the reverse.
func mayBeSquares(set *data.Set, alone bool) bool {
	const names = 2
	samples, features := len(set.IDs), set.Space.Features
	return features <= data.MaxNodes+names && (!alone || samples >= features-names && samples <= features+names)
}

// firstFile names a file of the samples, or is empty if none is found.
func firstFile(spec Spec, sheet *data.Sheet) string {
	if len(spec.Data) > 0 {
		return spec.Data[0]
	}
	rows, err := selectRows(sheet, spec.Where)
	if err != nil {
		return ""
	}
	if spec.Pattern == "" {
		return besideSheet(sheet, fileIn(sheet, rows[0]))
	}
	files, _ := filesByPattern(spec.Pattern, sheet, rows[:1])
	return append(files, "")[0]
}

// describeMatrices says what a file is if --edges would read it, and is otherwise empty.
func describeMatrices(ctx context.Context, name string) string {
	const leastNodes = 3 // fewer are symmetric by chance
	files, err := findMatrices(ctx, []string{name}, func(string) int { return 0 })
	if err != nil {
		return ""
	}
	stack, read := files[name].stack, withText
	if stack != nil {
		read = withFirstMatrix
	}
	found := ""
	_ = read(ctx, files[name], func(cells []float64, size int) {
		m := wholeMatrix(cells, size)
		if empty := m.isBlank(true) && m.isBlank(false); size >= leastNodes && !empty && isSymmetric(cells, size) {
			found = fmt.Sprintf("a symmetric matrix of %d × %[1]d", size)
		}
	})
	if found != "" && stack != nil && stack.count > 1 {
		return fmt.Sprintf("a stack of %d symmetric matrices of %d × %[2]d", stack.count, stack.size)
	}
	return found
}

func withFirstMatrix(ctx context.Context, file *matrixFile, use func(cells []float64, size int)) error {
	return withMatrices(ctx, file.stack, []int{0}, func(matrices data.Rows[float64]) error {
		use(matrices[0], file.stack.size)
		return nil
	})
}

// withText reads a matrix of text, unless it is too large to be worth a second look, or a pipe, which that would use up.
func withText(ctx context.Context, file *matrixFile, use func(cells []float64, size int)) error {
	const largest = 64 << 20
	path, _ := table.SplitPart(file.name)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return err
	}
	square, err := file.open(ctx, data.Layout{})
	if err != nil {
		return err
	}
	cells := make([]float64, square.Size*square.Size)
	if _, _, err = nodeNames(square); err == nil {
		err = square.Read(cells)
	}
	if err == nil {
		use(cells, square.Size)
	}
	return errors.Join(err, square.Close())
}
