package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp"
)

// ReadQRCode scans the page's first QR code off a screenshot, as a camera would.
func (b *Browser) ReadQRCode() string {
	b.t.Helper()
	Eval[bool](b, `document.querySelector(".qr-code").scrollIntoView({block: "center", behavior: "instant"}), true`)
	picture := filepath.Join(b.t.TempDir(), "screen.png")
	Check(b.t, os.WriteFile(picture, Run(b, chromedp.CaptureScreenshot()), 0o600))
	zbar := Program(b.t, "zbarimg", "apt-get install zbar-tools")
	text, err := exec.Command(zbar, "--quiet", "--raw", "--nodbus", picture).Output()
	Check(b.t, err)
	return strings.TrimSpace(string(text))
}
