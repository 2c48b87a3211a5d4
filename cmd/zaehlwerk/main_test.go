package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"
)

// patience is how long a script waits for a process before it fails.
const patience = time.Minute

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"zaehlwerk": main}) }

// TestScripts runs testdata/script. Each script has its data folder at
// $WORK/data, and these commands beside those of testscript:
//
//	start NAME ARGS…        runs zaehlwerk in the background, with all its output in NAME.log
//	serve [ARGS…]           starts a server named "server" on a free port, and sets $URL and $ZAEHLWERK_LISTEN
//	signal NAME TERM|KILL   ends such a process; after TERM it must exit with 0
//	await FILE REGEXP [VAR] waits for a match in a file or in stdout, and sets VAR to its first group
//	api METHOD URL [BODY]   sends a request with $KEY, and prints status and body; a path is below $URL
//	utf16 FROM TO           copies a text as PowerShell's > saves it
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("TZ", "Europe/Berlin")
			env.Values[processesKey{}] = processes{}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"start": command(2, start), "serve": command(0, serve), "signal": command(2, sendSignal),
			"await": command(2, await), "api": command(2, callAPI), "utf16": command(2, copyAsUTF16),
		},
	})
}

type (
	processesKey struct{}
	processes    map[string]*exec.Cmd
)

func command(minArgs int, run func(*testscript.TestScript, ...string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < minArgs {
			ts.Fatalf("this command takes no ! and at least %d arguments", minArgs)
		}
		run(ts, args...)
	}
}

func start(ts *testscript.TestScript, args ...string) {
	log, err := os.Create(ts.MkAbs(args[0] + ".log"))
	ts.Check(err)
	process := exec.Command("zaehlwerk", args[1:]...)
	process.Dir, process.Stdout, process.Stderr = ts.MkAbs("."), log, log
	ts.Check(ts.Exec("env")) // testscript has no other way to list its variables
	process.Env = strings.Split(strings.TrimSpace(ts.ReadFile("stdout")), "\n")
	ts.Check(process.Start())
	ts.Check(log.Close())
	ts.Value(processesKey{}).(processes)[args[0]] = process
	ts.Defer(func() {
		_, _ = process.Process.Kill(), process.Wait() // it may have ended already
	})
}

func serve(ts *testscript.TestScript, args ...string) {
	start(ts, append([]string{"server", "serve", "--listen", "127.0.0.1:0"}, args...)...)
	await(ts, "server.log", `listen=(\S+) `, "ZAEHLWERK_LISTEN")
	ts.Setenv("URL", "http://"+ts.Getenv("ZAEHLWERK_LISTEN"))
	callAPI(ts, "GET", "/api/gesundheit") // it is answered once the start is complete
}

func sendSignal(ts *testscript.TestScript, args ...string) {
	process := ts.Value(processesKey{}).(processes)[args[0]]
	signal := map[string]syscall.Signal{"TERM": syscall.SIGTERM, "KILL": syscall.SIGKILL}[args[1]]
	if process == nil || signal == 0 {
		ts.Fatalf("no such process or signal: %v", args)
	}
	ts.Check(process.Process.Signal(signal))
	if err := process.Wait(); err != nil && signal != syscall.SIGKILL {
		ts.Fatalf("%v:\n%s", err, ts.ReadFile(args[0]+".log"))
	}
}

func await(ts *testscript.TestScript, args ...string) {
	pattern := regexp.MustCompile("(?m)" + args[1])
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		text := ts.ReadFile(args[0])
		if match := pattern.FindStringSubmatch(text); match != nil {
			if len(args) > 2 {
				ts.Setenv(args[2], match[1])
			}
			return
		}
		if args[0] == "stdout" || time.Now().After(deadline) {
			ts.Fatalf("no match for %s in:\n%s", args[1], text)
		}
	}
}

func copyAsUTF16(ts *testscript.TestScript, args ...string) {
	text := strings.ReplaceAll(ts.ReadFile(args[0]), "\n", "\r\n")
	encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(encoded), 0o600))
}

func callAPI(ts *testscript.TestScript, args ...string) {
	url := args[1]
	if strings.HasPrefix(url, "/") {
		url = ts.Getenv("URL") + url
	}
	request, err := http.NewRequest(args[0], url, strings.NewReader(strings.Join(args[2:], " ")))
	ts.Check(err)
	request.Header.Set("Authorization", "Bearer "+ts.Getenv("KEY"))
	request.Header.Set("Accept-Language", "en")
	response, err := (&http.Client{Timeout: patience, Transport: &http.Transport{DisableKeepAlives: true}}).Do(request)
	ts.Check(err)
	defer response.Body.Close() //nolint:errcheck // it is only read
	body, err := io.ReadAll(response.Body)
	ts.Check(err)
	_, err = fmt.Fprintf(ts.Stdout(), "%d %s\n", response.StatusCode, strings.TrimSpace(string(body)))
	ts.Check(err)
}
