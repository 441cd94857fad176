// Package browsertest opens reports in a headless browser: Chromium, or the Firefox that SIGSPACE_FIREFOX
// names. It is a module of its own, so that users of sigspace do not inherit the browsers' drivers.
package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"
)

// browser is a tab with the mouse, keyboard and touch screen of a reader. Keys have the names of KeyboardEvent.key.
type browser interface {
	visit(url string) error
	evaluate(script string) (json.RawMessage, error)
	hover(x, y float64) error
	click(x, y float64) error
	tap(x, y float64) error
	press(key string) error
	resize(width, height int) error
}

// watcher hears of what a page does of itself.
type watcher struct {
	mu     sync.Mutex
	faults []string
}

func (w *watcher) fault(what string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.faults = append(w.faults, what)
}

func (w *watcher) request(url string) {
	if scheme, _, _ := strings.Cut(url, ":"); scheme != "data" && scheme != "blob" && (scheme != "file" || !strings.HasSuffix(url, ".html")) {
		w.fault("a request for " + url)
	}
}

// tab is an open report. When its test ends, it fails if the page logged an
// error, opened a dialog or asked the network for anything.
type tab struct {
	t       *testing.T
	browser browser
}

func open(t *testing.T, path string) tab {
	ctx, giveUp := context.WithTimeout(context.Background(), 8*time.Minute) // so that a hang still closes the browser
	var w watcher
	t.Cleanup(func() {
		giveUp()
		w.mu.Lock()
		defer w.mu.Unlock()
		for _, fault := range w.faults {
			t.Error(fault)
		}
	})
	start := startChromium
	if sharedFirefox != nil {
		start = newFirefoxTab
	}
	b := tab{t, start(ctx, t, &w)}
	b.resize(1200, 900)
	b.visit(path)
	return b
}

func (b tab) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b tab) visit(path string) {
	b.check(b.browser.visit("file://" + path))
	b.waitUntilReady()
}

func (b tab) waitUntilReady() {
	b.waitFor(`document.readyState === "complete" && !document.querySelector(":is(.maps, .table[data-columns], .chart, .scatter):not([data-ready])")`)
}

// waitFor asks until a condition holds. Asking fails for a moment while the tab changes pages.
func (b tab) waitFor(condition string) {
	b.t.Helper()
	for range 3000 {
		if value, _ := b.browser.evaluate("Boolean(" + condition + ")"); string(value) == "true" {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
	b.t.Fatal("never true: ", condition)
}

func (b tab) hover(x, y float64)       { b.check(b.browser.hover(x, y)) }
func (b tab) click(x, y float64)       { b.check(b.browser.click(x, y)) }
func (b tab) tap(x, y float64)         { b.check(b.browser.tap(x, y)) }
func (b tab) resize(width, height int) { b.check(b.browser.resize(width, height)) }

// press focuses an element and presses keys, such as "ArrowLeft", "Enter" or "a".
func (b tab) press(selector string, keys ...string) {
	b.t.Helper()
	if !evaluate[bool](b, fmt.Sprintf(`{ const element = document.querySelector(%q); element.focus(); document.activeElement === element }`, selector)) {
		b.t.Fatal("the keyboard cannot reach ", selector)
	}
	for _, key := range keys {
		b.check(b.browser.press(key))
	}
}

// evaluate returns the value of a script, once any promise is kept.
func evaluate[T any](b tab, script string) (value T) {
	b.t.Helper()
	text, err := b.browser.evaluate(script)
	if b.check(err); len(text) > 0 {
		b.check(json.Unmarshal(text, &value))
	}
	return value
}

// place scrolls to an element, and returns the point at shares of its width and height.
func (b tab) place(selector string, across, down float64) (x, y float64) {
	point := evaluate[[]float64](b, fmt.Sprintf(`{
		const element = document.querySelector(%q);
		element.scrollIntoView({block: "center", inline: "center"});
		const box = element.getBoundingClientRect();
		[box.left + %g * box.width, box.top + %g * box.height]
	}`, selector, across, down))
	return point[0], point[1]
}

func (b tab) text(selector string) string {
	return evaluate[string](b, fmt.Sprintf(`document.querySelector(%q).textContent`, selector))
}

// texts joins those of all elements.
func (b tab) texts(selector string) string {
	return evaluate[string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].map(element => element.textContent).join("|")`, selector))
}

// titled returns the selector of the first figure with a title, and a space for what follows.
func (b tab) titled(title string) string {
	return fmt.Sprintf("#%s ", evaluate[string](b, fmt.Sprintf(`{
		const all = [...document.querySelectorAll("figure")], i = all.findIndex(figure => figure.querySelector("h3").textContent === %q);
		all[i].id = "figure" + i
	}`, title)))
}

// pickOption chooses in a menu by an option's text.
func (b tab) pickOption(menu, option string) {
	evaluate[any](b, fmt.Sprintf(`{
		const menu = document.querySelector(%q);
		[...menu.options].find(option => option.text === %q).selected = true;
		menu.dispatchEvent(new Event("change", {bubbles: true})); null
	}`, menu, option))
}

// savedBy returns the name and the text of the file that a button saves.
func (b tab) savedBy(button string) (name, text string) {
	file := evaluate[[2]string](b, fmt.Sprintf(`new Promise(done => {
		download = async (blob, name) => done([name, await blob.text()]);
		document.querySelector(%q).click();
	})`, button))
	return file[0], file[1]
}
