package librarytest

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"io"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/nlpodyssey/safetensors"

	"example.org/sigspace/internal/oracle"
)

// sameResultFile checks that two files of results differ only in their numbers, and by at most 1e-6.
func sameResultFile(t *testing.T, got, want string) {
	t.Helper()
	a, b := oracle.Must(os.ReadFile(got)), oracle.Must(os.ReadFile(want))
	switch filepath.Ext(got) {
	case ".gz":
		const header = 352
		a, b = oracle.Must(io.ReadAll(oracle.Must(gzip.NewReader(bytes.NewReader(a))))), oracle.Must(io.ReadAll(oracle.Must(gzip.NewReader(bytes.NewReader(b)))))
		sameBinary[float32](t, got, a[header:], b[header:])
	case ".safetensors":
		ours, theirs := oracle.Must(safetensors.Deserialize(a)), oracle.Must(safetensors.Deserialize(b))
		if ours.Len() != theirs.Len() {
			t.Fatalf("the model has the tensors %v, want %v", ours.Names(), theirs.Names())
		}
		for _, tensor := range theirs.Tensors() {
			own, _ := ours.Tensor(tensor.Name)
			switch tensor.TensorView.DType() {
			case safetensors.F64:
				sameBinary[float64](t, tensor.Name, own.Data(), tensor.TensorView.Data())
			case safetensors.I32:
				sameBinary[int32](t, tensor.Name, own.Data(), tensor.TensorView.Data())
			default:
				sameText(t, tensor.Name, own.Data(), tensor.TensorView.Data())
			}
		}
	default:
		sameText(t, got, a, b)
	}
}

func sameBinary[T int32 | float32 | float64](t *testing.T, what string, got, want []byte) {
	t.Helper()
	decode := func(content []byte) (wide []float64) {
		values := make([]T, len(content)/binary.Size(T(0)))
		oracle.Must(binary.Decode(content, binary.LittleEndian, values))
		for _, v := range values {
			if math.IsNaN(float64(v)) { // the mean of a feature that is left out
				v = -1
			}
			wide = append(wide, float64(v))
		}
		return wide
	}
	oracle.Near(t, what, decode(got), decode(want), 1e-6)
}

func sameText(t *testing.T, what string, got, want []byte) {
	t.Helper()
	if err := oracle.SameText(got, want); err != nil {
		t.Fatalf("%s: %v", what, err)
	}
}
