package table

import (
	"math"
	"strings"
	"testing"
)

func TestWriterKeepsTextAsText(t *testing.T) {
	var out strings.Builder
	w := NewWriter(&out)
	w.Text("=1+1", "@x", "+cmd", "-1+2", "\t=1", "-Inf", "-1", "+2.5", "a,b", `say "hi"`, "a;=1", "<script>")
	w.EndRow()
	w.Number(0.1, math.NaN(), -1e6, 1e-7, 1.0/3)
	w.EndRow()
	want := `'=1+1,'@x,'+cmd,'-1+2,"'` + "\t" + `=1",'-Inf,-1,+2.5,"a,b","say ""hi""","a;=1",<script>` + "\n" +
		"0.1,,-1000000,1e-07,0.3333333333333333\n"
	if err := w.Flush(); err != nil || out.String() != want {
		t.Errorf("got %s, %v", out.String(), err)
	}
}
