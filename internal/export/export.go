// Package export restates a predictor, and the preparation before it, as an ONNX graph.
//
// The graph follows predict: it computes in float64, and a gap is a NaN that no
// statistic counts. A graph cannot stop with an error, so a sample that predict
// would refuse or flag gets NaN for every number, and no class.
package export

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/format/onnx"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/predictor"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/store"
	"example.org/sigspace/internal/version"
)

// File writes a model as ONNX. It replaces a file only with force.
func File(ctx context.Context, m *modelfile.Model, path string, force bool) error {
	graph, err := newGraph(m)
	if err != nil {
		if m.Dir != "" {
			err = fmt.Errorf("%s: %w", m.Dir, err)
		}
		return err
	}
	metadata, err := names(m)
	if err != nil {
		return err
	}
	if err := store.CheckFile(path, force, m.Files()...); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if m.Revealing() {
		mode = 0o600
	}
	return store.PublishFile(ctx, path, force, mode, func(w io.Writer) error {
		return graph.Write(w, "sigspace", version.String(), metadata)
	})
}

// names says, in JSON, what the columns of the inputs and outputs are.
func names(m *modelfile.Model) (map[string]string, error) {
	metadata := map[string]string{}
	for key, value := range map[string]any{
		"features": m.Space.Names, "grid": m.Space.Grid, "blocks": blockNames(m.Space), "confounds": m.Confounds,
		"targets": m.Targets, "classes": m.Classes, "scores": m.ScoreNames[:m.Coordinates],
	} {
		encoded, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		if text := string(encoded); text != "null" && text != "[]" {
			metadata[key] = text
		}
	}
	return metadata, nil
}

var samples = onnx.Dim{Name: "samples"}

// newGraph returns the model's graph, or an error that names the part which has none.
func newGraph(m *modelfile.Model) (*onnx.Graph, error) {
	switch {
	case m.Main.Rule != nil:
		return nil, errors.New("a subspace and its rule cannot be exported; use 'sigspace predict', or fit --model net")
	case m.Main.Terms != nil:
		return nil, errors.New("a kernel model, or a blend with an RBF member, cannot be exported, since it predicts from its training samples; fit --model ridge, logistic, pls, sparse or net")
	}
	b := &builder{usable: prep.UsableBut(m.Unusable, m.Space.Features)}
	x, unfilled, err := b.prepareAll(b.markGaps(b.double(b.features(m.Space))), m.Request.Chain, m.Space, m.Main.Prep)
	if err != nil {
		return nil, err
	}
	for _, block := range m.BlockLimits() {
		b.limitGaps(b.columns(unfilled, block.Features.Lo, block.Features.Hi), block.Usable, block.Limit)
	}
	b.limitGaps(unfilled, m.Main.Used(), m.GapLimit())
	if usable, limit := m.CandidateLimit(); usable != nil && m.Mixing() != "" {
		b.limitGaps(unfilled, usable, limit)
	}
	linear, err := b.linear(x, m)
	if err != nil {
		return nil, err
	}
	switch {
	case m.Classes != nil:
		b.classify(b.head(linear, m.Main), m.Classes, m.PriorOffset)
	case m.Targets != nil:
		b.answer("predicted", b.head(linear, m.Main), len(m.Targets))
	}
	if m.Coordinates > 0 {
		b.answer("scores", b.columns(linear, 0, m.Coordinates), m.Coordinates)
	}
	return &b.Graph, nil
}

// prepareAll returns x after all steps, and after only the fixed ones, with the gaps that impute would hide.
func (b *builder) prepareAll(x onnx.Value, chain prep.Chain, space *data.Space, fitted *prep.Fitted) (prepared, unfilled onnx.Value, err error) {
	if space.Blocks != nil {
		return b.prepareBlocks(x, chain, space, fitted)
	}
	steps, err := chain.Operations(space, fitted)
	unfilled = x
	for k := 0; k < len(steps) && err == nil; k++ {
		if steps[k].Kept != nil && steps[k].Name != "top" {
			unfilled = b.pick(unfilled, b.Ints(steps[k].Kept...))
		}
		x, err = b.prepare(x, steps[k])
	}
	return x, unfilled, err
}

// features declares the input. For masked images and surfaces, its width tells the features from whole maps.
func (b *builder) features(space *data.Space) onnx.Value {
	if space.Places() == space.Features {
		return b.Input("features", onnx.Float, samples, onnx.Dim{Size: space.Features})
	}
	x := b.Input("features", onnx.Float, samples, onnx.Dim{Name: "features_or_voxels"})
	voxels := make([]int, space.Features)
	for j, voxel := range space.Voxels {
		voxels[j] = int(voxel)
	}
	whole := b.Op("Equal", b.Op("Gather", b.Op("Shape", x), b.Ints(1)), b.Ints(space.Places()))
	// Any third width fails here. To Reshape, 0 means "as it is".
	x = b.Op("Reshape", x, b.Op("Where", whole, b.Ints(0, space.Places()), b.Ints(0, space.Features)))
	return b.pick(x, b.Op("Where", whole, b.Ints(voxels...), b.Ints(data.Indices(space.Features)...)))
}

// limitGaps refuses a sample that lacks more than limit of the used features.
func (b *builder) limitGaps(x onnx.Value, used []bool, limit int) {
	present := b.count(b.finite(b.Op("Sub", x, b.vector(gram.Origin(used)))))
	b.refuse(b.Op("Less", present, b.scalar(float64(data.Count(used)-limit))))
}

// linear returns the main predictor's linear scores of the prepared samples.
func (b *builder) linear(x onnx.Value, m *modelfile.Model) (onnx.Value, error) {
	p := m.Main
	linear := b.vector(p.Offset)
	if p.Weights != nil {
		linear = b.Op("Add", b.weigh(x, p.Mean, p.Weights), linear)
	}
	for _, view := range p.Views {
		steps, err := m.Request.Chain.Operations(m.Space, p.Prep, m.Views[view.View-1])
		if err != nil {
			return "", err
		}
		b.usable = gram.Usable(p.Mean)
		viewed, err := b.prepare(b.markGaps(x), steps[len(steps)-1]) // a view is one step
		if err != nil {
			return "", err
		}
		linear = b.Op("Add", b.weigh(viewed, view.Mean, view.Weights), linear)
	}
	if p.Effect != nil {
		linear = b.Op("Sub", linear, b.times(b.confounds(m.Confounds), p.Effect.Transposed()))
	}
	return linear, nil
}

// weigh returns (x − mean)·weightsᵀ, in which a gap counts as the mean.
func (b *builder) weigh(x onnx.Value, mean []float64, weights *data.Matrix) onnx.Value {
	weights = weights.Transposed()
	for j, ok := range gram.Usable(mean) {
		if !ok {
			clear(weights.Row(j))
		}
	}
	x = b.Op("Sub", x, b.vector(mean))
	return b.times(b.Op("Where", b.finite(x), x, b.scalar(0)), weights)
}

// confounds declares their input, and returns them as [design.Encode] does.
func (b *builder) confounds(confounds []design.Confound) onnx.Value {
	width, starts := 0, make([]int, len(confounds))
	for k, c := range confounds {
		starts[k], width = width, width+max(1, len(c.Levels))
	}
	given := b.double(b.Input("confounds", onnx.Float, samples, onnx.Dim{Size: width}))
	b.refuseGaps(given)
	parts := []onnx.Value{given}
	for k, c := range confounds {
		if c.Knots != nil {
			beyond := b.Op("Max", b.Op("Sub", b.columns(given, starts[k], starts[k]+1), b.vector(c.Knots)), b.scalar(0))
			parts = append(parts, b.times(b.Op("Mul", beyond, b.Op("Mul", beyond, beyond)), c.SplineWeights().Transposed()))
		}
	}
	return b.OpWith("Concat", alongRows, parts...)
}

func (b *builder) head(linear onnx.Value, p *predictor.Predictor) onnx.Value {
	if p.Head.HiddenBias != nil {
		linear = b.Op("Tanh", b.Op("Add", linear, b.vector(p.Head.HiddenBias)))
	}
	return b.Op("Add", b.times(linear, p.Head.Weights.Transposed()), b.vector(p.Head.Intercept))
}

func (b *builder) classify(outputs onnx.Value, classes []string, priorOffset []float64) {
	shifted := outputs
	if priorOffset != nil {
		shifted = b.Op("Add", outputs, b.vector(priorOffset))
	}
	class := b.Op("Where", b.refused, b.Ints(len(classes)), b.OpWith("ArgMax", alongRows, shifted))
	labels := b.Strings(append(slices.Clone(classes), "")...)
	b.Output("predicted", b.Op("Gather", labels, b.Op("Squeeze", class, b.Ints(1))), onnx.String, samples)
	b.answer("probabilities", b.Op("Softmax", outputs), len(classes))
}

// answer declares an output of numbers. Every refusal must have been made.
func (b *builder) answer(name string, v onnx.Value, width int) {
	b.Output(name, b.Op("Where", b.refused, b.scalar(math.NaN()), v), onnx.Double, samples, onnx.Dim{Size: width})
}
