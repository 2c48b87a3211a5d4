package harness

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"testing"
)

const installMosquitto = "apt-get install mosquitto mosquitto-clients, and add /usr/sbin to PATH"

// BrokerLogin is the "zugang" that a [Mosquitto] takes.
const BrokerLogin = `{"benutzer":"anna","passwort":"` + brokerPassword + `"}`

const brokerPassword = "pä55: wort"

// Mosquitto is a real broker without persistence.
type Mosquitto struct {
	*Process
	// Address is its host and port.
	Address string

	t      testing.TB
	config string
}

// StartMosquitto starts a broker at which [BrokerLogin] has the rights of an access list, such as "topic #".
func StartMosquitto(t testing.TB, rights ...string) *Mosquitto {
	t.Helper()
	folder := t.TempDir()
	write := func(name, text string) string {
		path := filepath.Join(folder, name)
		Check(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
	passwords := write("passwords", "")
	for _, name := range []string{"anna", "observer"} {
		program := Program(t, "mosquitto_passwd", installMosquitto)
		Check(t, exec.Command(program, "-b", passwords, name, brokerPassword).Run())
	}
	list := write("acl", "user observer\ntopic #\nuser anna\n"+strings.Join(rights, "\n")+"\n")
	self, err := user.Current()
	Check(t, err)

	m := &Mosquitto{t: t, Address: FreeAddress(t)}
	host, port, _ := net.SplitHostPort(m.Address)
	m.config = write("mosquitto.conf", fmt.Sprintf("listener %s %s\npassword_file %s\nacl_file %s\nuser %s\n",
		port, host, passwords, list, self.Username))
	m.Start()
	return m
}

// Start starts the broker again after Stop or Kill.
func (m *Mosquitto) Start() {
	m.t.Helper()
	m.Process = Start(m.t, exec.Command(Program(m.t, "mosquitto", installMosquitto), "-c", m.config))
	m.WaitForPort(m.Address)
}

func (m *Mosquitto) client(program string, args ...string) *exec.Cmd {
	host, port, _ := net.SplitHostPort(m.Address)
	login := []string{"-h", host, "-p", port, "-u", "observer", "-P", brokerPassword, "-q", "1"}
	return exec.Command(Program(m.t, program, installMosquitto), append(login, args...)...)
}

// Publish publishes as another client, without retaining.
func (m *Mosquitto) Publish(topic, payload string) {
	m.t.Helper()
	Check(m.t, m.client("mosquitto_pub", "-t", topic, "-m", payload).Run())
}

// Forget has the broker drop what it retains under a topic.
func (m *Mosquitto) Forget(topic string) {
	m.t.Helper()
	Check(m.t, m.client("mosquitto_pub", "-t", topic, "-r", "-n").Run())
}

// Retained returns what the broker holds at QoS 1, by topic.
func (m *Mosquitto) Retained() map[string]string {
	m.t.Helper()
	const timeRanOut = 27
	subscribe := m.client("mosquitto_sub", "-t", "#", "-F", "%q%r %t %p", "-W", "1")
	lines, _ := subscribe.Output()
	if code := subscribe.ProcessState.ExitCode(); code != timeRanOut {
		m.t.Fatalf("mosquitto_sub ended with status %d", code)
	}
	messages := map[string]string{}
	for line := range strings.Lines(string(lines)) {
		if message, ok := strings.CutPrefix(strings.TrimSpace(line), "11 "); ok {
			topic, payload, _ := strings.Cut(message, " ")
			messages[topic] = payload
		}
	}
	return messages
}
