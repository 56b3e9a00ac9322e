//go:build browser

package browsertest

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// Page is a tab with storage of its own. Its methods fail the test on an error,
// and take CSS selectors.
type Page struct {
	t   *testing.T
	ctx context.Context

	mu       sync.Mutex
	errors   []string
	expected []string
}

// NewPage opens an empty tab of 1920×1080. When the test ends, it fails for every
// uncaught exception, console error, failed request or breach of the content
// security policy that [Page.Expect] has not excused.
func NewPage(t *testing.T) *Page {
	t.Helper()
	needBrowser(t)
	parent, err := browser()
	if err != nil {
		t.Fatal(err)
	}
	p := &Page{t: t}
	ctx, closeTab := chromedp.NewContext(parent, chromedp.WithNewBrowserContext(), chromedp.WithListener(p.hear))
	p.ctx = ctx
	t.Cleanup(func() {
		p.reportErrors()
		closeTab()
	})
	// The tab lives as long as the context of its first action, so this one has no deadline.
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(1920, 1080)); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *Page) hear(event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		text := e.ExceptionDetails.Text
		if thrown := e.ExceptionDetails.Exception; thrown != nil {
			text += " " + thrown.Description
		}
		p.errors = append(p.errors, text)
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" && len(e.Args) > 0 {
			p.errors = append(p.errors, string(e.Args[0].Value)+e.Args[0].Description)
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			p.errors = append(p.errors, e.Entry.Text+" "+e.Entry.URL)
		}
	}
}

func (p *Page) reportErrors() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, text := range p.errors {
		if !slices.ContainsFunc(p.expected, func(part string) bool { return strings.Contains(text, part) }) {
			p.t.Errorf("the browser's console has: %s", text)
		}
	}
}

// Expect excuses console errors that contain any of these, such as "status of 400".
func (p *Page) Expect(parts ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.expected = append(p.expected, parts...)
}

// Run performs any chromedp action, and returns its result.
func Run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		p.t.Fatal(err)
	}
	return result
}

// Eval returns the value of a JavaScript expression, or of the promise that it gives.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return Run(p, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Do performs chromedp actions in order.
func (p *Page) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	Run(p, chromedp.Steps(steps...))
}

// Go loads a URL.
func (p *Page) Go(url string) {
	p.t.Helper()
	p.Do(chromedp.Navigate(url))
}

// Phone makes the tab a touch screen of 390×844.
func (p *Page) Phone() {
	p.t.Helper()
	p.Do(chromedp.EmulateViewport(390, 844, chromedp.EmulateMobile, chromedp.EmulateTouch))
}

// ReduceMotion turns prefers-reduced-motion on.
func (p *Page) ReduceMotion() {
	p.t.Helper()
	p.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}},
		})
		return err
	}))
}

// Wait waits until a JavaScript expression is truthy. One that throws is not yet so.
func (p *Page) Wait(expression string) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	for ctx.Err() == nil {
		if met, err := chromedp.Run(ctx, chromedp.Evaluate[bool]("Boolean("+expression+")")); err == nil && met {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	p.t.Fatalf("never true: %s\nthe page reads:\n%.2000s", expression, Eval[string](p, "document.body.innerText"))
}

// WaitText waits until an element is shown, and its text contains part.
func (p *Page) WaitText(selector, part string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf("%[1]s.checkVisibility() && %[1]s.textContent.includes(%q)", element(selector), part))
}

// Text returns an element's text as it is now.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	return Eval[string](p, element(selector)+".textContent")
}

// Centre waits until an element is shown and enabled, scrolls to it if need be, and
// returns its middle in the viewport.
func (p *Page) Centre(selector string) (x, y float64) {
	p.t.Helper()
	p.Wait(fmt.Sprintf("%[1]s.checkVisibility() && !%[1]s.disabled", element(selector)))
	at := Eval[[2]float64](p, `(e => {
		e.scrollIntoViewIfNeeded();
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(`+element(selector)+")")
	return at[0], at[1]
}

// Click clicks the middle of an element with the mouse.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.Do(chromedp.MouseClickXY(p.Centre(selector)))
}

// Drag drags from the middle of one element to that of another, with the mouse.
func (p *Page) Drag(from, to string) {
	p.t.Helper()
	p.Centre(to)
	fromX, fromY := p.Centre(from)
	toX, toY := p.Centre(to)
	p.Do(chromedp.DragAndDropXY(fromX, fromY, toX, toY, 3))
}

// Type replaces the text of a field, key by key. "\r" is Enter.
func (p *Page) Type(selector, keys string) {
	p.t.Helper()
	p.Centre(selector)
	Eval[chromedp.Void](p, fmt.Sprintf("%[1]s.focus(), %[1]s.select()", element(selector)))
	p.Do(chromedp.KeyEvent(keys))
}

// Screenshot saves the viewport as a PNG.
func (p *Page) Screenshot(path string) {
	p.t.Helper()
	if err := os.WriteFile(path, Run(p, chromedp.CaptureScreenshot()), 0o644); err != nil {
		p.t.Fatal(err)
	}
}

func element(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }
