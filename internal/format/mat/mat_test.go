package mat

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.org/sigspace/data"
)

// builder writes MAT-files by the specification.
type builder struct {
	order    binary.ByteOrder
	compress bool
}

var builders = []builder{{binary.LittleEndian, false}, {binary.LittleEndian, true}, {binary.BigEndian, false}, {binary.BigEndian, true}}

func (b builder) pack(values any) []byte {
	packed, err := binary.Append(nil, b.order, values)
	if err != nil {
		panic(err)
	}
	return packed
}

func (b builder) element(kind uint32, values any) []byte {
	packed := b.pack(values)
	tag := []uint32{kind, uint32(len(packed))}
	if len(packed) > 0 && len(packed) <= 4 {
		tag = []uint32{kind | tag[1]<<16}
	}
	packed = append(b.pack(tag), packed...)
	return append(packed, make([]byte, -len(packed)&7)...)
}

func (b builder) array(name string, flags uint32, shape []int32, parts ...[]byte) []byte {
	return b.element(matrixType, slices.Concat(b.element(6, []uint32{flags, 0}), b.element(5, shape), b.element(1, []byte(name)), slices.Concat(parts...)))
}

func (b builder) file(arrays ...[]byte) []byte {
	file := append(bytes.Repeat([]byte(" "), 124), b.pack([]uint16{0x100, 'M'<<8 | 'I'})...)
	for _, array := range arrays {
		if b.compress {
			var deflated bytes.Buffer
			w := zlib.NewWriter(&deflated)
			_, _ = w.Write(array)
			_ = w.Close()
			array = append(b.pack([]uint32{compressedType, uint32(deflated.Len())}), deflated.Bytes()...)
		}
		file = append(file, array...)
	}
	return file
}

func (b builder) study() []byte {
	one, shape := []int32{1, 1}, []int32{2, 3}
	return b.file(
		b.array("small", doubleClass, shape, b.element(3, []int16{1, 4, 2, 5, -3, 6})),
		b.array("set", objectClass, one, b.element(1, []byte("dataset")), b.element(5, int32(5)), b.element(1, []byte("name\x00none\x00data\x00")),
			b.array("", charClass, one, b.element(4, uint16('a'))), b.element(matrixType, []byte{}),
			b.array("", doubleClass, shape, b.element(9, []float64{0.1, 4, 2, 5, 3, 6}))),
		b.array("tiny", 9, one, b.element(2, uint8(200))),
		b.array("z", doubleClass|complexFlag, one), b.array("s", sparseClass, one), b.array("c", cellClass, one))
}

func describe(file []byte, turn bool) (string, error) {
	variables, err := List(context.Background(), bytes.NewReader(file), int64(len(file)))
	var text string
	for _, v := range variables {
		if text += v.Name + " "; v.Shape == nil {
			text += strings.Split(v.Unfit, ";")[0] + "\n"
			continue
		}
		if turn {
			v.Transpose()
		}
		values, err := Read[float64](context.Background(), bytes.NewReader(file), v, []int{v.Rows - 1, 0})
		if err != nil {
			return "", err
		}
		text += fmt.Sprintln(values)
	}
	return text, err
}

func TestVariablesInEveryEncoding(t *testing.T) {
	const want = "small [[4 5 6] [1 2 -3]]\nset a struct or object\nset.name text\n" +
		"set.data [[4 5 6] [0.1 2 3]]\ntiny [[200] [200]]\nz complex\ns sparse\nc a cell array\n"
	for _, b := range builders {
		if got, err := describe(b.study(), false); got != want {
			t.Errorf("%v: got %s, %v", b, got, err)
		}
		if got, err := describe(b.study(), true); !strings.HasPrefix(got, "small [[-3 6] [1 4]]") {
			t.Errorf("%v, turned: got %s, %v", b, got, err)
		}
	}
}

// unclosed compresses an array and never ends the stream.
func (b builder) unclosed(array []byte) []byte {
	var deflated bytes.Buffer
	w := zlib.NewWriter(&deflated)
	_, _ = w.Write(array)
	_ = w.Flush()
	return slices.Concat(b.file(), b.pack([]uint32{compressedType, uint32(deflated.Len())}), deflated.Bytes())
}

func TestAnUnclosedStreamMustHoldItsWholeArray(t *testing.T) {
	b := builders[0]
	array := b.array("x", doubleClass, []int32{1, 3}, b.element(3, []int16{1, 2, 3}))
	if got, err := describe(b.unclosed(array), false); got != "x [[1 2 3] [1 2 3]]\n" {
		t.Errorf("got %s, %v", got, err)
	}
	for _, wrong := range [][]byte{array[:len(array)-1], array[:len(array)-4], append(array, 0)} {
		if _, err := describe(b.unclosed(wrong), false); !errors.Is(err, errDamaged) {
			t.Errorf("%d of %d bytes: got %v", len(wrong), len(array), err)
		}
	}
}

func (b builder) level4() []byte {
	var machine uint32
	if b.order == binary.BigEndian {
		machine = 1000
	}
	return slices.Concat(
		b.pack(level4Header{machine + 51, 1, 1, 0, 2}), []byte("t\x00a"),
		b.pack(level4Header{machine, 1, 1, 1, 2}), []byte("z\x00"), b.pack([]float64{1, 2}),
		b.pack(level4Header{machine + 30, 2, 2, 0, 2}), []byte("x\x00"), b.pack([]int16{1, 3, 2, -4}))
}

func TestLevel4(t *testing.T) {
	for _, b := range builders {
		file := b.level4()
		if got, err := describe(file, false); got != "t text\nz complex\nx [[3 -4] [1 2]]\n" {
			t.Errorf("%v: got %s, %v", b, got, err)
		}
		if _, err := describe(file[:len(file)-1], false); !errors.Is(err, errDamaged) {
			t.Errorf("%v, cut: got %v", b, err)
		}
	}
}

func TestBadFiles(t *testing.T) {
	b := builders[1]
	sound := b.file(b.array("x", doubleClass, []int32{1, 2}, b.element(9, []float64{1, 2})))
	flipped := slices.Clone(sound)
	flipped[len(flipped)-1]++
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"cut":      {sound[:len(sound)-5], "cut short"},
		"checksum": {flipped, "damaged"},
		"promise":  {b.file(b.array("x", doubleClass, []int32{2e4, 2e4}, b.pack([]uint32{9, 32e8}))), "damaged"},
		"HDF5":     {append(make([]byte, 124), "\x00\x02IM"...), "7.3"},
		"text":     {[]byte("1 2 3"), "not a whole MAT-file"},
	} {
		if _, err := describe(c.file, false); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, b := range builders {
		f.Add(b.study())
		f.Add(b.level4())
		f.Add(b.unclosed(b.array("x", doubleClass, []int32{1, 1}, b.element(9, 1.5))))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		_, straight := describe(file, false)
		if _, turned := describe(file, true); (straight == nil) != (turned == nil) {
			t.Errorf("%v, but turned: %v", straight, turned)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, builder := range builders[:2] {
		for _, cols := range []int{2000, 20000} {
			values := make([]float64, 100*cols)
			for i := range values {
				values[i] = 1 / float64(i+1)
			}
			file := bytes.NewReader(builder.file(builder.array("x", doubleClass, []int32{100, int32(cols)}, builder.element(9, values))))
			b.Run(fmt.Sprintf("100x%d,compressed=%v", cols, builder.compress), func(b *testing.B) {
				b.SetBytes(int64(8 * len(values)))
				b.ReportAllocs()
				for b.Loop() {
					variables, err := List(b.Context(), file, file.Size())
					if err == nil {
						_, err = Read[float64](b.Context(), file, variables[0], data.Indices(100))
					}
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestThreeDimensionsHaveARowForEachPlaceAlongTheFirst(t *testing.T) {
	for _, b := range builders {
		file := b.file(b.array("z", doubleClass, []int32{2, 1, 3}, b.element(3, []int16{1, 4, 2, 5, 3, 6})))
		variables, err := List(t.Context(), bytes.NewReader(file), int64(len(file)))
		if err != nil {
			t.Fatal(err)
		}
		values, err := Read[float64](t.Context(), bytes.NewReader(file), variables[0], []int{1})
		if got := fmt.Sprint(variables[0].Shape, values, err); got != "[2 1 3] [[4 5 6]] <nil>" || variables[0].Unfit == "" {
			t.Errorf("got %s, %q", got, variables[0].Unfit)
		}
	}
}
