package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/table"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
)

// canHoldEdges reports whether files of a kind may be symmetric matrices, which their names do not show.
func canHoldEdges(kind data.Kind) bool { return kind == data.Table || kind == data.Array }

// kindWithEdges returns the kind of the samples, given that of their files.
func kindWithEdges(spec Spec, kind data.Kind, example string) (data.Kind, error) {
	switch l := spec.Layout; {
	case spec.Edges && !canHoldEdges(kind):
		return "", fmt.Errorf("%s: this is %s, and --edges is for matrices in text, .npy or .mat; leave it out", example, kindName(kind))
	case !canHoldEdges(kind) || !spec.Edges && (spec.Like == nil || spec.Like.Kind != data.Edges):
		if spec.Nodes != "" {
			return "", errors.New("--nodes names the rows of symmetric matrices; give --edges too, or leave it out")
		}
		return kind, nil
	case l.SamplesIn+l.Names+l.Values != "":
		return "", fmt.Errorf("%s: the shape of a symmetric matrix shows where its names and samples lie; leave out --samples-in, --names and --values", example)
	}
	return data.Edges, nil
}

// matrixFile is a file of text with one symmetric matrix, or an array of one or more.
type matrixFile struct {
	name   string       // as the user gave it, so with any variable or worksheet
	header int          // the line of the nodes' names, as in [table.Options]
	stack  *matrixStack // nil for text

	notes, doubts []string
}

type matrixFiles map[string]*matrixFile

func openEdges(ctx context.Context, spec Spec, sheet *data.Sheet) (*data.Set, error) {
	roster, err := newRoster(spec, sheet, kindOfNames(spec, sheet))
	if err != nil {
		return nil, err
	}
	layout := spec.Layout
	if spec.Like != nil {
		layout = layout.Or(spec.Like.Layout)
	}
	files, err := findMatrices(ctx, roster.files, func(string) int { return headerLine(layout.Header) })
	if err != nil {
		return nil, err
	}
	return roster.read(files.counts(), func(samples []sample) (*data.Set, error) {
		nodes, err := chooseNodes(ctx, spec, files[samples[0].file], layout)
		if err != nil {
			return nil, err
		}
		return files.read(ctx, samples, nodes, layout)
	})
}

func reopenEdges(ctx context.Context, origins []data.Origin, space *data.Space) (*data.Set, error) {
	origins = withVariables(origins)
	headers := map[string]int{}
	for _, origin := range origins {
		headers[origin.File] = origin.Header
	}
	files, err := findMatrices(ctx, filesOf(origins), func(name string) int { return headers[name] })
	if err != nil {
		return nil, err
	}
	samples, err := samplesAt(origins, files.counts())
	if err != nil {
		return nil, err
	}
	return files.read(ctx, samples, &nodeOrder{Space: space, owner: theModel, isModel: true}, space.Layout)
}

// kindOfNames tells arrays from text, by the name of a file or the pattern of all.
func kindOfNames(spec Spec, sheet *data.Sheet) data.Kind {
	_, kind := splitExtension(append(slices.Clip(spec.Data), spec.Pattern)[0])
	if len(spec.Data) == 0 && spec.Pattern == "" {
		kind, _, _ = kindInSheet(sheet) // which has been found to name files
	}
	return cmp.Or(kind, data.Table)
}

// findMatrices reads what the arrays among the files say of themselves.
func findMatrices(ctx context.Context, names []string, header func(name string) int) (matrixFiles, error) {
	files := matrixFiles{}
	for _, name := range names {
		files[name] = &matrixFile{name: name, header: header(name)}
	}
	return files, parallel.For(ctx, len(names), func(_, i int) (err error) {
		if _, kind := splitExtension(names[i]); kind == data.Array {
			files[names[i]].stack, err = findStack(ctx, names[i])
		}
		return inFile(withoutVariable(names[i]), err)
	})
}

func (files matrixFiles) counts() map[string]int {
	counts := map[string]int{}
	for name, file := range files {
		if counts[name] = 1; file.stack != nil {
			counts[name] = file.stack.count
		}
	}
	return counts
}

// read makes the set of the samples, as float32 if that loses nothing.
func (files matrixFiles) read(ctx context.Context, samples []sample, nodes *nodeOrder, layout data.Layout) (*data.Set, error) {
	set, load := newSet(samples, nodes.Space), loadEdges[float32]
	var names []string
	for i, s := range samples {
		file, origin := files[s.file], &set.Origins[i]
		if file.stack == nil {
			origin.File, origin.Part = table.SplitPart(origin.File)
			origin.Header = file.header
		} else {
			origin.File, origin.Part = withoutVariable(origin.File), file.stack.variable
		}
		if names = append(names, s.file); file.stack == nil || !file.stack.FitsFloat32() {
			load = loadEdges[float64]
		}
	}
	names = distinct(names)
	var err error
	if set.Source, err = load(ctx, files, names, samples, nodes, layout); err != nil {
		return nil, err
	}
	set.Notes = slices.Concat(nodes.describe(), firstNotes(names, func(name string) []string { return files[name].notes }))
	noteOmission(set, slices.Concat(nodes.doubts(), firstNotes(names, func(name string) []string { return files[name].doubts }))...)
	return set, nil
}

// loadEdges reads the named files on all cores.
func loadEdges[T data.Float](ctx context.Context, files matrixFiles, names []string, samples []sample, nodes *nodeOrder, layout data.Layout) (data.Source, error) {
	rows, err := memory.Rows[T](ctx, len(samples), nodes.Features)
	if err != nil {
		return nil, err
	}
	positions, advance := byFile(samples), progress.Start(ctx, stage, len(samples))
	cells := make([][]float64, parallel.Workers(len(names)))
	err = parallel.For(ctx, len(names), func(worker, i int) error {
		file, own := files[names[i]], positions[names[i]]
		if file.stack == nil {
			defer advance(1)
			return readTextEdges(ctx, file, nodes, layout, rows[own[0]], &cells[worker])
		}
		read := readStackEdges[float64, T]
		if file.stack.FitsFloat32() {
			read = readStackEdges[float32, T]
		}
		return read(ctx, file, nodes, data.Pick(samples, own), data.Pick(rows, own), advance)
	})
	return data.Rows[T](rows), err
}

// open finds the matrix in a file of text. The caller closes it.
func (f *matrixFile) open(ctx context.Context, layout data.Layout) (*table.Square, error) {
	path, part := table.SplitPart(f.name)
	square, err := table.Options{Header: f.header, Missing: layout.Missing}.OpenSquare(ctx, path, part)
	if err == nil && len(square.OtherParts) > 0 {
		return nil, errors.Join(fmt.Errorf("%s: several worksheets hold tables; name the one with the matrix, as in %s", path, data.Quote(path+":"+square.Part)), square.Close())
	}
	return square, namingFile(path, err)
}

// readTextEdges fills edges from a file of text. Room is for the matrix's cells, and grows as needed.
func readTextEdges[T data.Float](ctx context.Context, file *matrixFile, nodes *nodeOrder, layout data.Layout, edges []T, room *[]float64) (failed error) {
	square, err := file.open(ctx, layout)
	if err != nil {
		return err
	}
	defer closeTable(square.Table, &failed)
	names, rowOf, err := nodeNames(square)
	if err != nil {
		return err
	}
	kept, err := nodes.locate(file, names, square.Size)
	if err != nil {
		return err
	}
	size := square.Size
	*room = slices.Grow((*room)[:0], size*size)[:size*size]
	if err := square.Read(*room); err != nil {
		return err
	}
	m := symmetric[float64]{cells: *room, size: size, rows: kept, columns: kept}
	if rowOf != nil {
		m.rows = data.Pick(rowOf, kept)
	}
	note, err := toEdges(edges, m, nodes.Nodes)
	file.notes, file.doubts = slices.Concat(square.Notes, file.notes, note), slices.Concat(square.Omissions(), file.doubts)
	return inFile(file.name, err)
}
