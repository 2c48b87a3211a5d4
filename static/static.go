// Package static holds the style sheet, the script and the icon.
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

//go:embed css/*.css *.js icon.svg
var files embed.FS

// The assets. The files of css/ make one sheet and the scripts one script, in the order of their names.
var (
	Style  = bundle("app.css", "text/css; charset=utf-8", "css/*.css")
	Script = bundle("app.js", "text/javascript; charset=utf-8", "*.js")
	Icon   = bundle("icon.svg", "image/svg+xml", "icon.svg")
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
	sum, ending := sha256.Sum256(content), path.Ext(name)
	return Asset{fmt.Sprintf("/static/%s.%x%s", strings.TrimSuffix(name, ending), sum[:5], ending), contentType, content}
}

func (a Asset) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", a.contentType)
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	_, _ = w.Write(a.content) // it fails only if the browser has gone
}
