package cluster

import (
	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
)

// place is where a sample is stored.
type place struct {
	shard *shard
	row   int
}

// stack is the source whose samples lie in the shards of one step.
type stack[T data.Float] struct {
	places  []place
	columns []int32 // those that are features; nil if all are
}

func (t *task) stack(step string, columns []int32) data.Source {
	shards, samples := t.shards[step], 0
	for _, s := range shards {
		samples += s.Rows
	}
	places := make([]place, samples)
	for index, s := range shards {
		for row, i := range t.part(index) {
			places[i] = place{s, row}
		}
	}
	if shards[0].Single {
		return stack[float32]{places, columns}
	}
	return stack[float64]{places, columns}
}

func (s stack[T]) Dims() (samples, features int) {
	if s.columns != nil {
		return len(s.places), len(s.columns)
	}
	return len(s.places), s.places[0].shard.Cols
}

func (s stack[T]) Read(block *data.Block, samples, features data.Span) error {
	block.Reset()
	rows, stored := data.RowsOf[T](block), features
	var room []T
	if s.columns != nil {
		stored = data.Span{Lo: int(s.columns[features.Lo]), Hi: int(s.columns[features.Hi-1]) + 1}
		room = kernel.Numbers[T](kernel.Bytes(block.Scratch(samples.Len() * features.Len())))
	}
	for i, at := range s.places[samples.Lo:samples.Hi] {
		content, err := at.shard.row(at.row, stored)
		if err != nil {
			return err
		}
		row := kernel.Numbers[T](content)
		if stored.Len() > features.Len() {
			picked := room[i*features.Len():][:features.Len()]
			for j, column := range s.columns[features.Lo:features.Hi] {
				picked[j] = row[int(column)-stored.Lo]
			}
			row = picked
		}
		*rows = append(*rows, row)
	}
	return nil
}
