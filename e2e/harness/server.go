package harness

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Password is that of the users whom [Server.AddUser] adds.
const Password = "correct horse battery"

var build = sync.OnceValues(func() (string, error) {
	binary := InRepo(".tools/zaehlwerk")
	cmd := exec.Command("make", "build", "VERSION=dev", "BINARY="+binary)
	cmd.Dir = InRepo("")
	if said, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, said)
	}
	return binary, nil
})

// Binary builds the program, once, and returns its path.
func Binary(t testing.TB) string {
	t.Helper()
	binary, err := build()
	Check(t, err)
	return binary
}

// Server is the real binary on a data folder of its own.
type Server struct {
	*Process
	// URL is its address on loopback. Site is the same under the name that a
	// [Browser] uses, so that it is no secure context, as in a home network.
	URL, Site string
	Data      string
	// Env is its whole environment, from the next Start on.
	Env []string

	t       testing.TB
	address string
}

// Serve starts a server, with further settings such as "ZAEHLWERK_SPACING=1s".
func Serve(t testing.TB, settings ...string) *Server {
	t.Helper()
	s := &Server{t: t, address: FreeAddress(t), Data: filepath.Join(t.TempDir(), "data")}
	s.URL, s.Site = "http://"+s.address, "http://"+strings.Replace(s.address, "127.0.0.1", siteName, 1)
	s.Env = append([]string{
		"ZAEHLWERK_DATA=" + s.Data, "ZAEHLWERK_LISTEN=" + s.address, "TZ=Europe/Berlin",
	}, settings...)
	s.Start()
	return s
}

// Start starts the server again after Stop or Kill.
func (s *Server) Start() {
	s.t.Helper()
	s.Process = Start(s.t, s.command("serve"))
	s.WaitFor("is running")
}

func (s *Server) command(args ...string) *exec.Cmd {
	cmd := exec.Command(Binary(s.t), args...)
	cmd.Env = s.Env
	return cmd
}

// Run runs a command on the server's data folder, and returns its standard output.
func (s *Server) Run(stdin string, args ...string) string {
	s.t.Helper()
	var stderr bytes.Buffer
	cmd := s.command(args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	stdout, err := cmd.Output()
	if err != nil {
		s.t.Fatalf("zaehlwerk %s: %v: %s", strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(stdout))
}

// SetupLink is the address of the first-run page.
func (s *Server) SetupLink() string { return s.Site + s.WaitFor(`/einrichten/\w+`) }

// AddUser adds a user with [Password], and returns a client with their strongest key.
func (s *Server) AddUser(name string, admin bool) Client {
	s.t.Helper()
	s.Run(Password, "user", "add", name, "--password-stdin", fmt.Sprint("--admin=", admin))
	if admin {
		return s.Client(name, "werkbank")
	}
	return s.Client(name, "schreiben")
}

// Client returns a client with a new key of a user.
func (s *Server) Client(name, level string) Client {
	s.t.Helper()
	return Client{t: s.t, URL: s.URL, Key: s.Run("", "key", "add", name, "--level", level)}
}
