package backup_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"filippo.io/age"

	"zaehlwerk/app"
	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/app/config"
	"zaehlwerk/backup"
)

// The tests here run an operation in a child process, once for each of its
// steps and each mishap, and then start a server on what the child has left.

const victimVariable = "BACKUP_TEST_VICTIM"

// mishaps strike a child. A limit on the size of files fails writes as a full
// disk does: at once, or in the middle of a file.
var mishaps = map[string]func(){
	"a kill": func() {
		must(0, syscall.Kill(os.Getpid(), syscall.SIGKILL))
		time.Sleep(time.Hour)
	},
	"a full disk":    func() { limitFiles(0) },
	"a filling disk": func() { limitFiles(100_000) },
}

func limitFiles(size uint64) {
	must(0, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: size}))
}

// A child finds its data folder and a backup in its working directory.
var operations = map[string]func(config.Config, app.Options) error{
	"restore": func(cfg config.Config, options app.Options) error {
		return app.WhileStopped(cfg, options, func(data app.Stopped) error {
			options.Log.Debug("restore: unpacking")
			unpacked, err := backup.Unpack(context.Background(), cfg, must(os.Open("backup")), sheetSecret())
			if err == nil {
				_, err = data.Restore(context.Background(), unpacked, backup.Choices{})
			}
			return err
		})
	},
	"rekey": func(cfg config.Config, options app.Options) error {
		return app.WhileStopped(cfg, options, func(data app.Stopped) error {
			_, err := data.ChangeKey(false)
			return err
		})
	},
	"daily": func(cfg config.Config, options app.Options) error {
		a := must(app.Open(cfg, options))
		return errors.Join(a.Backups.BackUpOnce(context.Background()), a.Close())
	},
}

func TestMain(m *testing.M) {
	if order := strings.Split(os.Getenv(victimVariable), ","); len(order) == 4 {
		sheet = must(age.ParseX25519Identity(order[3]))
		step := must(strconv.Atoi(order[2]))
		log := slog.New(&saboteur{Handler: slog.DiscardHandler, stepsLeft: step, mishap: mishaps[order[1]]})
		later := func() time.Time { return Epoch.Add(time.Hour) }
		fmt.Println("outcome:",
			operations[order[0]](must(config.Flags{Data: "data"}.Parse()), app.Options{Log: log, Clock: later}))
		syscall.Exit(0) // coverage could not be written
	}
	m.Run()
}

// saboteur is a log that strikes at one of the steps.
type saboteur struct {
	slog.Handler
	stepsLeft int
	mishap    func()
}

func (*saboteur) Enabled(_ context.Context, level slog.Level) bool { return level == slog.LevelDebug }

func (s *saboteur) Handle(_ context.Context, step slog.Record) error {
	s.stepsLeft--
	if s.stepsLeft == -1 {
		fmt.Println("struck at", step.Message)
		s.mishap()
	}
	return nil
}

// interrupt runs an operation on the stopped household that prepare leaves, and
// has judge name the state that follows: "old" or "new". Both must occur.
func interrupt(
	t *testing.T, operation string, steps int, prepare func(household) (file []byte), judge func(household) string,
) {
	t.Parallel()
	template := t.TempDir()
	var before household
	inHousehold(t, func(_ *testing.T, h household) {
		before = h
		h.Check(os.WriteFile(filepath.Join(template, "backup"), prepare(h), 0o600))
		h.Check(os.CopyFS(filepath.Join(template, "data"), os.DirFS(h.Flags.Data)))
	})
	run := func(mishap string, step int) (folder, said string) {
		folder = t.TempDir()
		must(0, os.CopyFS(folder, os.DirFS(template)))
		child := exec.Command(must(os.Executable()))
		order := fmt.Sprintf("%s=%s,%s,%d,%s", victimVariable, operation, mishap, step, sheet)
		child.Dir, child.Env = folder, append(os.Environ(), order)
		output, _ := child.CombinedOutput() // a kill is an error
		return folder, string(output)
	}
	if _, said := run("a kill", steps); said != "outcome: <nil>\n" {
		t.Fatalf("%s has more than %d steps, or fails by itself: %s", operation, steps, said)
	}
	states := map[string]bool{}
	for mishap := range mishaps {
		for step := range steps {
			folder, said := run(mishap, step)
			if !strings.HasPrefix(said, "struck at") || strings.Contains(said, "panic") {
				t.Fatalf("%s at step %d: %s", mishap, step, said)
			}
			synctest.Test(t, func(t *testing.T) {
				t.Log(mishap, said)
				w := New(t, NewNetwork(), before.Base)
				w.Flags.Data = filepath.Join(folder, "data")
				w.SetClock(Epoch.Add(2 * time.Hour))
				h := household{World: w, receiver: w.Receiver(before.receiver.URL), hook: before.hook}
				h.anna = &Client{World: w, Key: before.anna.Key}
				state := judge(h)
				states[state] = true
				if state != "new" && strings.Contains(said, "outcome: <nil>") {
					t.Errorf("a success was reported, but the state is %s", state)
				}
				h.Check(h.App.DB.CheckIntegrity(t.Context()))
				h.wantDelivery()
				Equal(t, "temporary folders left",
					len(must(filepath.Glob(filepath.Join(h.Flags.Data, backup.TemporaryPrefix+"*")))), 0)
			})
		}
	}
	if len(states) != 2 || !states["old"] || !states["new"] {
		t.Errorf("the states were %v, want old and new", states)
	}
}

// divergeFromBackup returns a backup that differs from the household in its entries and in its key.
func divergeFromBackup(h household) []byte {
	h.addEntry("Miete")
	file := h.backUp()
	h.addEntry("danach")
	h.Check(h.App.Backups.ChangeKey("anna"))
	h.Stop()
	return file
}

func judgeRestore(h household) string {
	h.Start()
	return map[string]string{"Miete, danach": "old", "Miete": "new"}[h.titles()]
}

// verifyFiles checks that no stored backup of a kind is a part of one, and counts them.
func (h household) verifyFiles(kind backup.Kind) int {
	secret := sheetSecret()
	if kind == backup.Automatic {
		secret = h.instanceKey()
	}
	for _, file := range h.App.Backups.Files() {
		if file.Kind == kind {
			must(h.verify(file, secret))
		}
	}
	return h.count(kind)
}

func TestAnInterruptedRestoreLeavesTheOldStateOrTheNew(t *testing.T) {
	interrupt(t, "restore", 7, divergeFromBackup, func(h household) string {
		state := judgeRestore(h)
		copies := h.verifyFiles(backup.Safety)
		if state == "new" {
			Equal(h.T, "safety copies", copies, 1)
		}
		return state
	})
}

func TestAnInterruptedRestoreOverAnUnusableInstanceLosesNothing(t *testing.T) {
	var key []byte
	interrupt(t, "restore", 7, func(h household) []byte {
		file := divergeFromBackup(h)
		key = must(os.ReadFile(filepath.Join(h.Flags.Data, "key.txt")))
		h.Check(os.Remove(filepath.Join(h.Flags.Data, "key.txt")))
		return file
	}, func(h household) string {
		if a, err := app.Open(must(h.Flags.Parse()), h.Options()); err == nil {
			h.Check(a.Close())
		} else { // the old key turns up
			h.Check(os.WriteFile(filepath.Join(h.Flags.Data, "key.txt"), key, 0o600))
		}
		return judgeRestore(h)
	})
}

func TestAnInterruptedKeyChangeLeavesTheOldKeyOrTheNew(t *testing.T) {
	var old []byte
	interrupt(t, "rekey", 4, func(h household) []byte {
		h.Restart() // for an automatic backup
		old = h.App.Vault.Key().Text()
		h.Stop()
		return nil
	}, func(h household) string {
		h.Start()
		h.Restart() // on the key file as the first start has settled it
		key := must(vault.ReadKey(h.App.Config.KeyFile))
		Equal(h.T, "identities in the key file", len(key), 1)
		Equal(h.T, "lost secrets", must(h.App.Backups.LostSecrets()), 0)
		Equal(h.T, "whole automatic backups", h.verifyFiles(backup.Automatic), 1)
		if bytes.Equal(key.Text(), old) {
			return "old"
		}
		return "new"
	})
}

func TestAnInterruptedDailyBackupLeavesAWholeOne(t *testing.T) {
	interrupt(t, "daily", 4, func(h household) []byte {
		h.setDaily("1")
		h.Stop()
		return nil
	}, func(h household) string {
		h.Start()
		if h.verifyFiles(backup.Daily) == 0 {
			return "no backup"
		}
		state := "old"
		if h.App.Backups.Files()[0].Made.Equal(Epoch.Add(time.Hour)) {
			state = "new"
		}
		h.passNights(1)
		Equal(h.T, "files after the next backup", len(must(os.ReadDir(h.App.Config.BackupDir))), 1)
		return state
	})
}
