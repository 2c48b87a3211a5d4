package harness

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// Picture saves what a sharp screen of that size shows, "light" or "dark", as name.png, if SCREENSHOTS names a folder.
func (b *Browser) Picture(name string, width, height int64, scheme string) {
	b.t.Helper()
	folder := os.Getenv("SCREENSHOTS")
	if folder == "" {
		return
	}
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	Check(b.t, err)
	Run(b, chromedp.EmulateViewport(width, height, chromedp.EmulateScale(2)))
	Check(b.t, os.MkdirAll(folder, 0o750))
	screen, err := png.Decode(bytes.NewReader(Run(b, chromedp.CaptureScreenshot())))
	Check(b.t, err)
	var file bytes.Buffer
	Check(b.t, (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, inCommonColours(screen)))
	Check(b.t, os.WriteFile(filepath.Join(folder, name+".png"), file.Bytes(), 0o600))
}

// inCommonColours keeps a picture's 256 most frequent colours, which makes its file much smaller.
func inCommonColours(picture image.Image) image.Image {
	bounds, uses := picture.Bounds(), map[color.Color]int{}
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			uses[picture.At(x, y)]++
		}
	}
	colours := slices.SortedFunc(maps.Keys(uses), func(a, b color.Color) int { return uses[b] - uses[a] })
	reduced := image.NewPaletted(bounds, colours[:min(len(colours), 256)])
	draw.Draw(reduced, bounds, picture, image.Point{}, draw.Src)
	return reduced
}
