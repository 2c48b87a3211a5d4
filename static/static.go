// Package static holds the style sheets, the scripts, the icons and the manifests.
package static

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
)

//go:embed css/*.css *.js icon.svg icon.png display
var files embed.FS

// The assets. The files of css/ make one sheet and the scripts one script, in the order of their names.
var (
	Style  = bundle("app.css", "text/css; charset=utf-8", "css/*.css")
	Script = bundle("app.js", "text/javascript; charset=utf-8", "*.js")
	Icon   = bundle("icon.svg", "image/svg+xml", "icon.svg")
	// HomeIcon is the icon for a home screen, which rounds its corners itself.
	HomeIcon = bundle("icon.png", "image/png", "icon.png")

	DisplayStyle  = bundle("anzeige.css", "text/css; charset=utf-8", "display/*.css")
	DisplayScript = bundle("anzeige.js", "text/javascript; charset=utf-8", "display/*.js")
)

var (
	// All are the assets of the pages, served at their paths.
	All = []Asset{Style, Script, Icon, HomeIcon, Manifest}
	// OfDisplay are served below each display, as /anzeige/<key>/static/…, so that a proxy
	// which asks for a login needs to let only that one path through.
	OfDisplay = []Asset{DisplayStyle, DisplayScript, Icon, HomeIcon, DisplayManifest}
)

// Asset is a file under an address that changes with its content.
type Asset struct {
	Path        string
	contentType string
	content     []byte
}

func bundle(name, contentType, pattern string) Asset {
	names, _ := fs.Glob(files, pattern) // the pattern is valid
	var content []byte
	for _, name := range names {
		part, _ := files.ReadFile(name) // it is embedded
		content = append(content, part...)
	}
	return newAsset(name, contentType, content)
}

func newAsset(name, contentType string, content []byte) Asset {
	sum, ending := sha256.Sum256(content), path.Ext(name)
	address := fmt.Sprintf("/static/%s.%x%s", strings.TrimSuffix(name, ending), sum[:5], ending)
	return Asset{address, contentType, content}
}

func (a Asset) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", a.contentType)
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	_, _ = w.Write(a.content) // it fails only if the browser has gone
}

// Worker is the service worker's script. It is no asset, as its address must never change.
//
//go:embed worker/worker.js
var Worker string
