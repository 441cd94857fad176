package kernel

import (
	"slices"
	"testing"
)

func TestRowKernelsOfEverySet(t *testing.T) {
	for _, set := range slices.Backward(doubles) { // the best comes last, and stays
		rowsOnAVX512, rowsOnAVX2 = set.Name == "AVX-512", set.Name == "AVX2"
		t.Run(set.Name, checkRowKernels)
		t.Run(set.Name, checkExpAndTanh)
		t.Run(set.Name, checkLog)
	}
}
