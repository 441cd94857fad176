package browsertest

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"example.org/sigspace/internal/oracle"
)

type object = map[string]any

// firefox is a tab that is driven by WebDriver BiDi.
type firefox struct {
	ctx     context.Context
	watcher *watcher
	tab     string
}

// reply has the fields that are used of any command's result.
type reply struct {
	Context          string
	Result           struct{ Value string }
	ExceptionDetails *struct{ Text string }
}

// sharedFirefox is the connection to one Firefox for all tests, since it is slow to start. It is nil unless SIGSPACE_FIREFOX is set.
var sharedFirefox *websocket.Conn

func TestMain(m *testing.M) {
	if program := os.Getenv("SIGSPACE_FIREFOX"); program != "" {
		defer startFirefox(program)()
	}
	m.Run()
}

func startFirefox(program string) (quit func()) {
	ctx, profile := context.Background(), oracle.Must(os.MkdirTemp("", "firefox"))
	command := exec.CommandContext(ctx, program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	messages := oracle.Must(command.StderrPipe())
	lines, address, listening := bufio.NewScanner(messages), "", false
	oracle.Must(0, command.Start())
	for !listening && lines.Scan() {
		address, listening = strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on ")
	}
	go func() { _, _ = io.Copy(io.Discard, messages) }() // or a full pipe would stop it
	socket, _, err := websocket.Dial(ctx, address+"/session", nil)
	sharedFirefox = oracle.Must(socket, err)
	socket.SetReadLimit(-1)
	f := &firefox{ctx: ctx, watcher: new(watcher)}
	oracle.Must(f.call("session.new", object{"capabilities": object{}}))
	return func() {
		_, _ = f.call("browser.close", object{}) // may hang up before it answers
		_ = command.Wait()
		_ = os.RemoveAll(profile)
	}
}

func newFirefoxTab(ctx context.Context, t *testing.T, w *watcher) browser {
	f := &firefox{ctx: ctx, watcher: w}
	f.tab = oracle.Must(f.call("browsingContext.create", object{"type": "tab"})).Context
	t.Cleanup(func() { oracle.Must(0, f.inTab("browsingContext.close", object{})) })
	events := []string{"log.entryAdded", "browsingContext.userPromptOpened", "network.beforeRequestSent"}
	oracle.Must(f.call("session.subscribe", object{"events": events, "contexts": []string{f.tab}}))
	return f
}

// call sends a command, and passes on the events that come before its answer.
func (f *firefox) call(method string, params object) (reply, error) {
	err := wsjson.Write(f.ctx, sharedFirefox, object{"id": 1, "method": method, "params": params})
	for err == nil {
		var m struct {
			Type, Method, Message string
			Result                reply
			Params                struct {
				Text    string
				Request struct{ URL string }
			}
		}
		switch err = wsjson.Read(f.ctx, sharedFirefox, &m); {
		case m.Type == "success":
			return m.Result, err
		case m.Type == "error":
			err = fmt.Errorf("%s: %s", method, m.Message)
		case m.Method == "network.beforeRequestSent":
			f.watcher.request(m.Params.Request.URL)
		case m.Type == "event":
			f.watcher.fault(m.Method + " " + m.Params.Text)
		}
	}
	return reply{}, err
}

func (f *firefox) inTab(method string, params object) error {
	params["context"] = f.tab
	_, err := f.call(method, params)
	return err
}

func (f *firefox) visit(url string) error {
	return f.inTab("browsingContext.navigate", object{"url": url, "wait": "complete"})
}

func (f *firefox) evaluate(script string) (json.RawMessage, error) {
	expression := fmt.Sprintf("Promise.resolve(eval(%s)).then(value => JSON.stringify(value))", oracle.Must(json.Marshal(script)))
	r, err := f.call("script.evaluate", object{"expression": expression, "target": object{"context": f.tab}, "awaitPromise": true})
	if r.ExceptionDetails != nil {
		err = fmt.Errorf("in the page: %s", r.ExceptionDetails.Text)
	}
	return json.RawMessage(r.Result.Value), err
}

func (f *firefox) point(device string, x, y float64, then ...string) error {
	actions := []object{{"type": "pointerMove", "x": math.Round(x), "y": math.Round(y)}}
	for _, action := range then {
		actions = append(actions, object{"type": action, "button": 0})
	}
	return f.inTab("input.performActions", object{"actions": []object{{"type": "pointer", "id": device, "parameters": object{"pointerType": device}, "actions": actions}}})
}

func (f *firefox) hover(x, y float64) error { return f.point("mouse", x, y) }
func (f *firefox) click(x, y float64) error {
	return f.point("mouse", x, y, "pointerDown", "pointerUp")
}
func (f *firefox) tap(x, y float64) error { return f.point("touch", x, y, "pointerDown", "pointerUp") }

func (f *firefox) press(key string) error {
	key = cmp.Or(map[string]string{"ArrowLeft": "\uE012", "ArrowUp": "\uE013", "ArrowRight": "\uE014", "ArrowDown": "\uE015", "PageUp": "\uE00E",
		"PageDown": "\uE00F", "Home": "\uE011", "End": "\uE010", "Enter": "\uE006", "Tab": "\uE004", "Backspace": "\uE003", "Escape": "\uE00C"}[key], key)
	actions := []object{{"type": "keyDown", "value": key}, {"type": "keyUp", "value": key}}
	return f.inTab("input.performActions", object{"actions": []object{{"type": "key", "id": "keyboard", "actions": actions}}})
}

func (f *firefox) resize(width, height int) error {
	return f.inTab("browsingContext.setViewport", object{"viewport": object{"width": width, "height": height}})
}
