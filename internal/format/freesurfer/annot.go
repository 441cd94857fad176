package freesurfer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/internal/raw"
)

// Annotation gives each vertex of a surface a label, which is -1 if it has none.
type Annotation struct {
	Labels []int
	Names  map[int]string
}

// ReadAnnotation reads a .annot file. Its labels are the numbers of the entries of its colour table.
func ReadAnnotation(file io.Reader) (*Annotation, error) {
	content, err := readAll(file)
	if err != nil {
		return nil, err
	}
	c := &cursor{rest: content}
	count := c.int()
	if err := checkVertices(count); err != nil {
		return nil, err
	}
	pairs := &cursor{rest: c.take(8 * count)}
	if c.cut {
		return nil, errCut
	}
	if c.int() == 0 {
		return nil, errors.New("it has no colour table, and so no regions; make it again with mris_label2annot --ctab")
	}
	a := &Annotation{Labels: slices.Repeat([]int{-1}, count), Names: map[int]string{}}
	labelOf, err := a.readColours(c)
	if err != nil {
		return nil, err
	}
	for range count {
		vertex, colour := pairs.int(), pairs.int()
		if vertex < 0 || vertex >= count {
			return nil, raw.Damaged("it lists vertex %d of %d", vertex, count)
		}
		if label, known := labelOf[colour]; known {
			a.Labels[vertex] = label
		}
	}
	return a, nil
}

// readColours notes the names, and returns the label of each colour, by which vertices refer to them.
func (a *Annotation) readColours(c *cursor) (map[int]int, error) {
	const numbered = -2 // the version of the table, where the first version has its length
	entries := c.int()
	version := min(entries, 0)
	if version != 0 && version != numbered {
		return nil, fmt.Errorf("its colour table is of version %d, which sigspace does not read; convert it to .label.gii with mris_convert --annot", -version)
	}
	if version == numbered {
		c.int() // the highest number
	}
	c.take(c.int()) // the file that the table came from
	if version == numbered {
		entries = c.int()
	}
	labelOf := map[int]int{}
	for i := 0; i < entries && !c.cut; i++ {
		label := i
		if version == numbered {
			label = c.int()
		}
		name, _, _ := bytes.Cut(c.take(c.int()), []byte{0})
		red, green, blue, _ := c.int(), c.int(), c.int(), c.int()
		colour := red | green<<8 | blue<<16
		if _, taken := labelOf[colour]; !taken && colour != 0 { // black marks a vertex without a label
			labelOf[colour], a.Names[label] = label, strings.ToValidUTF8(string(name), "?")
		}
	}
	if c.cut {
		return nil, errCut
	}
	return labelOf, nil
}

// ReadLabel returns the vertices that a .label file lists, such as lh.cortex.label.
func ReadLabel(file io.Reader) (vertices []int32, err error) {
	content, err := readAll(file)
	if err != nil {
		return nil, err
	}
	promised, number := -1, 0
	for line := range bytes.Lines(content) {
		line = bytes.TrimSpace(line)
		if number++; number == 1 || len(line) == 0 { // the first is a comment
			continue
		}
		if end := bytes.IndexAny(line, " \t"); end > 0 {
			line = line[:end]
		}
		switch value, err := strconv.Atoi(string(line)); {
		case err != nil || value < 0 || value >= data.MaxVertices:
			return nil, fmt.Errorf("line %d: %s is no number of a vertex; give the label of a surface, such as lh.cortex.label", number, data.Quote(string(line)))
		case promised < 0:
			promised = value
		default:
			if vertices = append(vertices, int32(value)); len(vertices) > promised {
				return nil, raw.Damaged("it lists more than the %d vertices that it promises", promised)
			}
		}
	}
	if len(vertices) != promised {
		return nil, errCut
	}
	return vertices, nil
}
