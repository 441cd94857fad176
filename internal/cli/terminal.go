package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// lines is a short account in two columns: a heading, and what it says.
type lines []string

func (l *lines) add(heading, format string, args ...any) {
	*l = append(*l, fmt.Sprintf("%-13s %s", heading, printable(fmt.Sprintf(format, args...))))
}

func (l lines) print(w io.Writer) error {
	_, err := fmt.Fprintln(w, strings.Join(l, "\n"))
	return err
}

// listFolder names a result and its files.
func listFolder(dir string) string {
	entries, _ := os.ReadDir(dir) // the names are a courtesy
	var names []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return dir + ": " + strings.Join(names, ", ")
}

// printable keeps text from users' files from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// bars shows the progress of the current stage on a terminal, and leaves no
// trace once it is over.
type bars struct {
	terminal io.Writer
	mu       sync.Mutex
	display  *mpb.Progress // nil while nothing is shown
	bar      *mpb.Bar
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func (b *bars) report(stage string, done, total int) {
	if done == 0 {
		b.clear()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.display == nil {
		b.display = mpb.New(mpb.WithOutput(b.terminal), mpb.WithWidth(40))
		b.bar = b.display.AddBar(int64(total), mpb.BarRemoveOnComplete(),
			mpb.PrependDecorators(decor.Name(stage, decor.WC{W: 13, C: decor.DindentRight})),
			mpb.AppendDecorators(decor.Percentage(decor.WC{W: 5}), decor.Elapsed(decor.ET_STYLE_GO, decor.WC{W: 7})))
	}
	b.bar.SetCurrent(int64(done))
}

// clear removes the bar, if any. It does nothing on a nil b.
func (b *bars) clear() {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.display != nil {
		b.bar.Abort(true)
		b.display.Wait()
		b.display = nil
	}
}
