package input

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestLevelsAreReadWhole(t *testing.T) {
	dir := t.TempDir()
	sheet, table, array := filepath.Join(dir, "s.csv"), filepath.Join(dir, "x.csv"), filepath.Join(dir, "x.npy")
	saveBytes(t, sheet, []byte("id,run,day,task\na,r1,1,rest\nb,R1,2,face\nc,r2,1,rest\nd,r3,3,face\ne,,4,rest\n"))
	saveBytes(t, table, []byte("id,f,g\na,1,2\nb,3,4\nc,5,6\nd,7,8\ne,9,1\n"))
	saveArray(t, array, []float32{1, 2}, []float32{3, 4}, []float32{5, 6}, []float32{7, 8}, []float32{9, 1})
	for _, file := range []string{table, array} {
		for want, levels := range map[string][]string{"[b d] [] true": {"day"}, "[a b d] [1 2] false": {"run"}, "[a b c d] [1 3] false": {"day", "run"}} {
			set, err := Open(t.Context(), Spec{Data: []string{file}, Samples: sheet, Where: []string{"task=face"}, Levels: levels})
			if err != nil {
				t.Fatal(err)
			}
			if got := fmt.Sprint(set.IDs, set.Kept, set.Kept == nil); got != want {
				t.Errorf("%s, levels %v: %s, want %s", file, levels, got, want)
			}
			if err := set.Close(); err != nil {
				t.Error(err)
			}
		}
	}
}
