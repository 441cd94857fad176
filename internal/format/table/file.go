package table

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"example.org/sigspace/internal/memory"
)

// Open finds the table in a file: text, which may be in gzip, or a workbook.
// Part names a worksheet, and may be empty. The caller closes the table.
func Open(ctx context.Context, path, part string) (*Table, error) {
	return Options{}.Open(ctx, path, part)
}

// Open is [Open] with options.
func (o Options) Open(ctx context.Context, path, part string) (*Table, error) {
	return (&Table{Options: o}).open(ctx, path, part)
}

func (t *Table) open(ctx context.Context, path, part string) (*Table, error) {
	content, release, err := load(path)
	if err != nil {
		return nil, err
	}
	inflated := new(memory.Arena)
	t.Path, t.release = path, func() error { return errors.Join(release(), inflated.Close()) }
	if isZip(content) {
		t.Part = part
		err = t.parseWorkbook(ctx, content)
	} else {
		err = t.parse(memory.Into(ctx, inflated), content)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), t.Close())
	}
	if part != "" {
		t.Path += ":" + part
	}
	return t, nil
}

// Close lets go of the file. Text and numbers that were read stay valid.
func (t *Table) Close() error {
	release := t.release
	t.rows, t.release = nil, nil
	if release == nil {
		return nil
	}
	return release()
}

// load maps a file, or reads it if it is a pipe.
func load(path string) (content []byte, release func() error, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		return memory.Map(file, int(info.Size()))
	}
	content, err = io.ReadAll(file)
	return content, func() error { return nil }, err
}

// decode returns content as UTF-8, and the name of its encoding.
func decode(content []byte) (text []byte, name string, err error) {
	text, name = content, "utf-8"
	// The library judges by 1,024 bytes, so they start where ASCII ends. It
	// disregards a last character, hence the line end.
	if rest := content[asciiLength(content):]; len(rest) > 0 {
		encoding, found, _ := charset.DetermineEncoding(slices.Concat(rest[:min(len(rest), 1024)], []byte("\n")), "")
		if found != name {
			text, err = encoding.NewDecoder().Bytes(content)
			name = found
		}
	}
	if isBinary(text) {
		return nil, "", errors.New("this is not a text table; unpack it, or save it as CSV in UTF-8")
	}
	return bytes.TrimPrefix(text, []byte("\ufeff")), name, err
}

func asciiLength(b []byte) int {
	word := binary.LittleEndian.Uint64
	rest := b
	for len(rest) >= 32 && (word(rest)|word(rest[8:])|word(rest[16:])|word(rest[24:]))&0x8080808080808080 == 0 {
		rest = rest[32:]
	}
	for len(rest) > 0 && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(b) - len(rest)
}

// isBinary reports whether text starts with more control bytes than a stray few.
func isBinary(text []byte) bool {
	controls := 0
	for _, b := range text[:min(len(text), 512)] {
		if b < '\t' {
			controls++
		}
	}
	return controls > 6
}
