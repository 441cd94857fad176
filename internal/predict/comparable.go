package predict

import (
	"context"

	"example.org/sigspace/data"
)

// Comparable returns the raw values of the new samples and of the training ones, in the features that the
// new ones came with. It opens the training samples, as [Open] does, unless that has done so.
func (j *Job) Comparable(ctx context.Context, moved string) (fresh, training data.Source, err error) {
	if j.opened == nil {
		if j.opened, err = j.Model.OpenTraining(ctx, moved); err != nil {
			return nil, nil, err
		}
	}
	if j.ownOnly {
		return data.Columns(j.Raw.Source, j.Model.Own()), data.Columns(j.opened.Source, j.Model.Own()), nil
	}
	return j.Raw.Source, j.opened.Source, nil
}
