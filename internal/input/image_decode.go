package input

import (
	"context"
	"errors"
	"slices"

	"example.org/sigspace/data"
	"example.org/sigspace/format/nifti"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
)

// imageJob is one pass through a file.
type imageJob struct {
	file      string
	header    *nifti.Header
	voxels    *nifti.Selection
	positions []int // among the samples, by ascending volume
}

// plan checks every file's grid and divides the work. A compressed file is one
// job, so that it is inflated once; workers can share any other.
func (im *images) plan(samples []sample, region *region) ([]imageJob, error) {
	const volumesPerJob = 32
	var jobs []imageJob
	positions, selections := byFile(samples), map[data.Layout]*nifti.Selection{}
	for i, file := range im.files {
		header, wanted := im.headers[i], positions[file]
		layout, err := region.layoutIn(file, &header.Grid)
		if err != nil {
			return nil, err
		}
		if selections[layout] == nil {
			selections[layout] = nifti.Select(region.grid, region.voxels, layout)
		}
		slices.SortFunc(wanted, func(a, b int) int { return samples[a].index - samples[b].index })
		size := volumesPerJob
		if header.Compressed {
			size = len(wanted)
		}
		for part := range slices.Chunk(wanted, size) {
			jobs = append(jobs, imageJob{file, header, selections[layout], part})
		}
	}
	return jobs, nil
}

func decodeImages[T data.Float](ctx context.Context, readers []nifti.Reader, jobs []imageJob, samples []sample, features int) (data.Source, error) {
	values, rows := memory.Floats[T](len(samples)*features), make(data.Rows[T], len(samples))
	for i := range rows {
		rows[i] = values[i*features:][:features:features]
	}
	advance := progress.Start(ctx, stage, len(samples))
	return rows, parallel.Limit(ctx, min(len(readers), len(jobs)), len(jobs), func(worker, i int) error {
		return inFile(jobs[i].file, decodeJob(ctx, &readers[worker], jobs[i], samples, rows, advance))
	})
}

func decodeJob[T data.Float](ctx context.Context, reader *nifti.Reader, job imageJob, samples []sample, rows data.Rows[T], advance func(int)) error {
	defer reader.Close()
	header, err := reader.Open(ctx, job.file)
	if err != nil {
		return err
	}
	if *header != *job.header {
		return errors.New("the file changed while it was being read; try again when it is complete")
	}
	for i, at := range job.positions {
		if i > 0 && samples[job.positions[i-1]].index == samples[at].index { // a model may have met a sample twice
			copy(rows[at], rows[job.positions[i-1]])
		} else if err := nifti.Read(ctx, reader, rows[at], samples[at].index, job.voxels); err != nil {
			return err
		}
		advance(1)
	}
	return reader.Verify(ctx)
}
