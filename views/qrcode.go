package views

import (
	"fmt"
	"image/color"
	"strings"

	"github.com/boombuler/barcode/qr"
)

// qrMargin is the blank border that a camera needs around a code, in modules.
const qrMargin = 4

// qrDrawing is a QR code as SVG attributes. It is empty for a text that no code can hold.
type qrDrawing struct{ viewBox, path string }

func drawQRCode(text string) qrDrawing {
	code, err := qr.Encode(text, qr.M, qr.Auto)
	if err != nil {
		return qrDrawing{}
	}
	modules := code.Bounds().Dx()
	var path strings.Builder
	for y := range modules {
		for x := range modules {
			if color.GrayModel.Convert(code.At(x, y)) == (color.Gray{}) {
				fmt.Fprintf(&path, "M%d %dh1v1h-1z", x+qrMargin, y+qrMargin)
			}
		}
	}
	side := modules + 2*qrMargin
	return qrDrawing{viewBox: fmt.Sprintf("0 0 %d %d", side, side), path: path.String()}
}
