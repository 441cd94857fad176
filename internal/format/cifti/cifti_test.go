package cifti

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/nifti"
)

const (
	volumeXML = `<Volume VolumeDimensions="4,3,2"><TransformationMatrixVoxelIndicesIJKtoXYZ MeterExponent="-2">
		-0.5 0 0 9  0 0.5 0 -12  0 0 0.5 -7  0 0 0 1</TransformationMatrixVoxelIndicesIJKtoXYZ></Volume>`
	// The models are out of order, as the specification allows.
	denseXML = `<MatrixIndicesMap AppliesToMatrixDimension="1" IndicesMapToDataType="CIFTI_INDEX_TYPE_BRAIN_MODELS">` + volumeXML + `
		<BrainModel IndexOffset="2" IndexCount="1" ModelType="CIFTI_MODEL_TYPE_VOXELS" BrainStructure="CIFTI_STRUCTURE_THALAMUS_LEFT"><VoxelIndicesIJK>3 2 1
		</VoxelIndicesIJK></BrainModel>
		<BrainModel IndexOffset="0" IndexCount="2" ModelType="CIFTI_MODEL_TYPE_SURFACE" BrainStructure="CIFTI_STRUCTURE_CORTEX_LEFT" SurfaceNumberOfVertices="7">
		<VertexIndices>6 4</VertexIndices></BrainModel></MatrixIndicesMap>`
	parcelsXML = `<MatrixIndicesMap AppliesToMatrixDimension="1" IndicesMapToDataType="CIFTI_INDEX_TYPE_PARCELS">` + volumeXML + `
		<Surface BrainStructure="CIFTI_STRUCTURE_CORTEX_LEFT" SurfaceNumberOfVertices="7"/>
		<Parcel Name="V1"><Vertices BrainStructure="CIFTI_STRUCTURE_CORTEX_LEFT">0 5</Vertices></Parcel>
		<Parcel Name="a&lt;b"><VoxelIndicesIJK>1 0 0 0 1 0</VoxelIndicesIJK></Parcel>
		<Parcel Name="both"><Vertices BrainStructure="CIFTI_STRUCTURE_CORTEX_LEFT">2</Vertices><VoxelIndicesIJK>0 0 1</VoxelIndicesIJK></Parcel></MatrixIndicesMap>`
	seriesXML = `<MatrixIndicesMap AppliesToMatrixDimension="0" IndicesMapToDataType="CIFTI_INDEX_TYPE_SERIES"/>`
	labelsXML = `<MatrixIndicesMap AppliesToMatrixDimension="0" IndicesMapToDataType="CIFTI_INDEX_TYPE_LABELS">
		<NamedMap><MapName>first</MapName><LabelTable><Label Key="3" Red="1">V1</Label></LabelTable></NamedMap>
		<NamedMap><MapName>second</MapName></NamedMap></MatrixIndicesMap>`
)

var grid = data.NewGrid([3]int{4, 3, 2}, [3][4]float64{{-5, 0, 0, 90}, {0, 5, 0, -120}, {0, 0, 5, -70}})

func matrixXML(axes ...string) string {
	return `<CIFTI Version="2"><Matrix>` + strings.Join(axes, "") + `</Matrix></CIFTI>`
}

// container holds the values 1 to 6.
func container(text string, columns int) []byte {
	var out bytes.Buffer
	_ = nifti.WriteCIFTI(&out, 3000, "", []byte(text), columns, []float32{1, 2, 3, 4, 5, 6})
	return out.Bytes()
}

// readMaps reads content as a file. Nil maps stand for the first and the last, at their first positions.
func readMaps(t *testing.T, folder string, content []byte, maps []int, positions []int32) (*File, [][]float32, error) {
	path := filepath.Join(folder, "a.nii")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	var r nifti.Reader
	defer r.Close()
	f, err := Open(t.Context(), &r, path)
	if err != nil {
		return nil, nil, err
	}
	if maps == nil {
		maps, positions = slices.Compact([]int{0, f.Maps - 1}), []int32{0, 1, 2}[:min(3, f.Brain.Size())]
	}
	rows := make([][]float32, len(maps))
	for i := range rows {
		rows[i] = make([]float32, len(positions))
	}
	return f, rows, Read(t.Context(), &r, f, rows, maps, positions)
}

func TestBrainsAreReadAndWritten(t *testing.T) {
	want := [][]float32{{1, 3, 5}, {2, 4, 6}}
	for text, brain := range map[string]*data.Brain{
		denseXML: {Format: data.CIFTI, Grid: grid, Structures: []data.Structure{
			{Name: data.LeftCortex, Vertices: 7, Indices: []int32{6, 4}}, {Name: "THALAMUS_LEFT", Indices: []int32{23}},
		}},
		parcelsXML: {Format: data.CIFTI, Grid: grid, Parcels: []string{"V1", "a<b", "both"}, Structures: []data.Structure{
			{Name: data.LeftCortex, Vertices: 7, Indices: []int32{0, 5, 2}, Parcel: []int32{0, 0, 2}}, {Indices: []int32{1, 4, 12}, Parcel: []int32{1, 1, 2}},
		}},
	} {
		var written, zipped bytes.Buffer
		w := gzip.NewWriter(&zipped)
		if err := Write(&written, brain, []string{"</MapName>", "b"}, want); err != nil {
			t.Fatal(err)
		}
		_, _ = w.Write(written.Bytes())
		w.Close()
		for i, content := range [][]byte{container(matrixXML(seriesXML, text), 2), written.Bytes(), zipped.Bytes()} {
			f, got, err := readMaps(t, t.TempDir(), content, nil, nil)
			if err != nil || !reflect.DeepEqual(f.Brain, brain) || !reflect.DeepEqual(got, want) || i > 0 && f.Names[0] != "</MapName>" {
				t.Errorf("file %d: got %+v, %v, %v", i, f, got, err)
			}
		}
	}
}

func TestLabelsAndATransposedMatrix(t *testing.T) {
	turned := strings.NewReplacer(`Dimension="0"`, `Dimension="1"`, `Dimension="1"`, `Dimension="0"`).Replace(matrixXML(labelsXML, denseXML))
	f, got, err := readMaps(t, t.TempDir(), container(turned, 3), nil, nil)
	if err != nil || !reflect.DeepEqual(got, [][]float32{{1, 2, 3}, {4, 5, 6}}) || f.Labels[0][3] != "V1" || f.Names[1] != "second" {
		t.Errorf("got %+v, %v, %v", f, got, err)
	}
}

func TestSomeMapsOfALongSeriesAtSomePositions(t *testing.T) {
	const frames, vertices = 300, 1000
	maps := make([][]float32, frames)
	for m := range maps {
		for v := range vertices {
			maps[m] = append(maps[m], float32(m*vertices+v))
		}
	}
	var out bytes.Buffer
	if err := Write(&out, data.WholeSurface(data.CIFTI, data.LeftCortex, vertices), make([]string, frames), maps); err != nil {
		t.Fatal(err)
	}
	wanted, positions := []int{1, 2, 299}, []int32{3, 4, 9, 438, 439, 440, 998, 999}
	_, got, err := readMaps(t, t.TempDir(), out.Bytes(), wanted, positions)
	for i, m := range wanted {
		for j, position := range positions {
			if err != nil || got[i][j] != maps[m][position] {
				t.Fatalf("got %v, %v", got, err)
			}
		}
	}
}

func badXML() map[string]string {
	changed := func(from, to string) string { return strings.Replace(matrixXML(seriesXML, denseXML), from, to, 1) }
	return map[string]string{
		"no vertex or voxel":    matrixXML(seriesXML, `<MatrixIndicesMap AppliesToMatrixDimension="1" IndicesMapToDataType="CIFTI_INDEX_TYPE_PARCELS"><Parcel/><Parcel/><Parcel/></MatrixIndicesMap>`),
		"CIFTI-1":               changed(`Version="2"`, `Version="1.0"`),
		"unexpected EOF":        matrixXML()[:19],
		"dimension 0":           matrixXML(denseXML),
		"--edges":               matrixXML(strings.Replace(parcelsXML, `Dimension="1"`, `Dimension="0,1"`, 1)),
		"belong to no vertices": changed("BRAIN_MODELS", "SCALARS"),
		"vertex 7 of 7":         changed("6 4", "7 4"),
		"whole numbers":         changed("6 4", "-6 4"),
		"promises 2":            changed("6 4", "6"),
		"promises 1 after 1":    changed(`IndexOffset="2"`, `IndexOffset="1"`),
		"outside the volume":    changed("3 2 1", "3 3 1"),
		"lack a volume":         changed(volumeXML, ""),
		"affine holds":          changed("-12", "NaN"),
		"from 1 to 10000000":    changed(`Vertices="7"`, `Vertices="99999999999"`),
		"names 0 maps":          changed("SERIES", "SCALARS"),
		"not declared":          matrixXML(seriesXML, strings.Replace(parcelsXML, "LEFT", "RIGHT", 1)),
	}
}

func TestBadFilesAreExplained(t *testing.T) {
	whole := container(matrixXML(seriesXML, denseXML), 2)
	files := map[string][]byte{"cut short": whole[:len(whole)-1], "not CIFTI-2": nil, "the matrix has 2": container(matrixXML(seriesXML, denseXML), 3)}
	for want, text := range badXML() {
		files[want] = container(text, 2)
	}
	for want, content := range files {
		if _, _, err := readMaps(t, t.TempDir(), content, nil, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add(container(matrixXML(labelsXML, denseXML), 2))
	f.Add(container(matrixXML(seriesXML, parcelsXML), 2))
	for _, text := range badXML() {
		f.Add(container(text, 2))
	}
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, content []byte) {
		file, _, err := readMaps(t, folder, content, nil, nil)
		if err != nil {
			return
		}
		if len(file.Brain.Structures) == 0 || !file.Brain.Same(file.Brain.Clone()) {
			t.Fatalf("accepted %+v", file.Brain)
		}
		var out bytes.Buffer
		if err := Write(&out, file.Brain, []string{"a"}, [][]float32{make([]float32, file.Brain.Size())}); err != nil {
			t.Fatal(err)
		}
		if again, _, err := readMaps(t, folder, out.Bytes(), nil, nil); err != nil || again.Brain.Size() != file.Brain.Size() {
			t.Errorf("%+v did not come back: %v", file.Brain, err)
		}
	})
}
