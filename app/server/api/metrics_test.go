package api_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"filippo.io/age"

	. "zaehlwerk/app/apptest"
)

func TestMetricsShowAFailingWebhookAndAStaleSourceButNothingPrivate(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		box, anna, folder := w.Mailbox(), w.Admin("anna").WithEmail("en"), t.TempDir()
		receiver := w.Receiver("http://ha.lan:8123/T0KEN?K3Y")
		anna.Do("POST ich/quellen", fmt.Sprintf(`{"art":"ordner","name":"Scanner","pfad":%q}`, folder)).Want(201)
		anna.Webhook(receiver.URL)
		const hook, source = `{webhook="1",origin="http://ha.lan:8123"} `, `{source="1",kind="ordner"} `
		anna.Do("GET /metrics", "").
			Want(200, "_webhook_active"+hook+"1\n", "_webhook_troubled"+hook+"0\n", "_source_failing"+source+"0\n",
				"_backup_enabled 0\n", "_backup_last_success_timestamp_seconds 0\n",
				"_mails_failing 0\n", "_maintenance 0\n")

		w.Check(os.Remove(folder))
		receiver.Answer(Status(500))
		box.Answer("RCPT", "451 later")
		w.Check(w.App.Accounts.RequestReset("anna"))
		anna.Push(987654)
		w.Sleep(3 * time.Minute)
		anna.Do("PUT werkbank/wartung", `{"aktiv":true}`)
		got := anna.Do("GET /metrics", "").
			Want(200, "_webhook_failures"+hook+"3\n", "_webhook_troubled"+hook+"1\n", "_source_failing"+source+"1\n",
				fmt.Sprintln("_source_last_success_timestamp_seconds"+strings.TrimSpace(source),
					Epoch.Unix()), "_mails_failing 1\n", "_maintenance 1\n").
			Lacks("987654", "T0KEN", "K3Y", folder, "anna", "Scanner", "Flur")

		line := regexp.MustCompile(
			`^(# HELP zaehlwerk_\w+ .+|# TYPE zaehlwerk_\w+ gauge|zaehlwerk_\w+(\{(\w+="[^"]*",?)+\})? \d+)\n$`)
		for text := range strings.Lines(got.Body) {
			Equal(t, text+" is in the text format", line.MatchString(text), true)
		}
	})
}

func TestMetricsShowAFailingEventWebhookAndAMissedBackup(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna")
		anna.EventWebhook("http://dead.lan/T0KEN", "vote.created")
		anna.Publish("vote.created", `{}`)
		identity, err := age.GenerateX25519Identity()
		w.Check(err)
		w.SetUpDailyBackup("anna", identity, "7")
		w.Sleep(time.Second)
		const hook = `{webhook="1",origin="http://dead.lan"} 1` + "\n"
		written := fmt.Sprintln("_backup_last_success_timestamp_seconds", Epoch.Unix())
		anna.Do("GET /metrics", "").Lacks("T0KEN").
			Want(200, "_event_webhook_active"+hook, "_event_webhook_failures"+hook,
				"_event_webhook_pending"+hook, "_backup_enabled 1\n", "_backup_failing 0\n", written)

		w.Check(os.RemoveAll(w.App.Config.BackupDir))
		w.Check(os.WriteFile(w.App.Config.BackupDir, nil, 0o600))
		w.Sleep(25 * time.Hour)
		anna.Do("GET /metrics", "").Want(200, "_backup_failing 1\n", written)
	}, EventsAtHome)
}

func TestTheManualNamesJustTheMetricsThatExist(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		manual, err := os.ReadFile("../../../docs/monitoring.md")
		w.Check(err)
		served := w.Admin("anna").Do("GET /metrics", "").Want(200)
		name := regexp.MustCompile(`zaehlwerk_\w+`)
		for _, metric := range name.FindAllString(served.Body, -1) {
			if !strings.Contains(string(manual), "| `"+metric+"`") {
				t.Errorf("the manual lacks %s", metric)
			}
		}
		for _, metric := range name.FindAllString(string(manual), -1) {
			served.Want(200, "# TYPE "+metric+" ")
		}
	})
}
