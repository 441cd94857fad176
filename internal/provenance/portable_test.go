//go:build unix

package provenance

import (
	"reflect"
	"testing"

	"example.org/sigspace/data"
)

func TestPortableChangesPathsAndNoOtherCell(t *testing.T) {
	t.Setenv("HOME", "/no/ann")
	record := func(id, file string) Record {
		return Record{IDs: []string{id + ":3"}, Origins: []data.Origin{{File: file}}, Rows: [][]string{{file, "/a/"}}}
	}
	for file, want := range map[string]string{
		"/no/study/result/a.nii": "{result}/a.nii", "/no/study/a.nii": "{result}/../a.nii",
		"/no/ann/scans/a.nii": "{home}/scans/a.nii", "/none/a.nii": "{result}/../../../none/a.nii",
	} {
		own := record(file, file)
		saved := own.Portable("/no/study/result")
		if back := saved.At("/no/study/result"); !reflect.DeepEqual(saved, record(want, want)) || !reflect.DeepEqual(back, record(file, file)) || !reflect.DeepEqual(own, back) {
			t.Errorf("%s is saved as %v, and comes back as %v", file, saved, back)
		}
	}
	if format1 := record("/old/a.nii", "/old/a.nii"); !reflect.DeepEqual(format1.At("/no/result"), format1) {
		t.Error("the absolute paths of format 1 have changed")
	}
}
