package cli

import (
	"io"
	"os"
	"sync"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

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

func newBars(terminal io.Writer) *bars { return &bars{terminal: terminal} }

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
