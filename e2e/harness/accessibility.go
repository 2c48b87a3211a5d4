package harness

import (
	"os"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const auditScript = `axe.run({resultTypes: ["violations"]}).then((result) => result.violations
	.filter((v) => v.impact === "serious" || v.impact === "critical")
	.map((v) => v.id + ": " + v.nodes.map((node) => node.html).join(" ")))`

type look struct {
	name, scheme string
	width        int64
}

// Inspect checks the open page at a phone's and a desktop's width, light and
// dark: axe-core finds nothing serious, nothing sticks out sideways, and no
// catalog key shows in place of its sentence. It takes a screenshot of each.
func (b *Browser) Inspect(name string) {
	b.t.Helper()
	axe, err := os.ReadFile(InRepo("e2e/node_modules/axe-core/axe.min.js"))
	if err != nil {
		b.t.Fatal("this test needs axe-core: npm ci --prefix e2e")
	}
	Run(b, chromedp.Evaluate[bool](string(axe)+";true"))
	if key := Eval[string](b, "strayKey()"); key != "" {
		b.t.Errorf("%s shows the key %s", name, key)
	}
	// Colours do not depend on the width, so two looks cover both of each.
	looks := []look{{"desktop-dark", "dark", 1280}, {"phone", "light", 375}}
	if os.Getenv("SCREENSHOTS") != "" {
		looks = append([]look{{"desktop", "light", 1280}, {"phone-dark", "dark", 375}}, looks...)
	}
	for _, look := range looks {
		b.Resize(look.width)
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: look.scheme}},
		})
		Check(b.t, err)
		for _, violation := range Eval[[]string](b, auditScript) {
			b.t.Errorf("%s, %s: %s", name, look.name, violation)
		}
		if Eval[bool](b, "document.documentElement.scrollWidth > innerWidth") {
			b.t.Errorf("%s, %s: the page is wider than the window", name, look.name)
		}
		b.Screenshot(name + "-" + look.name)
	}
}

// Press presses keys, such as "\t" and "\r", as a keyboard does.
func (b *Browser) Press(keys string) { Run(b, chromedp.KeyEvent(keys)) }

// Enter presses the return key and waits for the page that follows.
func (b *Browser) Enter() { b.load(chromedp.KeyEvent("\r")) }

// WithoutScripts keeps the pages' own scripts from running.
func (b *Browser) WithoutScripts() {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled,
		emulation.SetScriptExecutionDisabledParams{Value: true})
	Check(b.t, err)
}
