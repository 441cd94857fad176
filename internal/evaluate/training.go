package evaluate

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/design"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/modelfile"
	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/predict"
	"example.org/sigspace/internal/provenance"
	"example.org/sigspace/internal/words"
)

// findCopies returns the prepared samples that the model learned from, each with its id then, if that is known.
func findCopies(ctx context.Context, job *predict.Job, samples []data.Prediction, moved string) (copies map[int]string, notes words.Notes, err error) {
	m := job.Model
	if m.Ellipsoid != nil {
		notes = notes.With(words.Worry, "A subspace of tall data keeps no record of its samples, so any that are in this cohort too cannot be recognised, and flatter the scores.")
		return nil, notes, checkMeanDiffers(ctx, job)
	}
	originals, notes, err := findOriginals(ctx, job, moved)
	if err != nil {
		return nil, nil, err
	}
	members, err := m.Request.Chain.Members(job.Raw)
	copies, near := map[int]string{}, copyDistance(m)
	for i, own := range members {
		if original := slices.Max(data.Pick(originals, own)); original >= 0 {
			copies[i] = m.Training.IDs[original]
		} else if placed := samples[i].Novelty; placed != nil && placed.Distance < near {
			copies[i] = ""
		}
	}
	return copies, notes, err
}

// findOriginals returns, for each raw sample, its place in the model's record, or −1.
func findOriginals(ctx context.Context, job *predict.Job, moved string) (originals []int, notes words.Notes, err error) {
	record := job.Model.Training
	fresh, training, err := job.Comparable(ctx, moved)
	if err != nil && (moved != "" || ctx.Err() != nil) {
		return nil, nil, err
	}
	if err != nil {
		notes = notes.With(words.Worry, "The training samples cannot be read (%v), so only exact copies of them are recognised; one that was rounded or converted would flatter the scores. Name their folder with --training-data DIR.", err)
		originals, err = record.ExactOriginals(ctx, job.Raw.Source)
		return originals, notes, err
	}
	learned := record.Learned()
	training = data.Choose(training, learned)
	coarse, err := provenance.Coarse(ctx, training)
	if err != nil {
		return nil, nil, err
	}
	var allowed func(fresh, training int) bool
	if coarse {
		notes = notes.With(words.Worry, "Different samples often have the same values in these few features, so a training sample is recognised only if it has kept its id too.")
		allowed = func(i, t int) bool { return job.Raw.IDs[i] == record.IDs[learned[t]] }
	}
	originals, err = provenance.Originals(ctx, fresh, training, allowed)
	for i, t := range originals {
		if t >= 0 {
			originals[i] = learned[t]
		}
	}
	return originals, notes, err
}

// copyDistance is the distance from the span of the training samples below which a sample is one
// of them, though rescaled or stored coarsely, or a mixture of them: a tenth of the least at which any lay
// from the others. It is 0 where they span all there is, since every sample is then such a mixture.
func copyDistance(m *modelfile.Model) float64 {
	least := slices.MinFunc(m.Alarm.LeftOut, func(a, b data.Position) int { return cmp.Compare(a.Distance, b.Distance) }).Distance
	ownDistance := math.Sqrt(novelty.Regularisation * gram.Scale(m.Gram)) // of an exact copy, at most
	if least < 10*ownDistance {
		return 0
	}
	return least / 10
}

// checkMeanDiffers refuses the whole training set of tall data, which has the model's own mean.
func checkMeanDiffers(ctx context.Context, job *predict.Job) error {
	m, count := job.Model, len(job.Fresh.IDs)
	if count != m.Ellipsoid.Samples {
		return nil
	}
	fresh, err := m.Main.Prep.Apply(ctx, job.Fresh)
	if err != nil {
		return err
	}
	sum, outer, err := gram.Scatter(ctx, fresh.Source, data.Indices(count), m.Main.Mean)
	if err == nil && floats.Dot(sum, sum) < 1e-6*outer.Trace() { // for new samples, it is about twice the trace
		err = errors.New("these samples have the number and the mean of those that the model was trained on, so they cannot test it; give new samples")
	}
	return err
}

// trainedGroups names the groups, and warns of the ids, that scored samples share with training.
func (c cohort) trainedGroups(rows []data.TestedPrediction) (shared []string, notes words.Notes) {
	var scored []int
	for k, row := range rows {
		if row.LeftOut == "" {
			scored = append(scored, k%len(c.IDs))
		}
	}
	scored = slices.Compact(slices.Sorted(slices.Values(scored)))
	record, trained := c.model.Training, c.model.Request.Design.GroupColumn()
	if record.Columns != nil {
		column := trained
		if !c.Sheet.Has(column) {
			column = c.options.Group
		}
		training := &data.Sheet{Columns: record.Columns, Rows: data.Pick(record.Rows, record.Learned())}
		if shared = design.SharedLevels(c.Sheet.Pick(scored), column, training, trained); shared != nil {
			return shared, notes.With(words.Worry, "The model was trained on other samples of %s %s. If those names mean the same in both sheets, the scores are optimistic for a new %[1]s; leave them out with --where.", column, words.Some(shared))
		}
	}
	// Without groups an id may be a subject's. One that is a number is often just that of its row.
	ids := data.Pick(record.IDs, record.Learned())
	slices.Sort(ids)
	namesakes := slices.DeleteFunc(data.Pick(c.IDs, scored), func(id string) bool {
		_, known := slices.BinarySearch(ids, id)
		return !known || data.MeansNumber(id)
	})
	if len(namesakes) > 0 {
		notes = notes.With(words.Worry, "Training had other values under the ids %s. If they are the same samples or subjects, the scores are optimistic; leave them out with --where.", words.Some(namesakes))
	}
	return nil, notes
}
