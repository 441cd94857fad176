package input

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

// saveStack writes a .npy file whose value at each place is given, with a trailing index of 0 for two dimensions.
func saveStack(t *testing.T, path string, shape []int, byColumn bool, at func(place [3]int) float32) {
	header := fmt.Sprintf("{'descr': '<f4', 'fortran_order': %s, 'shape': (%s)}", map[bool]string{true: "True", false: "False"}[byColumn], strings.ReplaceAll(shapeText(shape), " ×", ","))
	content := fmt.Appendf(nil, "\x93NUMPY\x01\x00\x76\x00%-118s", header)
	size := append(slices.Clone(shape), 1)
	for n := range size[0] * size[1] * size[2] {
		place := [3]int{n / size[2] / size[1], n / size[2] % size[1], n % size[2]}
		if byColumn {
			place = [3]int{n % size[0], n / size[0] % size[1], n / size[0] / size[1]}
		}
		content = binary.LittleEndian.AppendUint32(content, math.Float32bits(at(place)))
	}
	saveBytes(t, path, content)
}

// edgeValue tells every edge of every sample apart.
func edgeValue(sample, a, b int) float32 {
	return float32(100*sample + 10*(min(a, b)+1) + max(a, b) + 1)
}

func enterConnectomes(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"abc.csv":      "node,a,b,c|a,1,12,13|b,12,1,23|c,13,23,1",
		"cab.csv":      "c,a,b|Inf,13,23|13,Inf,12|23,12,Inf",
		"crossed.csv":  ",a,b,c|c,13,23,0|a,0,12,13|b,12,0,23",
		"cab-low.csv":  "c,a,b|0,0,0|13,0,0|23,12,0",
		"plain.txt":    "NaN 12 13|12 NaN 23|13 23 NaN",
		"upper.txt":    "0 12 13|0 0 23|0 0 0",
		"pandas.csv":   ",0,1,2|0,1,12,13|1,12,1,23|2,13,23,1",
		"r.csv":        ",X7.a,b.x,c|7 a,1,12,13|b-x,12,1,23|c,13,23,1",
		"ab.csv":       "a,b|1,12|12,1",
		"abcd.csv":     "a,d,b,c|1,9,12,13|9,1,9,9|12,9,1,23|13,9,23,1",
		"twins.csv":    "a,a,c|1,12,13|12,1,23|13,23,1",
		"twins2.csv":   "c,a,a|1,13,23|13,1,12|23,12,1",
		"unlike.csv":   ",a,b,c|a,1,12,13|x,12,1,23|c,13,23,1",
		"rounded.txt":  "1 12.0078125 13|11.9921875 1 23|13 23 1",
		"directed.csv": "a,b,c|1,12,13|12,1,23|13,22,1",
		"drifting.txt": "1 12.1 13.1|12 1 23.1|13 23 1",
		"gaps.csv":     "a,b,c|1,,Inf|12,1,23|Inf,23,1",
		"coded.csv":    "0,4,5,6|4,0,12,13|5,12,0,23|6,13,23,0",
		"nodes.txt":    "Left a|Left b|Right a",
		"dseg.tsv":     "index\tname|0\tBackground|1\tc|2\tb|3\ta",
		"mixed.tsv":    "index\tname|2\tb|1\ta|3\tc",
		"two.txt":      "name|a|b",
	} {
		saveBytes(t, name, []byte(strings.ReplaceAll(text, "|", "\n")+"\n"))
	}
	saveStack(t, "one.npy", []int{3, 3}, false, func(p [3]int) float32 { return edgeValue(0, p[0], p[1]) })
	saveStack(t, "four.npy", []int{4, 4}, false, func(p [3]int) float32 { return edgeValue(0, p[0], p[1]) })
	saveStack(t, "two.npy", []int{2, 3, 3}, false, func(p [3]int) float32 { return edgeValue(p[0], p[1], p[2]) })
	saveStack(t, "flat.npy", []int{2, 3}, false, func([3]int) float32 { return 1 })
	saveStack(t, "directed.npy", []int{3, 3, 2}, true, func(p [3]int) float32 { return 1 + float32(count(p == [3]int{0, 2, 1})) })
}

// describeEdges writes what a set holds, or its error, and checks that it is the same when read again.
func describeEdges(t *testing.T, spec Spec) string {
	set, err := Open(t.Context(), spec)
	if err != nil {
		return err.Error()
	}
	values := fmt.Sprint(openedValues(t, set, nil).Data)
	again, err := Reopen(t.Context(), set.Origins, set.Space)
	if got := fmt.Sprint(openedValues(t, again, err).Data); got != values {
		t.Errorf("%v: read again, %s became %s", spec.Data, values, got)
	}
	return fmt.Sprint(set.Space.Names, " ", values, " ", set.Notes)
}

func TestEdges(t *testing.T) {
	enterConnectomes(t)
	const named, once, twice = "[a–b a–c b–c] ", "[12 13 23]", "[12 13 23 12 13 23]"
	model := data.NewEdgeSpace([]string{"a", "b", "c"})
	without := func(names ...string) Spec { return stating(data.Layout{Exclude: names}) }
	for _, c := range []struct {
		files string
		spec  Spec
		want  string
	}{
		{files: "abc.csv cab.csv", want: named + twice},
		{files: "abc.csv crossed.csv", want: named + twice},
		{files: "abc.csv cab-low.csv", want: named + twice},
		{files: "abc.csv plain.txt", want: "are taken to be in the order of abc.csv"},
		{files: "plain.txt upper.txt", want: "[1–2 1–3 2–3] " + twice},
		{files: "plain.txt pandas.csv", spec: Spec{Nodes: "nodes.txt"}, want: "[Left a–Left b Left a–Right a Left b–Right a] " + twice},
		{files: "upper.txt", want: "only the upper triangle"},
		{files: "r.csv", want: "[7 a–b-x 7 a–c b-x–c] " + once},
		{files: "twins.csv", want: "[a (1)–a (2) a (1)–c a (2)–c] " + once},
		{files: "rounded.txt", want: once},
		{files: "gaps.csv", want: "[NaN NaN 23]"},
		{files: "coded.csv", spec: stating(data.Layout{Header: "1"}), want: "[4–5 4–6 5–6] " + once},
		{files: "abc.csv", spec: Spec{Nodes: "dseg.tsv"}, want: "[c–b c–a b–a] [23 13 12]"},
		{files: "one.npy two.npy", want: "[12 13 23 12 13 23 112 113 123]"},
		{files: "ab.csv abc.csv", spec: without("c"), want: "[a–b] [12 12]"},
		{files: "four.npy", spec: without("2"), want: "[1–3 1–4 3–4] [13 14 34]"},
		{files: "abcd.csv", spec: Spec{Like: model}, want: named + once},
		{files: "one.npy", spec: Spec{Like: model}, want: named + once},

		{files: "cab.csv ab.csv", want: `ab.csv: it lacks 1 node of cab.csv: "c"`},
		{files: "abc.csv abcd.csv", want: `abcd.csv: it has 1 node that abc.csv lacks: "d"`},
		{files: "twins.csv twins2.csv", want: `several are called "a"`},
		{files: "plain.txt abc.csv", want: "fit with --nodes"},
		{files: "four.npy one.npy", want: "one.npy: it has 3 nodes without names, but four.npy has 4"},
		{files: "unlike.csv", want: `node 2 is called "x" in the first column, but "b"`},
		{files: "directed.csv", want: `directed.csv: the matrix is not symmetric: row "b", column "c" holds 23, but row "c", column "b" holds 22`},
		{files: "drifting.txt", want: "not symmetric"},
		{files: "directed.npy", want: `directed.npy:1: the matrix is not symmetric: row "1", column "3" holds 2,`},
		{files: "flat.npy", want: "the array is 2 × 3"},
		{files: "one.npy", spec: Spec{Nodes: "two.txt"}, want: "but two.txt has 2"},
		{files: "one.npy", spec: Spec{Nodes: "mixed.tsv"}, want: "do not ascend"},
		{files: "one.npy", spec: Spec{Nodes: "dseg.tsv", Like: model}, want: "not the model's nodes"},
		{files: "ab.csv", spec: Spec{Like: model}, want: "lacks 1 node of the model"},
		{files: "ab.csv", spec: without("a"), want: "an edge needs two nodes"},
		{files: "abc.csv", spec: stating(data.Layout{SamplesIn: data.InRows}), want: "leave out --samples-in"},
	} {
		c.spec.Data, c.spec.Edges = strings.Fields(c.files), c.spec.Like == nil
		if got := describeEdges(t, c.spec); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s\nwant %s", c.files, got, c.want)
		}
	}
}

func TestStacksInEveryOrder(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, samples := range []int{1, 2, 3, 4} { // and 3 nodes
		var want []float32
		for sample := range samples {
			want = append(want, edgeValue(sample, 0, 1), edgeValue(sample, 0, 2), edgeValue(sample, 1, 2))
		}
		for _, byColumn := range []bool{false, true} {
			saveStack(t, "first.npy", []int{samples, 3, 3}, byColumn, func(p [3]int) float32 { return edgeValue(p[0], p[1], p[2]) })
			saveStack(t, "last.npy", []int{3, 3, samples}, byColumn, func(p [3]int) float32 { return edgeValue(p[2], p[0], p[1]) })
			for _, file := range []string{"first.npy", "last.npy"} {
				if got := describeEdges(t, Spec{Data: []string{file}, Edges: true}); !strings.Contains(got, fmt.Sprint(want)) {
					t.Errorf("%s of %d, by column %v: got %s", file, samples, byColumn, got)
				}
			}
		}
	}
}

func TestEdgesByTheSheet(t *testing.T) {
	enterConnectomes(t)
	for _, c := range []struct {
		spec        Spec
		sheet, want string
	}{
		{Spec{}, "file,y|cab.csv,1|abc.csv,2", "[c–a c–b a–b] [13 23 12 13 23 12]"},
		{Spec{Pattern: "{id}.txt"}, "id,y|upper,1|plain,2", "[12 13 23 12 13 23]"},
		{Spec{Data: []string{"two.npy"}, Where: []string{"y=2"}}, "id,y|s,1|t,2", "[112 113 123]"},
		{Spec{}, "file,y|two.npy:1,1|one.npy,2", "[112 113 123 12 13 23]"},
	} {
		spec := withSheet(t, c.spec, c.sheet)
		if said := remarks(Open(t.Context(), spec)); !strings.Contains(said, "give --edges") {
			t.Errorf("%s: without the flag, got %s", c.sheet, said)
		}
		if spec.Edges = true; !strings.Contains(describeEdges(t, spec), c.want) {
			t.Errorf("%s: got %s", c.sheet, describeEdges(t, spec))
		}
	}
}

func TestMatricesWithoutTheFlag(t *testing.T) {
	enterConnectomes(t)
	for files, want := range map[string]bool{"abc.csv cab.csv": true, "upper.txt plain.txt": true, "one.npy": true, "two.npy": true, "directed.csv": false, "flat.npy": false} {
		if got := remarks(Open(t.Context(), dataFiles(strings.Fields(files)...))); strings.Contains(got, "give --edges") != want {
			t.Errorf("%s: got %s", files, got)
		}
	}
	if got := describeEdges(t, Spec{Data: []string{"one.npy"}, Layout: data.Layout{SamplesIn: data.InRows}}); strings.Contains(got, "--edges") {
		t.Errorf("with a stated layout: got %s", got)
	}
}

// remarks returns the error, or else all that is said of a set.
func remarks(set *data.Set, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(set.Notes, set.Warnings)
}

func TestSquareTablesStaySamples(t *testing.T) {
	t.Chdir(t.TempDir())
	saveBytes(t, "a.txt", []byte("1 2 3\n2 1 5\n3 5 1\n"))
	saveBytes(t, "b.txt", []byte("1 2 3\n"))
	saveBytes(t, "a.csv", []byte("id,x,y,z\np,1,2,3\nq,2,1,5\nr,3,5,1\n"))
	saveBytes(t, "b.csv", []byte("id,x,y,z\ns,1,2,3\n"))
	for extension, warnings := range map[string]int{".txt": 1, ".csv": 0} {
		set, err := Open(t.Context(), dataFiles("a"+extension, "b"+extension))
		if err != nil || len(set.IDs) != 4 || len(set.Warnings) != warnings {
			t.Errorf("%s: got %s", extension, remarks(set, err))
		}
	}
}

func TestNetworks(t *testing.T) {
	t.Chdir(t.TempDir())
	named, unnamed := data.NewEdgeSpace([]string{"a", "b", "c", "d"}), data.NewEdgeSpace([]string{"1", "2", "3", "4"})
	const two = "Vis–Vis[1] Vis–Default mode[0 2 3 5] Default mode–Default mode[4] "
	for _, c := range []struct {
		space      *data.Space
		text, want string
	}{
		{named, "network,node,size|Default mode,d,1|Vis,c,2|Default mode,b,3|Vis,a,4|Other,e,5", two},
		{named, "a,Vis|b,Default mode|c,VIS|d,Default mode", two},
		{unnamed, "index,Yeo7_network|0,Vis|1,Default mode|2,Vis|3,Default mode", two},
		{unnamed, "Vis|Default mode|Vis|Default mode", two},
		{named, "node,network|a,1|b,2|c,n/a", `1–2[0] [nodes in no network, whose edges lie in no region: "c", "d"]`},
		{named, "node,network|w,1|x,2|a,1", "names only 1 of the 4 nodes"},
		{named, "node,network|a,1|b,2|a,2", `lists node "a" more often`},
		{named, "node,x,y|a,1,1|b,2,2", "which column holds the networks"},
		{unnamed, "network|A|B|A", "3 rows to pair by order with 4 nodes"},
		{unnamed, "index,network|2,A|1,B|3,A|4,B", "do not ascend"},
	} {
		saveBytes(t, "networks.csv", []byte(strings.ReplaceAll(c.text, "|", "\n")))
		atlas, err := ReadAtlas(t.Context(), []string{"networks.csv"}, "", c.space)
		got := fmt.Sprint(err)
		if err == nil {
			got = ""
			for _, region := range atlas.Regions {
				got += fmt.Sprint(region.Name, region.Features, " ")
			}
			got += fmt.Sprint(atlas.Doubts)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s", c.text, got)
		}
	}
}
