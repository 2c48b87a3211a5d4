//go:build e2e

package install

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"zaehlwerk/e2e/harness"
)

// distVariable names the folder with the packages, in the process that has namespaces of its own.
const distVariable = "INSTALL_TEST_DIST"

func inDist(name string) string { return filepath.Join(os.Getenv(distVariable), name) }

// TestMain builds the packages, and then runs the tests again with their own
// mounts, network and processes. So nothing of them stays on the machine.
func TestMain(m *testing.M) {
	if os.Getpid() != 1 {
		if err := buildAndEnter(); err != nil {
			log.Fatal(err)
		}
		return
	}
	if err := errors.Join(syscall.Mount("proc", "/proc", "proc", 0, ""), raiseLoopback()); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func buildAndEnter() error {
	if os.Geteuid() != 0 {
		return errors.New("dpkg and buildah need root: sudo make install-test")
	}
	dist, err := os.MkdirTemp("", "dist")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dist) //nolint:errcheck // it is temporary
	for _, version := range []string{"1.2.3", "1.2.4"} {
		build := exec.Command("make", "-C", harness.InRepo(""), "dist", "ARCHES=amd64", "VERSION="+version,
			"DIST="+dist)
		if said, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("make dist: %w\n%s", err, said)
		}
	}
	tests := exec.Command(os.Args[0], os.Args[1:]...)
	tests.Env, tests.Stdout, tests.Stderr = append(os.Environ(), distVariable+"="+dist), os.Stdout, os.Stderr
	tests.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWPID | syscall.CLONE_NEWNET, Unshareflags: syscall.CLONE_NEWNS,
	}
	return tests.Run()
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	request, _ := unix.NewIfreq("lo") // the name is short enough
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK)
	return errors.Join(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request), unix.Close(socket))
}

// deliver has the server on port 8420 send a message to a receiver that verifies it.
// zaehlwerk is the shell's words for running a command beside that server.
func deliver(t *testing.T, zaehlwerk string) harness.Client {
	t.Helper()
	sh(t, zaehlwerk+" user add erika --admin")
	client := harness.NewClient(t, "http://127.0.0.1:8420", sh(t, zaehlwerk+" key add erika --level werkbank"))
	client.Call("PUT ich/zahlen/scanner", `{"neuePost":7}`, nil)
	var webhook struct {
		ID     string `json:"id"`
		Secret string `json:"geheimnis"`
	}
	target := harness.FreeAddress(t)
	client.Call("POST ich/webhooks", fmt.Sprintf(`{"url":"http://%s/","aktiv":false}`, target), &webhook)
	receiver := background(t, zaehlwerk+" listen --secret "+webhook.Secret+" --listen "+target)
	receiver.WaitForPort(target)
	client.Call("PATCH ich/webhooks/"+webhook.ID, `{"aktiv":true}`, nil)
	receiver.WaitFor(`signature ok .*"neuePost":7`)
	return client
}

func sh(t *testing.T, command string) string {
	t.Helper()
	return harness.Output(t, "/", "sh", "-ec", command)
}

// background starts a shell command, and ends it and its children with the test.
func background(t *testing.T, command string) *harness.Process {
	t.Helper()
	cmd := exec.Command("sh", "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	process := harness.Start(t, cmd)
	t.Cleanup(func() {
		_ = syscall.Kill(-process.PID(), syscall.SIGTERM) // they may have ended
		_ = process.Stop()                                // a signal ends it
	})
	return process
}

func equal(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}
