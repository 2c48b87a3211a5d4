package harness

import "github.com/chromedp/chromedp"

// UploadAndFollow is [Browser.Upload] for a field that sends its form by itself. It waits for the next page.
func (b *Browser) UploadAndFollow(label, path string) {
	b.t.Helper()
	b.load(chromedp.SetUploadFiles(chromedp.CSS("#"+Eval[string](b, "field(%s).id", label)), []string{path}))
}
