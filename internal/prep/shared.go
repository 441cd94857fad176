package prep

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/targets"
)

// SharedFit is [Chain.Fit] for many sets of training samples, which share one pass over the
// data for the leading learned steps. Their sums over each feature are one matrix product.
type SharedFit struct {
	Fits []*Partial // for each set of training samples

	src     data.Source
	members *data.Matrix // a row for each fit, with 1 for its training samples, and a last one of ones
	// contrasts has those of all fits if there is a top, with 0 for the samples that they do not train on.
	contrasts *data.Matrix
}

// SharedValues is the number of values that a SharedFit holds for each set of training samples.
func (c Chain) SharedValues(samples, features, outputs int) (values int) {
	steps, _ := c.leading()
	rows := 2 // of products with a strip
	for _, s := range steps {
		if s.supervised() {
			rows, values = rows+outputs, values+4*min(s.count, features)*parallel.Workers(features)
		} else {
			values += 2 * features
		}
	}
	return values + rows*(2*samples+widestStrip*parallel.Workers(features))
}

// NewSharedFit starts to fit a chain that [Chain.SharesPass] to a set that Fixed returned.
// [SharedFit.Run] makes the pass, unless the caller has one of its own for [SharedFit.NewWorker].
func (c Chain) NewSharedFit(set *data.Set, trains [][]int, target targets.Target) *SharedFit {
	samples, features := set.Source.Dims()
	f := &SharedFit{src: set.Source, members: linalg.New(len(trains)+1, samples)}
	floats.AddConst(1, f.members.Row(len(trains)))
	steps, _ := c.leading()
	var spread []*data.Matrix
	for k, train := range trains {
		for _, i := range train {
			f.members.Set(k, i, 1)
		}
		p := &Partial{chain: c, set: set, train: train, target: target}
		for _, s := range steps {
			switch s.name {
			case "impute":
				p.Fill, p.lowest = make([]float64, features), s.lowest
			case "scale", "pareto":
				p.Factor, p.scaling = make([]float64, features), s
			case "top":
				p.count, p.contrasts = min(s.count, features), contrasts(target, train)
				spread = append(spread, p.contrasts.Spread(train, samples))
			}
		}
		if !steps[0].supervised() {
			p.Mean = make([]float64, features)
		}
		f.Fits = append(f.Fits, p)
	}
	if spread != nil {
		f.contrasts = linalg.Stack(spread...)
	}
	return f
}

// Run fits all features.
func (f *SharedFit) Run(ctx context.Context) error {
	cut := stripsOf(f.src)
	workers := make([]*sharedWorker, parallel.Workers(cut.count()))
	for w := range workers {
		workers[w] = f.newWorker()
	}
	return parallel.Limit(ctx, len(workers), cut.count(), func(w, k int) error { return workers[w].fit(f.src, cut.span(k), 0) })
}

// NewWorker returns a function that fits the features of a block, which are those of the set from
// first on. Workers are made one at a time. They may then run side by side, each on ascending blocks.
func (f *SharedFit) NewWorker() func(block data.Source, first int) error {
	w := f.newWorker()
	return func(block data.Source, first int) (err error) {
		for cut, k := stripsOf(block), 0; k < cut.count() && err == nil; k++ {
			err = w.fit(block, cut.span(k), first)
		}
		return err
	}
}

type sharedWorker struct {
	*SharedFit
	index    int
	all, own strip // of all samples, and of one fit's irregular features
	room     []float64
}

func (f *SharedFit) newWorker() *sharedWorker {
	w := &sharedWorker{SharedFit: f, index: len(f.Fits[0].lists)}
	for _, p := range f.Fits {
		p.lists = append(p.lists, newShortlist(p.count))
	}
	return w
}

// fit fits some features of src, whose own first feature is that of the set at offset.
func (w *sharedWorker) fit(src data.Source, features data.Span, offset int) error {
	if err := w.all.centre(src, features, nil, 0); err != nil {
		return err
	}
	fits, width := len(w.Fits), features.Len()
	used := 2*fits + 2 // rows of room: the counts, the sums and the squares
	rows := used
	if w.contrasts != nil {
		rows += w.contrasts.Rows
	}
	if len(w.room) < rows*width {
		w.room = make([]float64, rows*width)
	}
	var products *data.Matrix
	if w.contrasts != nil {
		products = w.all.times(w.contrasts, w.room[used*width:])
	}
	sums := w.all.times(w.members.RowRange(0, fits), w.room[width:])
	for i := range w.all.values.Rows {
		floats.Mul(w.all.values.Row(i), w.all.values.Row(i))
	}
	squares := w.all.times(w.members, w.room[(fits+1)*width:])
	copy(w.all.squares, squares.Row(fits))
	if err := w.all.check(); err != nil {
		return err
	}
	for k, p := range w.Fits {
		m := moments{mean: sums.Row(k), squares: squares.Row(k), count: w.room[:width]}
		var own *data.Matrix
		if products != nil {
			own, products = products.RowRange(0, p.contrasts.Rows), products.RowRange(p.contrasts.Rows, products.Rows)
		}
		if err := w.learn(p, offset+features.Lo, m, own); err != nil {
			return err
		}
	}
	return nil
}

// leastKept is the share of a feature's squares about the mean of all samples that must remain
// about the training mean. It bounds the digits that the subtraction loses.
const leastKept = 1.0 / 16

// aboutOwnMean takes the training samples' sums and squares about the means of all, and makes them
// their moments. It lists the features for which it cannot: those with gaps, and those that hardly vary in training.
func (m moments) aboutOwnMean(all moments, train, samples int) (irregular []int) {
	count := float64(train)
	for j, sum := range m.mean {
		shift, about := sum/count, m.squares[j]
		m.mean[j], m.squares[j], m.count[j] = all.mean[j]+shift, about-sum*shift, count
		if sound := m.squares[j] > leastKept*about || all.squares[j] == 0; all.count[j] > 0 && (!sound || all.count[j] < float64(samples)) {
			irregular = append(irregular, j)
		}
	}
	return irregular
}

// learn fits one set of training samples to the strip, whose features are the set's from first on.
// The irregular ones are read from the strip as [Chain.Fit] would read them.
func (w *sharedWorker) learn(p *Partial, first int, m moments, products *data.Matrix) error {
	irregular := m.aboutOwnMean(w.all.moments, len(p.train), w.members.Cols)
	src := data.Columns(data.Choose(w.all.block.AsSource(), p.train), irregular)
	measure := func(src data.Source) error {
		if irregular == nil {
			return nil
		}
		if err := w.own.read(src, data.Span{Hi: len(irregular)}, nil, p.chain.LeastPresent(len(p.train))); err != nil {
			return err
		}
		for k, j := range irregular {
			m.mean[j], m.squares[j], m.count[j] = w.own.mean[k], w.own.squares[k], w.own.count[k]
		}
		return nil
	}
	if err := measure(src); err != nil {
		return err
	}
	if p.Fill != nil {
		if copy(p.Fill[first:], m.mean); p.lowest {
			copy(p.Fill[first:], lowest(&w.all.block, p.train, m.mean))
		}
		if err := measure(data.Filled(src, data.Pick(p.Fill[first:], irregular))); err != nil {
			return err
		}
	}
	if p.Mean != nil {
		copy(p.Mean[first:], m.mean)
	}
	for j := 0; p.Factor != nil && j < len(m.mean); j++ {
		p.Factor[first+j] = p.scaling.factor(&m, j)
	}
	if products == nil {
		return nil
	}
	if irregular != nil {
		exact := linalg.Mul(p.contrasts, w.own.values)
		for row := range exact.Rows {
			for k, j := range irregular {
				products.Set(row, j, exact.At(row, k))
			}
		}
	}
	// Scaling changes no feature's share.
	p.lists[w.index].offer(first, explained(products, p.target.Values == nil), m.shareWeights())
	return nil
}
