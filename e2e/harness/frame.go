package harness

import (
	"slices"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// Frame returns a browser that looks into the page's frame of another site, which has a process of its own.
func (b *Browser) Frame() *Browser {
	b.t.Helper()
	var frames []*target.Info
	Eventually(b.t, "a frame of another site", func() bool {
		all, err := chromedp.Targets(b.ctx)
		Check(b.t, err)
		frames = slices.DeleteFunc(all, func(info *target.Info) bool { return info.Type != "iframe" })
		return len(frames) > 0
	})
	ctx, stop := chromedp.NewContext(b.ctx, chromedp.WithTargetID(frames[0].TargetID))
	b.t.Cleanup(stop)
	Check(b.t, chromedp.Do(ctx))
	return &Browser{b.t, ctx}
}
