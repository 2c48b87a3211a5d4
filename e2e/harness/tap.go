package harness

import (
	"context"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Spot is a point in the window.
type Spot struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Find scrolls to the first visible button, link or fold that starts with these words, and returns where it is.
func (b *Browser) Find(words string) Spot {
	b.t.Helper()
	return Eval[Spot](b, "aim(%s)", words)
}

// TapAt touches the window with a finger, whatever is there by now.
func (b *Browser) TapAt(spot Spot) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetTouchEmulationEnabled,
		emulation.SetTouchEmulationEnabledParams{Enabled: true})
	Check(b.t, err)
	Run(b, chromedp.TapXY(spot.X, spot.Y))
}

// PointAt moves the mouse there, and leaves it.
func (b *Browser) PointAt(spot Spot) {
	b.t.Helper()
	Run(b, chromedp.MouseEvent("mouseMoved", spot.X, spot.Y))
}

// PressMouseAt holds the mouse button down on a link. release lets go, and waits for the link's page.
func (b *Browser) PressMouseAt(spot Spot) (release func()) {
	b.t.Helper()
	Run(b, chromedp.MouseEvent("mousePressed", spot.X, spot.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	return func() {
		b.load(chromedp.MouseEvent("mouseReleased", spot.X, spot.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	}
}

// Tap touches a button that does not leave the page, such as a tick in the list.
func (b *Browser) Tap(words string) {
	b.t.Helper()
	b.holdStill()
	b.TapAt(b.Find(words))
}

// holdStill keeps the page as it is until the next click, and waits as a person's eye would.
// The list ignores a tap that comes just after its rows have moved.
func (b *Browser) holdStill() {
	b.t.Helper()
	Eval[bool](b, "holdStill()")
	Eventually(b.t, "the rows to stand still", func() bool {
		return Eval[bool](b, `typeof movedAt === "undefined" || performance.now() - movedAt > AIMED_BEFORE`)
	})
}

// Type replaces the text of the field with that label, key by key.
func (b *Browser) Type(label, text string) {
	b.t.Helper()
	Eval[bool](b, "{const control = field(%s); control.focus(); control.select(); true}", label)
	b.Press(kb.Backspace + text)
}

// Value returns what the field with that label holds.
func (b *Browser) Value(label string) string {
	b.t.Helper()
	return Eval[string](b, "field(%s).value", label)
}

// NewTab opens another tab at a phone's width, which closes when t ends.
func (b *Browser) NewTab(t testing.TB) *Browser {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx)
	t.Cleanup(closeTab)
	Check(t, chromedp.Do(ctx)) // the first call owns the tab, so it gets no time limit
	tab := &Browser{t, ctx}
	tab.Resize(375)
	tab.ToFront()
	return tab
}

// ToFront switches to this tab.
func (b *Browser) ToFront() {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	_, err := chromedp.Call(ctx, page.BringToFront, cdp.Empty{})
	Check(b.t, err)
}
