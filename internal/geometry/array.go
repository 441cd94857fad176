package geometry

import (
	"context"
	"io"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/npy"
)

// arraySpace is a table whose features have only positions.
type arraySpace struct{ tableSpace }

func (arraySpace) Name() string { return "a .npy or .mat array" }

func (s arraySpace) MapFiles() []MapFile { return []MapFile{mapFile(s.Space, ".npy", writeNPY)} }

func writeNPY(w io.Writer, maps data.Maps) error {
	return npy.Write(context.Background(), w, data.MatrixRows(maps.Values))
}
