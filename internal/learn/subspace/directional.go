package subspace

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/shuffle"
	"example.org/sigspace/internal/targets"
)

const (
	targetSlices = 6 // each further one adds noise to the second moments
	sliceSamples = 8 // the fewest in each, while that leaves more than two
)

// findDirectional is the directional regression of Li and Wang (2007): the
// counterpart of momentStep for several classes, or the slices of a continuous target.
func findDirectional(ctx context.Context, c *cloud, labels, groups []int, seed uint64) (*moments, error) {
	none := &moments{directions: linalg.New(0, c.width)}
	if c.width == 0 || slices.Min(labels) == slices.Max(labels) {
		return none, nil
	}
	contrasts, err := newContraster(ctx, c)
	if err != nil || contrasts.transform.Rows == 0 {
		return none, err
	}
	observed, err := contrasts.bySlice(ctx, labels)
	if err != nil {
		return nil, err
	}
	strengths, vectors, err := observed.strongest(c.width)
	if err != nil {
		return nil, err
	}
	const fewest = 12
	nextLabels := shuffle.Stream(labels, groups, seed)
	edges, err := nullEdges(strengths[:1], fewest, func() ([]float64, error) {
		shuffled, err := contrasts.bySlice(ctx, nextLabels())
		if err != nil {
			return nil, err
		}
		strengths, _, err := shuffled.strongest(1)
		return strengths, err
	})
	if err != nil {
		return nil, err
	}
	// Relevant directions add to the kernel's noise in all others, so each next
	// one is judged with those before it projected out.
	found := &moments{directions: linalg.Mul(vectors, contrasts.transform)}
	for found.relevant < vectors.Rows && strengths[found.relevant] > edges[0] {
		if found.relevant++; found.relevant < vectors.Rows {
			rest, _, err := observed.beyond(vectors, found.relevant).strongest(1)
			if err != nil || ctx.Err() != nil {
				return nil, cmp.Or(err, ctx.Err())
			}
			copy(strengths[found.relevant:], rest)
		}
	}
	found.evidence = floats.ScaleTo(strengths, 1/edges[0], strengths)
	return found, nil
}

// sliceLabels returns each sample's class, or its slice between quantiles of a continuous target.
func sliceLabels(target targets.Target) []int {
	if target.IsClass() {
		return target.Labels
	}
	values := target.Values.Col(0)
	cuts, labels := quantileCuts(values, min(max(len(values)/sliceSamples, 2), targetSlices)), make([]int, len(values))
	for i, v := range values {
		labels[i] = sort.SearchFloat64s(cuts, v)
	}
	return labels
}

// sliced holds, for each slice of white samples z, E[z] and E[zzᵀ] − I, both
// times the root of the slice's share.
type sliced struct {
	means   *data.Matrix
	seconds []*data.Matrix
}

func (k *contraster) bySlice(ctx context.Context, labels []int) (sliced, error) {
	members, rank := folds.Members(len(labels), labels), k.transform.Rows
	// White is transform·(u − mean), which is linear in u followed by a 1.
	affine := linalg.New(rank+1, k.width+1)
	for j := range rank {
		copy(affine.Row(j), k.transform.Row(j))
		affine.Set(j, k.width, -floats.Dot(k.transform.Row(j), k.total.Row(k.width)[:k.width])/float64(k.samples))
	}
	affine.Set(rank, k.width, 1)
	s := sliced{means: linalg.New(len(members), rank)}
	for h, rows := range members {
		scatter, err := k.scatter(ctx, rows)
		if err != nil {
			return s, err
		}
		white := linalg.MulT(linalg.Mul(affine, scatter), affine)
		white.AddDiagonal(-float64(len(rows)))
		floats.Scale(1/math.Sqrt(float64(len(rows))*float64(k.samples)), white.Data)
		copy(s.means.Row(h), white.Row(rank))
		s.seconds = append(s.seconds, white.View(0, rank, 0, rank))
	}
	return s, nil
}

// beyond returns the moments across the first count rows of an orthonormal frame.
// In a ball, and among samples that were drawn in, a slice that lies far out along
// those is narrower in all other directions alike. Up to the size that a ball
// gives it, that change is removed, since it makes no direction relevant.
func (s sliced) beyond(frame *data.Matrix, count int) sliced {
	rest := frame.RowRange(count, frame.Rows)
	narrow := sliced{means: linalg.MulT(s.means, rest)}
	for _, second := range s.seconds {
		across := linalg.MulT(linalg.Mul(rest, second), rest)
		most := math.Abs(second.Trace()-across.Trace()) / float64(rest.Rows+2)
		across.AddDiagonal(-min(max(across.Trace()/float64(rest.Rows), -most), most))
		narrow.seconds = append(narrow.seconds, across)
	}
	return narrow
}

// kernel is half of E[(2I − A)²], where A is the mean of (z − z′)(z − z′)ᵀ over
// the samples of two slices drawn at random. With M = Σ share·E[z]E[z]ᵀ, it equals
// Σ share·(E[zzᵀ] − I)² + M² + tr(M)·M.
func (s sliced) kernel() *data.Matrix {
	between := linalg.TMul(s.means, s.means)
	kernel := linalg.Gram(between)
	floats.AddScaled(kernel.Data, between.Trace(), between.Data)
	for _, second := range s.seconds {
		linalg.AddProduct(kernel, 1, second, linalg.AsIs, second, linalg.AsIs)
	}
	kernel.MirrorLower()
	return kernel
}

// strongest returns the roots of all the kernel's eigenvalues, and count eigenvectors.
func (s sliced) strongest(count int) (strengths []float64, vectors *data.Matrix, err error) {
	strengths, vectors, err = linalg.EigenTop(s.kernel(), count)
	for i, value := range strengths {
		strengths[i] = math.Sqrt(max(value, 0))
	}
	return strengths, vectors, err
}
