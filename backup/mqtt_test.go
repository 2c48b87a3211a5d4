package backup_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/backup"
)

const brokerDraft = `{"empfaenger":"mqtt","url":"mqtt://broker.lan"}`

func TestARestoreLeavesTheBrokerWithTheRestoredWebhooksAlone(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		broker := h.Broker("mqtt://broker.lan")
		h.anna.WebhookFrom(brokerDraft)
		h.Sleep(time.Minute)
		file, topics, numbers := h.backUp(), broker.Topics(), broker.Retained("zaehlwerk/anna")

		const later = `{"empfaenger":"mqtt","url":"mqtt://broker.lan","praefix":"spaeter"}`
		lost := h.anna.WebhookFrom(later)
		h.anna.Push(9)
		h.Sleep(time.Minute)
		withLost := broker.Topics()

		h.restore(file, false)
		h.Sleep(time.Minute)
		Equal(t, "topics", broker.Topics(), topics)
		Equal(t, "availability", broker.Retained("zaehlwerk/anna/verfuegbar"), "online")
		Equal(t, "numbers", broker.Retained("zaehlwerk/anna"), strings.TrimSpace(h.anna.Do("GET ich/zaehler", "").Body))
		if numbers == "" {
			t.Error("the broker never had numbers")
		}

		h.anna.WebhookFrom(later)
		h.Sleep(time.Minute)
		if broker.Topics() == withLost {
			t.Errorf("a new webhook has the sensors of the lost webhook %s: %s", lost.ID, withLost)
		}
	})
}

// withFirstFormat restores a database of format version 1, in which Oma has two MQTT webhooks on one prefix.
func (h household) withFirstFormat(position string) (oma *Client) {
	path := filepath.Join(h.T.TempDir(), "first.db")
	first := must(db.Open(path, h.Now))
	h.Check(first.MigrateTo(1))
	h.Check(vault.New(first, h.App.Vault.Key()).Check())
	h.Check(first.Close())
	alter(path, `INSERT INTO users VALUES (1, 'Oma', 'oma', '', 1, '', '', '', '', 0)`)
	alter(path, `INSERT INTO approvals (list, position, place, kinds)
		VALUES ('targets', 0, 'mqtt://broker.lan', '["mqtt"]')`)
	for _, id := range []string{"7", "8"} {
		alter(path, `INSERT INTO secrets SELECT `+id+`, sealed FROM secrets WHERE id = 1`)
		alter(path, `INSERT INTO webhooks
			(id, user_id, name, url, origin, receiver, prefix, counter, secret_id, switch, approved) VALUES (`+id+`, 1,
			'Flur', 'mqtt://broker.lan', 'mqtt://broker.lan', 'mqtt', 'haus', '', `+id+`, '`+position+`', true)`)
	}
	h.restore(repack(membersOf(h.backUp()), must(os.ReadFile(path)), func(m *backup.Manifest) { m.Schema = 1 }), true)
	h.Sleep(time.Minute)
	return (&Client{World: h.World, User: must(h.App.Accounts.Named("oma"))}).WithLevel("werkbank")
}

const firstFormatSensor = "homeassistant/sensor/zaehlwerk_7_neuePost/config"

func TestWebhooksOfTheFirstFormatKeepTheirSensorsAndTheirSharedPrefix(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		broker := h.Broker("mqtt://broker.lan")
		oma := h.withFirstFormat("aktiv")
		const want = `"unique_id":"zaehlwerk_7_neuePost","state_topic":"haus"`
		if config := broker.Retained(firstFormatSensor); !strings.Contains(config, want) {
			t.Errorf("the sensor is %s, want %s in it", config, want)
		}
		oma.Do("PATCH ich/webhooks/8", `{"name":"Küche"}`).Want(http.StatusOK).Has("discovery", "homeassistant")

		oma.Do("DELETE ich/webhooks/7", "").Want(http.StatusNoContent)
		h.Sleep(time.Minute)
		Equal(t, "the deleted one's sensor", broker.Retained(firstFormatSensor), "")
		Equal(t, "numbers", broker.Retained("haus"), strings.TrimSpace(oma.Do("GET ich/zaehler", "").Body))
		Equal(t, "availability", broker.Retained("haus/verfuegbar"), "online")
	})
}

func TestAWebhookOfTheFirstFormatThatNeverConnectsIsStillCleared(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		broker := h.Broker("mqtt://broker.lan")
		broker.Publish(firstFormatSensor, "{}", true)
		h.withFirstFormat("aus").Do("DELETE ich/webhooks/7", "").Want(http.StatusNoContent)
		h.Sleep(time.Minute)
		Equal(t, "topics", broker.Topics(), "")
	})
}
