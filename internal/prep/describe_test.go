package prep

import (
	"strings"
	"testing"

	"example.org/sigspace/data"
)

func TestEveryStepDescribesItself(t *testing.T) {
	arguments := strings.NewReplacer("LO:HI", "11:13", "WINDOW:ORDER:DERIVATIVE", "11:3:2", "ORDER", "11", "FWHM_MM", "11", "MASK", "maps/aseg.nii:11+13", "=K", "=11",
		"mean|min", "min", "COL+COL", "c11+c13", "COL", "c11")
	seen := map[string]bool{}
	for _, k := range kinds {
		text := arguments.Replace(k.syntax)
		chain, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		step := chain.Describe(&data.Space{Kind: data.Array, Features: 20})[0]
		said := step.Description
		if said == "" || seen[said] || strings.ContainsAny(said, "=%/") || step.Learned != chain.Learned() {
			t.Errorf("%s is described as %+v", text, step)
		}
		seen[said] = true
		for _, number := range []string{"11", "13"} {
			if strings.Contains(text, number) && !strings.Contains(said, number) {
				t.Errorf("%q lacks the %s of %s", said, number, text)
			}
		}
	}
}
