// Package harness starts the real binary, a real browser and real receivers
// for tests, all on loopback, and ends them with the test.
package harness

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// patience is how long anything may take on a busy machine.
const patience = 60 * time.Second

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually waits until done returns true.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// InRepo returns the absolute path of a file of the repository.
func InRepo(path string) string {
	return filepath.Join(repoRoot(), path)
}

var repoRoot = sync.OnceValue(func() string {
	modfile, _ := exec.Command("go", "env", "GOMOD").Output() // without it, the first file is not found
	return filepath.Dir(string(bytes.TrimSpace(modfile)))
})

// Program finds a program on PATH, or fails with how to install it.
func Program(t testing.TB, name, install string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("this test needs %s on PATH: %s", name, install)
	}
	return path
}

// The system hands out no port in this range by itself, so none is taken before its program starts, or in a restart.
const firstPort, ports = 12_000, 20_000

var portsUsed atomic.Int64

// FreeAddress returns a loopback address that nothing listens on, and that no other test is given.
func FreeAddress(t testing.TB) string {
	t.Helper()
	start := int64(os.Getpid()) * 1009 // test programs that run side by side start far apart
	for range ports {
		address := fmt.Sprint("127.0.0.1:", firstPort+(start+portsUsed.Add(1))%ports)
		if listener, err := net.Listen("tcp", address); err == nil {
			Check(t, listener.Close())
			return address
		}
	}
	t.Fatal("no port is free")
	return ""
}

// Process is a program that runs until the test ends.
type Process struct {
	t      testing.TB
	cmd    *exec.Cmd
	output output
	ended  chan struct{}
	result error
}

// Start starts a command. A test that fails shows its output.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{t: t, cmd: cmd, ended: make(chan struct{})}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &p.output, &p.output, time.Second
	Check(t, cmd.Start())
	go func() {
		p.result = cmd.Wait()
		close(p.ended)
	}()
	t.Cleanup(func() {
		p.Kill()
		if text := p.Output(); t.Failed() {
			t.Logf("%s said:\n%s", filepath.Base(cmd.Path), text[max(0, len(text)-4000):])
		}
	})
	return p
}

// PID is the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Output returns all that the process has printed.
func (p *Process) Output() string { return p.output.String() }

// WaitFor waits until the output matches a pattern, and returns its last group.
func (p *Process) WaitFor(pattern string) string {
	p.t.Helper()
	var match []string
	wanted := regexp.MustCompile(pattern)
	p.await(pattern, func() bool {
		match = wanted.FindStringSubmatch(p.Output())
		return match != nil
	})
	return match[len(match)-1]
}

// WaitForPort waits until the process takes connections at an address.
func (p *Process) WaitForPort(address string) {
	p.t.Helper()
	p.await(address, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
}

func (p *Process) await(what string, done func() bool) {
	p.t.Helper()
	Eventually(p.t, what, func() bool {
		select {
		case <-p.ended:
			if !done() {
				p.t.Fatalf("%s ended (%v) before %s", p.cmd.Path, p.result, what)
			}
			return true
		default:
			return done()
		}
	})
}

// Stop sends SIGTERM and returns how the process ended.
func (p *Process) Stop() error { return p.end(syscall.SIGTERM) }

// Kill ends the process as kill -9 does.
func (p *Process) Kill() { _ = p.end(syscall.SIGKILL) }

func (p *Process) end(signal os.Signal) error {
	if err := p.cmd.Process.Signal(signal); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	<-p.ended
	return p.result
}

type output struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.String()
}
