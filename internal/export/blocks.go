package export

import (
	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/onnx"
	"example.org/sigspace/internal/prep"
)

// prepareBlocks is prepareAll for blocks, which come side by side and are weighed.
func (b *builder) prepareBlocks(x onnx.Value, chain prep.Chain, space *data.Space, fitted *prep.Fitted) (prepared, unfilled onnx.Value, err error) {
	var parts, unfilledParts []onnx.Value
	usable := b.usable
	for k, span := range space.Spans() {
		block := space.Blocks[k]
		b.usable = usable[span.Lo:span.Hi]
		if prepared, unfilled, err = b.prepareAll(b.columns(x, span.Lo, span.Hi), chain.Block(block.Name), block.Space, fitted.Blocks[k].Prep); err != nil {
			return "", "", data.InBlock(block.Name, err)
		}
		parts, unfilledParts = append(parts, b.Op("Mul", prepared, b.scalar(fitted.Blocks[k].Factor))), append(unfilledParts, unfilled)
	}
	return b.OpWith("Concat", alongRows, parts...), b.OpWith("Concat", alongRows, unfilledParts...), nil
}

// blockNames says which columns of the input each block has.
func blockNames(space *data.Space) (blocks []map[string]any) {
	for _, block := range space.Blocks {
		blocks = append(blocks, map[string]any{"name": block.Name, "width": block.Space.Features, "features": block.Space.Names, "grid": block.Space.Grid})
	}
	return blocks
}
