package browsertest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// chromium is driven by the DevTools protocol.
type chromium struct{ ctx context.Context }

func startChromium(ctx context.Context, t *testing.T, w *watcher) browser {
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(quit)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	err = chromedp.Listen(ctx, func(event any) {
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			w.fault(fmt.Sprintf("%s %+v", e.ExceptionDetails.Text, e.ExceptionDetails.Exception))
		case *runtime.EventConsoleAPICalled:
			w.fault(fmt.Sprint("console.", e.Type))
		case *log.EventEntryAdded:
			w.fault(e.Entry.Text)
		case *page.EventJavascriptDialogOpening:
			w.fault("a dialog: " + e.Message)
		case *network.EventRequestWillBeSent:
			w.request(e.Request.URL)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return chromium{ctx}
}

func (c chromium) visit(url string) error { return chromedp.Do(c.ctx, chromedp.Navigate(url)) }

func (c chromium) evaluate(script string) (json.RawMessage, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[[]byte](script, chromedp.EvalAwaitPromise))
}

func (c chromium) hover(x, y float64) error {
	return chromedp.Do(c.ctx, chromedp.MouseEvent(chromedp.MouseMoved, x, y))
}

func (c chromium) click(x, y float64) error { return chromedp.Do(c.ctx, chromedp.MouseClickXY(x, y)) }

func (c chromium) tap(x, y float64) error {
	_, down := chromedp.Call(c.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchStart", TouchPoints: []*input.TouchPoint{{X: x, Y: y}}})
	_, up := chromedp.Call(c.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}})
	return cmp.Or(down, up)
}

func (c chromium) press(key string) error {
	named := map[string]string{"ArrowLeft": kb.ArrowLeft, "ArrowUp": kb.ArrowUp, "ArrowRight": kb.ArrowRight, "ArrowDown": kb.ArrowDown, "PageUp": kb.PageUp,
		"PageDown": kb.PageDown, "Home": kb.Home, "End": kb.End, "Enter": kb.Enter, "Tab": kb.Tab, "Backspace": kb.Backspace, "Escape": kb.Escape}
	return chromedp.Do(c.ctx, chromedp.KeyEvent(cmp.Or(named[key], key)))
}

func (c chromium) resize(width, height int) error {
	return chromedp.Do(c.ctx, chromedp.EmulateViewport(int64(width), int64(height)))
}
