package prep

import (
	"fmt"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

func TestRemediesSuitTheSamples(t *testing.T) {
	grid := new(data.Grid)
	for _, c := range []struct {
		step  string
		space data.Space
		want  string
	}{
		{"savgol", data.Space{Kind: data.Image, Grid: grid}, "a brain image; use smooth="},
		{"range", data.Space{Kind: data.Picture, Grid: grid}, "a picture; leave it out"},
		{"range", data.Space{Kind: data.Surface}, "a surface file; give a --mask"},
		{"smooth", data.Space{Kind: data.Surface}, "a surface file; smooth the files first"},
		{"range", data.Space{Kind: data.Edges}, "--exclude"},
		{"smooth", data.Space{Kind: data.Edges}, "(--edges); leave it out"},
	} {
		if err := errUnsuited(c.step, &c.space); !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s on %s: got %v", c.step, c.space.Kind, err)
		}
	}
}

func TestLabelsOfAReferenceAreJoinedByPlus(t *testing.T) {
	for text, want := range map[string]string{
		"reference=a.nii:3,7": "as in reference=a.nii:3+7", "reference=a.nii:3+7,log": "<nil>", "reference=a.nii,lgo": "no such step", "log,7": "no such step",
	} {
		if _, err := Parse(text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
