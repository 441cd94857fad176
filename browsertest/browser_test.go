// Package browsertest opens reports in headless Chromium. It is a module of its
// own, so that users of sigspace do not inherit the browser's driver.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// tab is an open report. When its test ends, it fails if the page logged an
// error, opened a dialog or asked the network for anything.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func open(t *testing.T, path string) tab {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.WindowSize(1200, 900), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, giveUp := context.WithTimeout(context.Background(), time.Minute)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	var mu sync.Mutex
	var faults []string
	err = chromedp.Listen(ctx, func(event any) {
		if fault := faultIn(event, path); fault != "" {
			mu.Lock()
			defer mu.Unlock()
			faults = append(faults, fault)
		}
	})
	t.Cleanup(func() {
		closeTab()
		quit()
		giveUp()
		mu.Lock()
		defer mu.Unlock()
		for _, fault := range faults {
			t.Error(fault)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	b := tab{t, ctx}
	b.run(chromedp.Navigate("file://" + path))
	if _, err := chromedp.Run(ctx, chromedp.Poll[bool](`!document.querySelector(":is(.viewer, .surfaces):not([data-ready])")`)); err != nil {
		t.Fatal(err)
	}
	return b
}

func faultIn(event any, path string) string {
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		return fmt.Sprintf("%s %+v", e.ExceptionDetails.Text, e.ExceptionDetails.Exception)
	case *runtime.EventConsoleAPICalled:
		return fmt.Sprint("console.", e.Type)
	case *log.EventEntryAdded:
		return e.Entry.Text
	case *page.EventJavascriptDialogOpening:
		return "a dialog: " + e.Message
	case *network.EventRequestWillBeSent:
		if url := e.Request.URL; url != "file://"+path && !strings.HasPrefix(url, "data:") && !strings.HasPrefix(url, "blob:") {
			return "a request for " + url
		}
	}
	return ""
}

func (b tab) run(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

// evaluate returns the value of a script, once any promise is kept.
func evaluate[T any](b tab, script string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

// place scrolls to an element, and returns the point at shares of its width and height.
func (b tab) place(selector string, across, down float64) (x, y float64) {
	point := evaluate[[]float64](b, fmt.Sprintf(`{
		const element = document.querySelector(%q);
		element.scrollIntoView({block: "center"});
		const box = element.getBoundingClientRect();
		[box.left + %g * box.width, box.top + %g * box.height]
	}`, selector, across, down))
	return point[0], point[1]
}

func (b tab) text(selector string) string {
	return evaluate[string](b, fmt.Sprintf(`document.querySelector(%q).textContent`, selector))
}
