package harness

import (
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// OnEachPage has a script run before those of every page that is opened from now on.
func (b *Browser) OnEachPage(script string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, page.AddScriptToEvaluateOnNewDocument,
		page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	Check(b.t, err)
}

// ObstaclesToInstalling returns what keeps Chromium from putting the page on a home screen as an app.
func (b *Browser) ObstaclesToInstalling() (obstacles []string) {
	b.t.Helper()
	result, err := chromedp.Call(b.ctx, page.GetInstallabilityErrors, cdp.Empty{})
	Check(b.t, err)
	for _, obstacle := range result.InstallabilityErrors {
		obstacles = append(obstacles, obstacle.ErrorID)
	}
	return obstacles
}
