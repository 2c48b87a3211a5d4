package backup_test

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"

	"zaehlwerk/app"
	"zaehlwerk/app/config"
	"zaehlwerk/app/household/account"
)

// BenchmarkCheckAtStart checks the database of a household with 1,000 entries and
// a long history, and one of ten times that size.
func BenchmarkCheckAtStart(b *testing.B) {
	for _, scale := range []int{1, 10} {
		b.Run(fmt.Sprintf("%dx", scale), func(b *testing.B) {
			cfg := must(config.Flags{Data: b.TempDir()}.Parse())
			a := must(app.Open(cfg, app.Options{Log: slog.New(slog.DiscardHandler)}))
			addEntries(b, a, 4*scale, 250)
			fill(a, scale*3_000_000)
			must(0, a.Close())
			a = must(app.Open(cfg, app.Options{}))
			for b.Loop() {
				must(0, a.DB.CheckIntegrity(b.Context()))
			}
			b.ReportMetric(float64(must(os.Stat(cfg.Database())).Size())/1e6, "database-MB")
			must(0, a.Close())
		})
	}
}

func addEntries(b *testing.B, a *app.App, people, each int) {
	ctx, stop := context.WithCancel(b.Context())
	listener, stopped := must(net.Listen("tcp", "127.0.0.1:0")), make(chan error)
	go func() { stopped <- a.Run(ctx, listener) }()
	for person := range people {
		user := must(a.Accounts.Invite("anna", account.Draft{Name: fmt.Sprint("person", person)})).User
		key := must(a.Accounts.CreateKey("anna", user, "", "schreiben"))
		for n := range each {
			entry := fmt.Sprintf(`{"art":"frist","titel":"Rechnung Nummer %d","faellig":"2040-01-%02d"}`, n, 1+n%28)
			request := must(http.NewRequestWithContext(ctx, http.MethodPost,
				"http://"+listener.Addr().String()+"/api/v1/ich/eintraege", strings.NewReader(entry)))
			request.Header.Set("Authorization", "Bearer "+key)
			reply, err := http.DefaultClient.Do(request)
			if err != nil {
				b.Fatal(err)
			}
			if must(0, reply.Body.Close()); reply.StatusCode != http.StatusCreated {
				b.Fatal(reply.Status)
			}
		}
	}
	stop()
	must(0, <-stopped)
}
