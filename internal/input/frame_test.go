package input

import (
	"fmt"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

func TestFrames(t *testing.T) {
	const columns, ids = `"columns": ["a", "y", " NA"]`, `, "ids": ["s1", "s2", "s3"]`
	model := &data.Space{Kind: data.Table, Features: 2, Names: []string{" NA", "a"}}
	for _, c := range []struct {
		name, labels, sheet string
		spec                Spec
		want                string
	}{
		{"alone", columns, "", Spec{}, `[1 2 3] ["a" "y" " NA"] [1.5 5 2 3.5 6 4 0.5 7 9]`},
		{"own target", columns + ids, "", targetY, `[s1 s2 s3] ["a" " NA"] [1.5 2 3.5 4 0.5 9]`},
		{"by id", columns + ids, "id,y\ns3,7\ns1,5\n", targetY, `[s3 s1] ["a" " NA"] [0.5 9 1.5 2]`},
		{"ids in a column", columns + `, "text": {"id": ["s1", "s2", "s3"]}`, "id,y\ns3,7\ns1,5\n", targetY, `[s3 s1] ["a" " NA"] [0.5 9 1.5 2]`},
		{"a sheet without ids", columns + ids, "y\n5\n6\n7\n", targetY, `[s1 s2 s3] ["a" " NA"]`},
		{"where, on text", columns + `, "text": {"site": ["u", "v", "u"]}`, "", Spec{Where: []string{"site=v"}}, `[2] ["a" "y" " NA"] [3.5 6 4]`},
		{"copy of the target", columns, "z\n5\n6\n7\n", Spec{Targets: []string{"z"}}, `[1 2 3] ["a" " NA"]`},
		{"all features", columns + `, "all_features": true`, "y\n7\n6\n5\n", targetY, `["a" "y" " NA"]`},
		{"excluded", columns, "", stating(data.Layout{Exclude: []string{"a"}}), `["y" " NA"]`},
		{"for a model", columns, "", Spec{Like: model}, `[" NA" "a"] [2 1.5 4 3.5 9 0.5]`},
		{"lacks a feature", `"columns": ["a", "y", "b"]`, "", Spec{Like: model}, "lacks 1 of the model's 2"},
		{"sheet in another order", columns, "y\n7\n6\n5\n", targetY, "put the sheet in the frame's order"},
		{"other ids", columns + ids, "id,y\ns4,7\ns1,5\n", targetY, `"s4" is none of the frame's ids`},
		{"repeated id", columns + `, "ids": ["s1", "s1", "s3"]`, "", Spec{}, `"s1" is repeated`},
		{"other count", columns, "y\n7\n6\n", targetY, "make the counts agree"},
		{"too few labels", `"columns": ["a"]`, "", Spec{}, "does not fit the 3 rows and 3 columns"},
		{"turned", columns, "", stating(data.Layout{SamplesIn: data.InColumns}), "one row per sample"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			saveArray(t, "x.npy", []float32{1.5, 5, 2}, []float32{3.5, 6, 4}, []float32{0.5, 7, 9})
			saveBytes(t, "x.labels.json", []byte("{"+c.labels+"}"))
			if c.spec.Data = []string{"x.npy"}; c.sheet != "" {
				c.spec.Samples = "sheet.csv"
				saveBytes(t, c.spec.Samples, []byte(c.sheet))
			}
			set, err := Open(t.Context(), c.spec)
			got := fmt.Sprint(err)
			if err == nil {
				values := openedValues(t, set, err)
				got = fmt.Sprintf("%v %q %v", set.IDs, set.Space.Names, values.Data)
				again, err := Reopen(t.Context(), set.Origins, set.Space)
				if reread := openedValues(t, again, err); !sameValues(reread.Data, values.Data) {
					t.Errorf("read again, the values are %v", reread.Data)
				}
			}
			if !strings.Contains(got, c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
