package words

import "testing"

func TestProse(t *testing.T) {
	for want, got := range map[string]string{
		"1,200 batches":                      Count(1200, "batch"),
		"2 studies":                          Count(2, "study"),
		"2 days":                             Count(2, "day"),
		"a, b or c":                          Or("a", "b", "c"),
		"“brain.nii”":                        Mask("masks/brain.nii"),
		"“all.nii”":                          Mask("all.nii:nonzero"),
		"“grey.nii” (values of 0.5 or more)": Mask("grey.nii:min=0.5"),
		"“aseg.nii” (label 8)":               Mask("aseg.nii:8"),
		"“aseg.nii” (labels 8, 47 and 50-54)": Mask("aseg.nii:8+47,50-54"),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
