package store

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.org/sigspace/internal/oracle"
)

func writing(text string, then func() error) func(*Folder) error {
	return func(folder *Folder) error {
		return folder.Write("sub/file", func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return errors.Join(err, then())
		})
	}
}

func succeed() error { return nil }

func TestAFailedJobLeavesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, fail := range []func() error{func() error { return io.ErrShortWrite }, func() error { cancel(); return nil }} {
		parent := t.TempDir()
		if err := Publish(ctx, filepath.Join(parent, "a", "b"), false, writing("new", fail)); err == nil {
			t.Error("no error")
		}
		if left := oracle.Must(os.ReadDir(parent)); len(left) > 0 {
			t.Errorf("left %v", left)
		}
	}
}

func TestOnlyOurOwnFolderIsReplaced(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "result")
	file := filepath.Join(dir, "sub", "file")
	step := func(err error, wantErr, wantContent string) {
		t.Helper()
		if (err == nil) != (wantErr == "") || err != nil && !strings.Contains(err.Error(), wantErr) {
			t.Fatalf("error %v, want %q", err, wantErr)
		}
		if got := string(oracle.Must(os.ReadFile(file))); got != wantContent || len(oracle.Must(os.ReadDir(filepath.Dir(dir)))) != 1 {
			t.Fatalf("content %q, want %q and nothing beside the result", got, wantContent)
		}
	}
	ctx := t.Context()
	step(Publish(ctx, dir, false, writing("first", succeed)), "", "first")
	step(Publish(ctx, dir, false, writing("second", succeed)), "--force", "first")
	step(Publish(ctx, dir, true, writing("second", func() error { return io.ErrShortWrite })), "short write", "first")
	step(Publish(ctx, dir+"/", true, writing("second", succeed)), "", "second")
	step(CheckFolder(dir, true, file), "this job reads", "second")
	step(Publish(ctx, filepath.Dir(dir), true, writing("third", succeed)), "not a folder that sigspace wrote", "second")
	addNotes := func() error { return os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o600) }
	step(Publish(ctx, dir, true, writing("third", addNotes)), "notes.txt", "second")
}

func TestExchangeInSteps(t *testing.T) {
	a, b := t.TempDir(), t.TempDir()
	if err := errors.Join(os.WriteFile(filepath.Join(a, "new"), nil, 0o600), exchangeInSteps(a, b)); err != nil {
		t.Fatal(err)
	}
	if !exists(filepath.Join(b, "new")) || exists(filepath.Join(a, "new")) {
		t.Error("the folders were not swapped")
	}
}
