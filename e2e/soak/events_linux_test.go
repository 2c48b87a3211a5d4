//go:build soak

package soak

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"zaehlwerk/e2e/harness"
)

func TestEventsForADeadReceiverLeaveRoomOnARealDisk(t *testing.T) {
	onSmallDisk(t, func(d disk) {
		dead := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, strings.Repeat("down ", 200), http.StatusBadGateway)
		}))
		defer dead.Close()
		server := harness.ServeEvents(t, "ZAEHLWERK_DATA="+d.data())
		anna := server.AddUser("anna", true)
		hook := anna.AddEventWebhook(dead.URL, "document.added")
		event := `{"type":"document.added","data":{"text":"` + strings.Repeat("x", 100_000) + `"}}`
		publish := func() (status int, reply string) {
			return harness.Fetch(t, http.MethodPost, server.URL+"/api/v1/ereignisse", event, "Authorization",
				"Bearer "+anna.Key)
		}

		accepted := 0
		status, reply := publish()
		for status == http.StatusAccepted {
			accepted++
			status, reply = publish()
		}
		t.Logf("%d events of 100 KB were accepted", accepted)
		if accepted == 0 || status != http.StatusServiceUnavailable || !strings.Contains(reply, "wird knapp") {
			t.Fatalf("event %d got status %d: %s", accepted+1, status, reply)
		}

		anna.Call("PUT ich/zahlen/test", `{"neuePost":4}`, nil)
		anna.Call("DELETE "+hook.Path(), "", nil)
		harness.Eventually(t, "room for events again", func() bool {
			status, _ := publish()
			return status == http.StatusAccepted
		})
		harness.Check(t, server.Stop())
		checkIntegrity(t, d.data())
	})
}
