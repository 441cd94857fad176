//go:build unix

package librarytest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.org/sigspace"
	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/npy"
	"example.org/sigspace/internal/oracle"
)

func TestAFileThatIsCutShortInUseIsAnError(t *testing.T) {
	s, in, out, ctx := simulate(1, 20, 7000, 2), t.TempDir(), t.TempDir(), t.Context()
	input := sigspace.Input{Data: []string{filepath.Join(in, "x.npy")}, Samples: filepath.Join(in, "sheet.csv")}
	array, sheet := new(bytes.Buffer), "id,y\n"
	for i, y := range s.y {
		sheet += fmt.Sprintf("%d,%g\n", i, y)
	}
	oracle.Must(0, npy.Write(ctx, array, data.Rows[float64](s.x)))
	oracle.Must(0, os.WriteFile(input.Samples, []byte(sheet), 0o600))
	for _, size := range []int{0, array.Len() / 2, array.Len() - 8} { // the last leaves every page, and so gives no fault
		oracle.Must(0, os.WriteFile(input.Data[0], array.Bytes(), 0o600))
		set := oracle.Must(sigspace.Open(ctx, input))
		result := oracle.Must(sigspace.Fit(ctx, set, quickly(sigspace.Study{Target: "y"})))
		oracle.Must(0, os.Truncate(input.Data[0], int64(size)))
		errs := map[string]error{}
		_, errs["fit"] = sigspace.Fit(ctx, set, quickly(sigspace.Study{Target: "y"}))
		_, errs["prep"] = sigspace.Fit(ctx, set, quickly(sigspace.Study{Target: "y", Prep: "snv,scale"}))
		_, errs["pca"] = sigspace.PCA(ctx, set, sigspace.PCAOptions{})
		_, errs["predict"] = result.Model.Predict(ctx, set, sigspace.PredictOptions{})
		_, errs["inspect"] = sigspace.Inspect(ctx, set)
		errs["embed"] = result.Save(ctx, filepath.Join(out, "result"), sigspace.SaveOptions{Embed: true})
		errs["dump"] = sigspace.Dump(ctx, set, filepath.Join(out, "dump.npy"), false)
		errs["close"] = set.Close()
		for verb, err := range errs {
			if text := fmt.Sprint(err); !strings.Contains(text, "x.npy: was cut short") && !strings.Contains(text, `sample "19" has changed`) {
				t.Errorf("%s, cut to %d bytes: got %v", verb, size, err)
			}
		}
		if left := oracle.Must(os.ReadDir(out)); len(left) > 0 {
			t.Errorf("cut to %d bytes, left behind: %v", size, left)
		}
	}
}
