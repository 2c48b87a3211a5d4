// Package tryout is for a first look: a receiver that prints what it gets, and
// a throwaway household that sends to it.
package tryout

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"time"
	"unicode"

	"zaehlwerk/app/event"
	"zaehlwerk/app/transport/signature"
)

// maxMessage leaves room for the largest event with its envelope.
const maxMessage = 2 * event.MaxSize

// Listen prints each message and whether its signature holds, until ctx ends.
// It answers 200 if it does and 401 if not.
func Listen(ctx context.Context, listener net.Listener, secret signature.Secret, out io.Writer) error {
	lines := log.New(out, "", log.Ltime)
	receive := func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessage))
		if err == nil {
			err = signature.Verify(secret, r.Header, body, time.Now())
		}
		verdict, status := "signature ok", http.StatusOK
		if err != nil {
			verdict, status = "REJECTED: "+err.Error(), http.StatusUnauthorized
		}
		lines.Println(verdict, printable(string(body)))
		http.Error(w, verdict, status)
	}
	return serve(ctx, listener, http.HandlerFunc(receive))
}

func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: handler}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// printable keeps a stranger's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
