package input

import (
	"strings"
	"testing"
)

func TestBinarySpectraAreRefusedByName(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct{ name, start, want string }{
		{"a.SPC", "", "SPC spectra"},
		{"new.bin", "\x80\x4b\x04\x80", "SPC spectra"},
		{"old", "\x00\x4d\x05\x00", "SPC spectra"},
		{"a.12", "", "Bruker OPUS"},
		{"soil", "\x0a\x0a\xfe\xfe", "Bruker OPUS"},
		{"picture", "BM\x36\x00", "not a text table"},
	} {
		saveBytes(t, c.name, append([]byte(c.start), make([]byte, 600)...))
		for _, spec := range []Spec{dataFiles(c.name), withSheet(t, Spec{}, "file,y|"+c.name+",1")} {
			if _, err := Open(t.Context(), spec); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s: want %q, got %v", c.name, c.want, err)
			}
		}
	}
	saveBytes(t, "table.1", []byte("id,a\nLK,1\n"))
	if _, err := kindOfFile("table.1"); err != nil {
		t.Errorf("text with a numbered extension: got %v", err)
	}
}
