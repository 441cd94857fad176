package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/picture"
	"example.org/sigspace/internal/geometry"
	"example.org/sigspace/internal/memory"
	"example.org/sigspace/internal/parallel"
	"example.org/sigspace/internal/progress"
)

func openPictures(ctx context.Context, spec Spec, sheet *data.Sheet) (*data.Set, error) {
	roster, err := newRoster(spec, sheet, data.Picture)
	if err != nil {
		return nil, err
	}
	return roster.read(oneEach(roster.files), func(samples []sample) (*data.Set, error) {
		return readPictures(ctx, samples, spec.Like, picture.Decode)
	})
}

func reopenPictures(ctx context.Context, origins []data.Origin, space *data.Space) (*data.Set, error) {
	samples, err := samplesAt(origins, oneEach(filesOf(origins)))
	if err != nil {
		return nil, err
	}
	return readPictures(ctx, samples, space, picture.DecodeAgain)
}

func oneEach(files []string) map[string]int {
	return countsOf(files, func(int) int { return 1 })
}

// pictureFormat is what all pictures of a set share.
type pictureFormat struct {
	shape [3]int
	depth int
	white int    // as in [picture.Picture]
	owner string // whose it is, for messages
}

// readPictures lines the samples up with like or, if that is nil, with the first of them.
func readPictures(ctx context.Context, samples []sample, like *data.Space, decode pictureDecoder) (*data.Set, error) {
	pictures, resized := make([]*picture.Picture, len(samples)), make([]bool, len(samples))
	var err error
	if pictures[0], err = decode.read(samples[0].file); err != nil {
		return nil, inFile(samples[0].file, err)
	}
	f := pictureFormat{[3]int{pictures[0].Shape[0], pictures[0].Shape[1], 3}, pictures[0].Depth, pictures[0].White, samples[0].file}
	if like != nil {
		if !geometry.Of(like).Consistent() || like.Features != like.Grid.Size() {
			return nil, errors.New("the model's pixels do not fit its pictures; the model is damaged, so fit it again")
		}
		f = pictureFormat{like.Grid.Shape, like.Depth, like.White, theModel}
	}
	if err := memory.Expect(ctx, len(samples), f.shape[0]*f.shape[1]); err != nil {
		return nil, err
	}
	advance := progress.Start(ctx, stage, len(samples))
	err = parallel.For(ctx, len(samples), func(_, i int) (err error) {
		defer advance(1)
		file := samples[i].file
		if i > 0 {
			pictures[i], err = decode.read(file)
		}
		if err == nil {
			resized[i], err = f.fit(pictures[i], samples[i].mayResample)
		}
		if err != nil {
			return inFile(file, err)
		}
		pictures[i].Values, err = memory.Keep(ctx, pictures[i].Values)
		return err
	})
	if err != nil {
		return nil, err
	}
	if like == nil && !slices.ContainsFunc(pictures, func(p *picture.Picture) bool { return p.Shape[2] > 1 }) {
		f.shape[2] = 1
	}
	for _, p := range pictures {
		if p.Shape[2] < f.shape[2] {
			p.Colour()
			if p.Values, err = memory.Keep(ctx, p.Values); err != nil {
				return nil, err
			}
		}
	}
	return f.gather(samples, pictures, resized), nil
}

type pictureDecoder func(content []byte) (*picture.Picture, error)

func (decode pictureDecoder) read(path string) (*picture.Picture, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return decode(content)
}

// fit gives p the format's width and height, or says why it does not belong.
func (f pictureFormat) fit(p *picture.Picture, mayResample bool) (resized bool, err error) {
	switch {
	case p.Depth != f.depth:
		return false, fmt.Errorf("it has %d bits per value, but %s has %d, so their scales differ; save all pictures at one depth", p.Depth, f.owner, f.depth)
	case p.White != f.white:
		full := 1<<f.depth - 1
		return false, fmt.Errorf("its white (maxval) is %d, but that of %s is %d, so their scales differ; save all pictures with one maxval",
			cmp.Or(p.White, full), f.owner, cmp.Or(f.white, full))
	case p.Shape[2] > f.shape[2]:
		return false, errors.New("it has colour, but the model learned from grey pictures; make it grey in the way that they were")
	case p.Shape[0] == f.shape[0] && p.Shape[1] == f.shape[1]:
		return false, nil
	case !mayResample:
		return false, fmt.Errorf("it has %d × %d pixels, but %s has %d × %d; give --resample to stretch it to that size",
			p.Shape[0], p.Shape[1], f.owner, f.shape[0], f.shape[1])
	}
	r := &resampler{to: data.NewPictureGrid([3]int{f.shape[0], f.shape[1], p.Shape[2]}), from: p.Shape}
	for axis, length := range r.to.Shape { // corner pixels meet, so that none lies outside
		r.mapping[axis][axis] = float64(p.Shape[axis]-1) / float64(max(1, length-1))
	}
	values := make([]float32, r.to.Size())
	resample(r, values, p.Values)
	p.Shape, p.Values = r.to.Shape, values
	return true, nil
}

func (f pictureFormat) gather(samples []sample, pictures []*picture.Picture, resized []bool) *data.Set {
	space := (&region{grid: data.NewPictureGrid(f.shape)}).space()
	space.Kind, space.Depth, space.White = data.Picture, f.depth, f.white
	set, rows := newSet(samples, space), make(data.Rows[float32], len(samples))
	var formats, turned []string
	translucent, stretched := 0, data.Count(resized)
	for i, p := range pictures {
		rows[i], formats, set.Origins[i].Resampled = p.Values, append(formats, p.Format), resized[i]
		if p.Translucent {
			translucent++
		}
		if p.Turned {
			turned = append(turned, samples[i].file)
		}
	}
	channels := "no pixel has colour, so each is one feature"
	if f.shape[2] > 1 {
		channels = "in colour: each pixel is three features, red, green and blue"
	}
	set.Source = rows
	set.Notes = []string{fmt.Sprintf("%s, %d × %d pixels of %d bits", strings.Join(distinct(formats), ", "), f.shape[0], f.shape[1], f.depth), channels}
	if translucent > 0 {
		noteOmission(set, fmt.Sprintf("transparency (alpha) was ignored in %d of %d pictures", translucent, len(samples)))
	}
	if turned != nil {
		noteOmission(set, "the TIFF tag Orientation, by which a viewer rotates or mirrors a picture, was ignored in "+data.List(turned))
	}
	if stretched > 0 {
		set.Notes = append(set.Notes, fmt.Sprintf("%d of %d pictures were resampled (bilinear) to the size of %s", stretched, len(samples), f.owner))
	}
	return set
}
