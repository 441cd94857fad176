package geometry

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/numeric/linalg"
)

func TestMapsOfEdgesAreSquare(t *testing.T) {
	file, values := Of(data.NewEdgeSpace([]string{"=a", "b", "b"})).MapFiles()[0], []float64{1, 2, math.NaN(), 4, 5, 6}
	for want, maps := range map[string]data.Maps{
		"node,'=a,b (1),b (2)\n'=a,0,1,2\nb (1),1,0,\nb (2),2,,0\n": {Names: []string{"u"}, Values: linalg.Wrap(1, 3, values[:3])},
		"map,node,'=a,b (1),b (2)\nu,'=a,1,1,2\nu,b (1),1,1,\nu,b (2),2,,1\nv,'=a,1,4,5\nv,b (1),4,1,6\nv,b (2),5,6,1\n": {
			Names: []string{"u", "v"}, Values: linalg.Wrap(2, 3, values), Background: 1,
		},
	} {
		var out strings.Builder
		if err := file.Write(&out, maps); err != nil || out.String() != want {
			t.Errorf("got %q, %v; want %q", out.String(), err, want)
		}
	}
}

func TestAPageOfMatricesIsSmallAndNamesTheStrongestEdge(t *testing.T) {
	for _, count := range []int{2, 10, 801} {
		nodes, random := make([]string, count), rand.New(rand.NewPCG(1, 2))
		for i := range nodes {
			nodes[i] = "<n" + strconv.Itoa(i)
		}
		space := data.NewEdgeSpace(nodes)
		values := linalg.New(1, space.Features)
		for j := range values.Data {
			values.Data[j] = random.NormFloat64()
		}
		values.Data[0], values.Data[space.EdgeBetween(count-1, count-2)] = math.NaN(), -9
		var page figure.Page
		var out strings.Builder
		page.Add("Maps", "", Of(space).Figures(values.Data, []figure.Map{{Kind: figure.Kind{Title: "weights"}, Name: "y", Values: values.Data}}, values)...)
		strongest := "&lt;n" + strconv.Itoa(count-2) + "–&lt;n" + strconv.Itoa(count-1)
		if err := page.Write(&out); err != nil || out.Len() > 3_000_000 || strings.Contains(out.String(), "<n0") ||
			!strings.Contains(out.String(), `"where":["`+strings.ReplaceAll(strongest, "&lt;", `\u003c`)+`"],"value":-9`) || !strings.Contains(out.String(), `>1</td><td class="">`+strongest) {
			t.Errorf("%d nodes: %d bytes, %v", count, out.Len(), err)
		}
	}
}
