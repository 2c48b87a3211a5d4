package harness

import (
	"context"
	_ "embed" // for the page script
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

const siteName = "nas.home.arpa"

//go:embed find.js
var findScript string

// Browser is a headless Chromium that finds things as a user does: by their words.
type Browser struct {
	t   testing.TB
	ctx context.Context
}

// NewBrowser starts a browser at a phone's width that asks for a language, "de" or "en".
func NewBrowser(t testing.TB, language string) *Browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(Program(t, "chromium", "apt-get install chromium")),
		chromedp.Flag("host-resolver-rules", "MAP "+siteName+" 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("accept-lang", language), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it does not start as root otherwise
		chromedp.Env("TZ=Europe/Vienna", "LANGUAGE="+language), chromedp.WSURLReadTimeout(patience),
	)
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	t.Cleanup(func() {
		stop()
		stopAllocator()
	})
	Check(t, chromedp.Do(ctx)) // the first call owns the process, so it gets no time limit
	b := &Browser{t, ctx}
	b.Resize(375)
	return b
}

// Run runs an action within the usual patience.
func Run[T any](b *Browser, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	Check(b.t, err)
	return result
}

// Eval evaluates an expression in the page. args fill its %s, as JSON.
func Eval[T any](b *Browser, expression string, args ...string) T {
	b.t.Helper()
	for _, arg := range args {
		quoted, _ := json.Marshal(arg) // a string always marshals
		expression = strings.Replace(expression, "%s", strings.ReplaceAll(string(quoted), "%", `\u0025`), 1)
	}
	return Run(b, chromedp.Evaluate[T](fmt.Sprintf("{%s\n%s}", findScript, expression), chromedp.EvalAwaitPromise))
}

// Resize sets the window's width.
func (b *Browser) Resize(width int64) { Run(b, chromedp.EmulateViewport(width, 800)) }

// Open loads a page.
func (b *Browser) Open(url string) {
	b.t.Helper()
	Run(b, chromedp.Navigate(url))
}

// SignIn signs a user of [Server.AddUser] in.
func (b *Browser) SignIn(s *Server, name string) {
	b.t.Helper()
	b.Open(s.Site + "/anmelden")
	b.Fill("Name", name)
	b.Fill("Passw", Password)
	b.Enter()
}

// Fill sets the first visible field whose label starts with these words. For a
// choice, value starts its option's words. A checkbox is ticked by any value but "".
func (b *Browser) Fill(label, value string) {
	b.t.Helper()
	Eval[bool](b, "fill(%s, %s)", label, value)
}

// Upload picks a file in the field with that label.
func (b *Browser) Upload(label, path string) {
	b.t.Helper()
	Run(b, chromedp.SetUploadFiles(chromedp.CSS("#"+Eval[string](b, "field(%s).id", label)), []string{path}))
}

// Click clicks the first visible button, link or fold that starts with these
// words, and waits for the page that it leads to.
func (b *Browser) Click(words string) {
	b.t.Helper()
	if click, leaves := b.aim(words); leaves {
		b.load(click)
	} else {
		Run(b, click)
	}
}

// Download is Click for a download, and returns the file's path.
func (b *Browser) Download(words string) (path string) {
	b.t.Helper()
	folder := b.t.TempDir()
	_, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	Check(b.t, err)
	click, _ := b.aim(words)
	Run(b, click)
	Eventually(b.t, "the download", func() bool {
		files, _ := os.ReadDir(folder) // an error leaves it empty
		if len(files) == 1 {
			path = filepath.Join(folder, files[0].Name())
		}
		return len(files) == 1 && !strings.HasSuffix(path, ".crdownload") && !strings.HasPrefix(files[0].Name(), ".")
	})
	return path
}

func (b *Browser) aim(words string) (click chromedp.Action[chromedp.Void], leaves bool) {
	b.t.Helper()
	b.holdStill()
	target := Eval[struct {
		X      float64 `json:"x"`
		Y      float64 `json:"y"`
		Leaves bool    `json:"leaves"`
	}](b, "aim(%s)", words)
	return chromedp.MouseClickXY(target.X, target.Y), target.Leaves
}

// Reload loads the page again, as the browser's button does.
func (b *Browser) Reload() {
	b.t.Helper()
	b.load(chromedp.Evaluate[chromedp.Void]("setTimeout(() => location.reload()), undefined"))
}

// load runs an action and waits for the page that it loads.
func (b *Browser) load(action chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	Eval[bool](b, "window.left = true")
	Run(b, action)
	Eventually(b.t, "the next page", func() bool {
		loaded, err := chromedp.Run(b.ctx,
			chromedp.Evaluate[bool](`!window.left && document.readyState === "complete"`))
		return err == nil && loaded // it fails between the two pages
	})
}

// Text returns the text of the first element that a CSS selector finds.
func (b *Browser) Text(selector string) string {
	b.t.Helper()
	return Eval[string](b, "document.querySelector(%s).textContent", selector)
}

// See waits until the page shows these words, without reloading it.
func (b *Browser) See(words string) {
	b.t.Helper()
	var text string
	defer func() {
		if !strings.Contains(text, words) {
			b.t.Logf("the page says: %s", text)
		}
	}()
	Eventually(b.t, words, func() bool {
		text = Eval[string](b, "tidy(document.body.innerText)")
		return strings.Contains(text, words)
	})
}

// Screenshot saves the whole page as name.png, if SCREENSHOTS names a folder.
func (b *Browser) Screenshot(name string) {
	b.t.Helper()
	if folder := os.Getenv("SCREENSHOTS"); folder != "" {
		Check(b.t, os.MkdirAll(folder, 0o750))
		// A window as tall as the page keeps a phone's navigation bar off the content.
		size := Eval[[2]int64](b, "[innerWidth, document.documentElement.scrollHeight]")
		Run(b, chromedp.EmulateViewport(size[0], size[1]))
		Check(b.t, os.WriteFile(filepath.Join(folder, name+".png"), Run(b, chromedp.CaptureScreenshot()), 0o600))
		b.Resize(size[0])
	}
}
