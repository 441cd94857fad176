package modelfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/nlpodyssey/safetensors"
	"github.com/zeebo/xxh3"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/numeric/kernel"
	"example.org/sigspace/internal/numeric/linalg"
)

// Version is the model format that this release writes; see docs/model-format.md.
const Version = 2

const (
	versionKey      = "sigspace_format"
	checksumKey     = "xxh3"
	descriptionName = "description"
)

// errDamaged reports a model file that is not as it was written.
var errDamaged = errors.New("is damaged, or is no sigspace model; copy it again, or fit again")

// Archived is a value that is kept as JSON, its large arrays apart.
type Archived interface {
	// Tensors names the arrays, each a *[]float64, *[]int32 or **data.Matrix.
	// Empty ones are not stored. In reading it is called after the JSON is decoded.
	Tensors() map[string]any
}

// WriteArchive writes value as a safetensors file.
func WriteArchive(w io.Writer, value Archived) error {
	description, err := json.Marshal(value)
	if err != nil {
		return err
	}
	tensors := map[string]safetensors.TensorView{}
	fields := value.Tensors()
	fields[descriptionName] = &description
	for name, field := range fields {
		if tensor := encode(field); tensor.DataLen() > 0 {
			tensors[name] = tensor
		}
	}
	return safetensors.SerializeToWriter(tensors, map[string]string{versionKey: strconv.Itoa(Version), checksumKey: checksum(tensors)}, w)
}

// ReadArchive fills value from the content of a file that WriteArchive wrote.
func ReadArchive(content []byte, value Archived) error {
	_, header, err := safetensors.ReadMetadata(content)
	if err != nil {
		return errDamaged
	}
	version, _ := strconv.Atoi(header.Metadata()[versionKey])
	if version > Version {
		return fmt.Errorf("has model format %d, and this sigspace reads up to %d; install a newer sigspace", version, Version)
	}
	file, err := safetensors.Deserialize(content)
	if err != nil || version < 1 {
		return errDamaged
	}
	tensors := map[string]safetensors.TensorView{}
	for _, tensor := range file.Tensors() {
		tensors[tensor.Name] = tensor.TensorView
	}
	if checksum(tensors) != header.Metadata()[checksumKey] || json.Unmarshal(tensors[descriptionName].Data(), value) != nil {
		return errDamaged
	}
	for name, field := range value.Tensors() {
		if tensor, ok := tensors[name]; ok && !decode(tensor, field) {
			return errDamaged
		}
	}
	return nil
}

func checksum(tensors map[string]safetensors.TensorView) string {
	hash := xxh3.New()
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		_, _ = hash.WriteString(name)
		_, _ = hash.Write(tensors[name].Data())
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

func encode(field any) safetensors.TensorView {
	switch field := field.(type) {
	case *[]byte:
		return view(safetensors.U8, *field, uint64(len(*field)))
	case *[]int32:
		return view(safetensors.I32, *field, uint64(len(*field)))
	case *[]float64:
		return view(safetensors.F64, *field, uint64(len(*field)))
	}
	m := *field.(**data.Matrix)
	if m == nil {
		return safetensors.TensorView{}
	}
	if m.Stride != m.Cols {
		m = m.Clone()
	}
	return view(safetensors.F64, m.Data[:m.Rows*m.Cols], uint64(m.Rows), uint64(m.Cols))
}

func view[T kernel.Number](kind safetensors.DType, values []T, shape ...uint64) safetensors.TensorView {
	tensor, _ := safetensors.NewTensorView(kind, shape, kernel.Bytes(values)) // fails only if the shape does not fit the values
	return tensor
}

func decode(tensor safetensors.TensorView, field any) bool {
	switch field := field.(type) {
	case *[]int32:
		return fill(field, tensor, safetensors.I32, 1)
	case *[]float64:
		return fill(field, tensor, safetensors.F64, 1)
	}
	var values []float64
	if !fill(&values, tensor, safetensors.F64, 2) {
		return false
	}
	*field.(**data.Matrix) = linalg.Wrap(int(tensor.Shape()[0]), int(tensor.Shape()[1]), values)
	return true
}

func fill[T kernel.Number](values *[]T, tensor safetensors.TensorView, kind safetensors.DType, axes int) bool {
	if tensor.DType() != kind || len(tensor.Shape()) != axes || tensor.DataLen() == 0 {
		return false
	}
	*values = make([]T, tensor.DataLen()/kind.Size())
	copy(kernel.Bytes(*values), tensor.Data())
	return true
}
