package harness

import (
	"strings"

	"github.com/chromedp/chromedp"
)

// Await is See for a page that its script may load anew meanwhile.
func (b *Browser) Await(words string) {
	b.t.Helper()
	const text = `document.readyState === "complete" ? document.body.innerText : ""`
	Eventually(b.t, words, func() bool {
		shown, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](text))
		return err == nil && strings.Contains(shown, words) // it fails between the two pages
	})
}
