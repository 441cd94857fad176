package input

import (
	"context"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
)

// imageJob is one pass through a file.
type imageJob struct {
	file      string
	header    *nifti.Header
	way       way
	positions []int // among the samples, by ascending volume
}

// plan checks every file's grid and divides the work. A compressed file is one
// job, so that it is inflated once; workers can share any other.
func (im *images) plan(samples []sample, region *region) ([]imageJob, error) {
	const volumesPerJob = 32
	var jobs []imageJob
	positions, exact := byFile(samples), map[data.Strides]way{}
	for i, file := range im.files {
		header, grid, wanted := im.headers[i], im.gridOf(i, region), positions[file]
		layout, same := region.grid.StridesIn(grid)
		way, known := exact[layout]
		if !same || !known {
			mayResample := slices.ContainsFunc(wanted, func(at int) bool { return samples[at].mayResample })
			var err error
			if way, err = region.wayInto(file, header, grid, mayResample); err != nil {
				return nil, err
			}
		}
		if same {
			exact[layout] = way
		}
		slices.SortFunc(wanted, func(a, b int) int { return samples[a].index - samples[b].index })
		size := volumesPerJob
		if header.Compressed {
			size = len(wanted)
		}
		for part := range slices.Chunk(wanted, size) {
			jobs = append(jobs, imageJob{file, header, way, part})
		}
	}
	return jobs, nil
}

// decodeImages reads the region of each sample. A region of all voxels loses its background.
func decodeImages[T data.Float](ctx context.Context, readers []nifti.Reader, jobs []imageJob, samples []sample, region *region) (data.Source, error) {
	values, err := memory.Rows[T](ctx, len(samples), region.features())
	if err != nil {
		return nil, err
	}
	rows := data.Rows[T](values)
	decoders := make([]imageDecoder[T], min(len(readers), len(jobs)))
	for i := range decoders {
		decoders[i].reader = &readers[i]
	}
	advance := progress.Start(ctx, stage, len(samples))
	err = parallel.Limit(ctx, len(decoders), len(jobs), func(worker, i int) error {
		return inFile(jobs[i].file, decoders[worker].run(ctx, jobs[i], samples, rows, advance))
	})
	if err != nil || region.voxels != nil {
		return rows, err
	}
	region.voxels, err = dropBackground(ctx, rows)
	return rows, inFile(region.owner, err)
}

// imageDecoder holds one worker's buffers.
type imageDecoder[T data.Float] struct {
	reader *nifti.Reader
	volume []T // before it is resampled
}

func (d *imageDecoder[T]) read(ctx context.Context, job imageJob, dst []T, index int) error {
	if job.way.resampler == nil {
		return nifti.Read(ctx, d.reader, dst, index, job.way.selection)
	}
	size := job.header.Grid.Size()
	d.volume = slices.Grow(d.volume[:0], size)[:size]
	if err := nifti.Read(ctx, d.reader, d.volume, index, job.way.selection); err != nil {
		return err
	}
	resample(job.way.resampler, dst, d.volume)
	return nil
}

func (d *imageDecoder[T]) run(ctx context.Context, job imageJob, samples []sample, rows data.Rows[T], advance func(int)) error {
	reader := d.reader
	defer reader.Close()
	header, err := reader.Open(ctx, job.file)
	if err != nil {
		return err
	}
	if *header != *job.header {
		return errChanged
	}
	for i, at := range job.positions {
		if i > 0 && samples[job.positions[i-1]].index == samples[at].index { // a model may have met a sample twice
			copy(rows[at], rows[job.positions[i-1]])
		} else if err := d.read(ctx, job, rows[at], samples[at].index); err != nil {
			return err
		}
		advance(1)
	}
	return reader.Verify(ctx)
}
