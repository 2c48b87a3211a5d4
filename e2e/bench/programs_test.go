//go:build bench

package bench

import (
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"zaehlwerk/app"
	"zaehlwerk/app/config"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/webhook"
	"zaehlwerk/e2e/harness"
)

// program is a running contestant.
type program struct {
	*harness.Process
	url    string
	change func(user int)
}

// household is a data folder whose webhooks have all had their first message.
type household struct {
	data   string
	keys   []string
	rested time.Time // when the last spacing ends
}

// inBulk runs n calls, enough of them at once to share commits.
func inBulk(b *testing.B, n int, call func(i int) error) {
	const workers = 64
	var running sync.WaitGroup
	for worker := range workers {
		running.Go(func() {
			for i := worker; i < n && !b.Failed(); i += workers {
				if err := call(i); err != nil {
					b.Error(err)
				}
			}
		})
	}
	running.Wait()
}

// fill opens a data folder in this process, which is quicker than the command line.
func fill(b *testing.B, data string, add func(*app.App)) {
	cfg, err := config.Flags{Data: data}.Parse()
	harness.Check(b, err)
	a, err := app.Open(cfg, app.Options{Log: slog.New(slog.DiscardHandler)})
	harness.Check(b, err)
	add(a)
	harness.Check(b, a.Close())
}

func newHousehold(b *testing.B, r *receiver, users, hooks int) household {
	h := household{data: b.TempDir(), keys: make([]string, users)}
	fill(b, h.data, func(a *app.App) {
		inBulk(b, users, func(i int) error {
			link, err := a.Accounts.Invite(audit.CommandLine,
				account.Draft{Name: "user" + strconv.Itoa(i), Admin: true})
			if err != nil {
				return err
			}
			h.keys[i], err = a.Accounts.CreateKey(audit.CommandLine, link.User, "", "schreiben")
			for j := 0; j < hooks && err == nil; j++ {
				_, _, err = a.Webhooks.Create(link.User.Acting(),
					webhook.Draft{URL: new(r.URL + "/" + strconv.Itoa(j))})
			}
			return err
		})
	})
	server := harness.Serve(b, "ZAEHLWERK_DATA="+h.data)
	r.await(b, users*hooks)
	h.rested = time.Now().Add(31 * time.Second)
	harness.Check(b, server.Stop())
	return h
}

// start runs Zählwerk, with every default, on a copy of the household.
func (h household) start(b *testing.B) program {
	data := filepath.Join(b.TempDir(), "data")
	harness.Check(b, os.CopyFS(data, os.DirFS(h.data)))
	server := harness.Serve(b, "ZAEHLWERK_DATA="+data)
	time.Sleep(time.Until(h.rested))
	settle(b, server.Process)
	return program{server.Process, server.URL, func(user int) {
		send(b, "PUT", server.URL+"/api/v1/ich/zahlen/bench", h.keys[user], fmt.Sprintf(`{"neuePost":%d}`, user+1))
	}}
}

func startAlertmanager(b *testing.B, r *receiver) program {
	binary := harness.Program(b, "prometheus-alertmanager", "apt-get install prometheus-alertmanager")
	var settings strings.Builder
	settings.WriteString("route: {receiver: all, group_by: [neuePost], group_wait: 3s, group_interval: 30s}\n" +
		"receivers:\n- name: all\n  webhook_configs:\n")
	for j := range hooksPerUser {
		fmt.Fprintf(&settings, "  - url: %s/%d\n", r.URL, j)
	}
	home, address := b.TempDir(), harness.FreeAddress(b)
	file := filepath.Join(home, "alertmanager.yml")
	harness.Check(b, os.WriteFile(file, []byte(settings.String()), 0o600))
	process := harness.Start(b, exec.Command(binary, "--config.file="+file, "--storage.path="+home,
		"--web.listen-address="+address, "--cluster.listen-address="))
	process.WaitForPort(address)
	settle(b, process)
	url := "http://" + address
	return program{process, url, func(user int) {
		send(b, "POST", url+"/api/v2/alerts", "",
			fmt.Sprintf(`[{"labels":{"alertname":"post","neuePost":"%d"}}]`, user+1))
	}}
}
