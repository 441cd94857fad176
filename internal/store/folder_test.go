package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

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

func TestAFileThatAppearsDuringTheWritingIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "page.html")
	err := PublishFile(t.Context(), path, false, 0o600, func(io.Writer) error { return os.WriteFile(path, []byte("theirs"), 0o600) })
	if got := string(oracle.Must(os.ReadFile(path))); got != "theirs" || !strings.Contains(fmt.Sprint(err), "--force") {
		t.Errorf("content %q and error %v, want the other file and a refusal", got, err)
	}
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

func TestAReplacementIsOnTheDiskBeforeTheOldResultGoes(t *testing.T) {
	parent := Resolve(t.TempDir())
	dir := filepath.Join(parent, "result")
	content := func(folder string) string {
		return string(oracle.Must(os.ReadFile(filepath.Join(folder, "sub", "file"))))
	}
	var mu sync.Mutex
	var failing string
	synced := map[string]string{} // what the result held at the time
	defer func(own func(*os.File) error) { fsync = own }(fsync)
	fsync = func(file *os.File) error {
		mu.Lock()
		defer mu.Unlock()
		name := filepath.Base(file.Name())
		if synced[name] = content(dir); file.Name() == parent {
			synced["kept"] = content(oracle.Must(filepath.Glob(filepath.Join(parent, StagePrefix+"*", newName)))[0])
		}
		if name == failing {
			return io.ErrShortWrite
		}
		return nil
	}
	err := errors.Join(Publish(t.Context(), dir, false, writing("first", succeed)), Publish(t.Context(), dir, true, writing("second", succeed)))
	want := map[string]string{"file": "first", "sub": "first", manifestName: "first", newName: "first", filepath.Base(parent): "second", "kept": "first"}
	if runtime.GOOS == "windows" {
		t.Skip("folders cannot be synced")
	}
	if err != nil || !maps.Equal(synced, want) {
		t.Errorf("%v, having synced %v; want %v", err, synced, want)
	}
	for _, failing = range []string{"file", filepath.Base(parent)} {
		if err := Publish(t.Context(), dir, true, writing("third", succeed)); err == nil || content(dir) != "second" {
			t.Errorf("%s was not synced: the error is %v, and the result %q", failing, err, content(dir))
		}
	}
}

func TestALaterRunRemovesOnlyWhatTheDeadLeft(t *testing.T) {
	t.Chdir(t.TempDir())
	const ours = `{"sigspace_host": %q, "target": %q}`
	leave := func(name, owner string, files ...string) {
		tree := fstest.MapFS{ownerName: {Data: []byte(owner)}}
		for _, file := range files {
			tree[file] = &fstest.MapFile{}
		}
		if err := os.CopyFS(StagePrefix+name, tree); err != nil {
			t.Fatal(err)
		}
	}
	leave("writing", fmt.Sprintf(ours, host(), "a"), "new/training.npy")
	leave("exchanged", fmt.Sprintf(ours, host(), "b"), "old/model")
	leave("exchanging", fmt.Sprintf(ours, host(), "restored"), "old/model", "new/other")
	leave("overtaken", fmt.Sprintf(ours, host(), "taken"), "old/model", "new/other")
	leave("elsewhere", fmt.Sprintf(ours, "another node", "c"), "new/training.npy")
	leave("elsewhere-long-ago", fmt.Sprintf(ours, "another node", "c"), "new/training.npy")
	leave("notes", "Ann", "new/ideas")
	longAgo := time.Now().Add(-2 * foreignLife)
	err := errors.Join(os.Mkdir("taken", 0o700), os.Chtimes(StagePrefix+"elsewhere-long-ago", longAgo, longAgo),
		Publish(t.Context(), "slow", false, writing("alive", func() error { return Publish(t.Context(), "quick", false, writing("", succeed)) })))
	if err != nil {
		t.Fatal(err)
	}
	want := []string{".sigspace-elsewhere", ".sigspace-notes", ".sigspace-overtaken", "quick", "restored", "slow", "taken"}
	if left := oracle.Must(filepath.Glob("*")); !slices.Equal(left, want) {
		t.Errorf("left %v, want %v", left, want)
	}
	for _, file := range []string{"restored/model", ".sigspace-overtaken/old/model", ".sigspace-notes/new/ideas", "slow/sub/file"} {
		if !exists(file) {
			t.Errorf("%s is gone", file)
		}
	}
}
