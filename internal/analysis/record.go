package analysis

import (
	"cmp"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/request"
	"example.org/sigspace/internal/validate"
)

// Record says what was read as a raw set, and what a chain has made of it, which has the prepared space.
func Record(raw *data.Set, chain prep.Chain, prepared *data.Space) data.Record {
	reading, chosen := raw.Reading, keptOf(raw)
	record := data.Record{Selections: reading.Selections, Earlier: reading.Earlier, Simulated: reading.Simulated, Samples: len(chosen), Imputed: chain.Imputes()}
	origins, after := data.SplitOrigins(data.Pick(raw.Origins, chosen)), prepared.Spans()
	for b, span := range raw.Space.Spans() {
		block, _ := raw.Space.Locate(span.Lo)
		own := describeSpace(block.Space)
		own.Name, own.BlockReading, own.Prepared, own.Steps = block.Name, reading.Block(b), after[b].Len(), chain.Block(block.Name).Describe(block.Space)
		if b < len(origins) {
			own.Resampled = len(slices.DeleteFunc(origins[b], func(o data.Origin) bool { return !o.Resampled }))
		}
		record.Blocks = append(record.Blocks, own)
	}
	return record
}

func describeSpace(space *data.Space) data.BlockRecord {
	record := data.BlockRecord{Kind: space.Kind, Features: space.Features, Background: space.Background, Nodes: len(space.Nodes)}
	if space.Reference != nil { // whose voxels outside the mask are read only to divide by
		record.Features -= len(space.Reference.Outside)
	}
	if space.Kind == data.Image || space.Kind == data.Surface {
		record.Places = space.Places()
	}
	if grid := space.Grid; grid != nil && space.Kind != data.Surface {
		record.Shape = slices.Clone(grid.Shape[:])
	}
	if space.Kind == data.Image && space.Grid != nil {
		_, millimetres := nifti.Unit(space.Grid)
		for axis := range space.Grid.Shape {
			record.VoxelSize = append(record.VoxelSize, millimetres*space.Grid.Spacing(axis))
		}
	}
	return record
}

// describeMapTest returns nil unless the features were tested, and so have p-values.
func describeMapTest(r request.Request, d design.Design, p *data.Matrix) *data.MapTest {
	if p == nil {
		return nil
	}
	significant := make([]bool, p.Cols)
	for k := range p.Rows {
		for j, value := range p.Row(k) {
			significant[j] = significant[j] || value <= validate.Significance
		}
	}
	return &data.MapTest{Draws: mapDraws(r), Unit: d.Plan.Nesting.Unit(), Significant: data.Count(significant)}
}

func mapDraws(r request.Request) int { return cmp.Or(r.Shuffles(), request.DefaultPermutations) }
