package web

import (
	"compress/gzip"
	"net/http"
	"strings"
	"sync"
)

// packers are kept, since each takes a megabyte and an open overview asks every two seconds.
var packers = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

// packed sends a reply gzipped, if the browser takes that. It is not for a page
// that shows a secret, which the packed length would give hints of.
func packed(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add("Vary", "Accept-Encoding")
		if !strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
			next(w, r)
			return
		}
		w.Header().Set("Content-Encoding", "gzip")
		packer := packers.Get().(*gzip.Writer)
		defer packers.Put(packer)
		packer.Reset(w)
		next(packedWriter{w, packer}, r)
		_ = packer.Close() // it fails only if the browser has gone
	}
}

type packedWriter struct {
	http.ResponseWriter
	packer *gzip.Writer
}

func (w packedWriter) Write(p []byte) (int, error) { return w.packer.Write(p) }
