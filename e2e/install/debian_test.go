//go:build e2e

package install

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"zaehlwerk/e2e/harness"
)

const asService = "exec setpriv --reuid zaehlwerk --regid zaehlwerk --clear-groups zaehlwerk --data /var/lib/zaehlwerk"

// onScratchSystem lets a test change the system's folders, and takes that back at its end.
func onScratchSystem(t *testing.T) {
	t.Helper()
	mount := func(kind, at, options string) {
		harness.Check(t, syscall.Mount(kind, at, kind, 0, options))
		t.Cleanup(func() { harness.Check(t, syscall.Unmount(at, syscall.MNT_DETACH)) })
	}
	changes := t.TempDir()
	mount("tmpfs", changes, "")
	mount("tmpfs", "/run", "mode=755")
	for _, folder := range []string{"/etc", "/usr", "/var"} {
		upper, work := changes+folder+"-upper", changes+folder+"-work"
		sh(t, "mkdir -m 755 "+upper+" "+work)
		mount("overlay", folder, fmt.Sprintf("lowerdir=%s,upperdir=%s,workdir=%s", folder, upper, work))
	}
	harness.Program(t, "systemctl", "apt-get install systemd")
	t.Setenv("PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin")
	sh(t, "mkdir -p /run/systemd/system /usr/local/sbin; cp "+testdata+"/systemctl /usr/local/sbin/")
	sh(t, "ln -s systemctl /usr/local/sbin/journalctl")
	sh(t, "rm -f "+policy) // the images of containers have one
	t.Cleanup(func() { sh(t, "systemctl stop zaehlwerk") })
}

// policy is the script by which an admin keeps packages from starting and stopping services.
const policy = "/usr/sbin/policy-rc.d"

var testdata = harness.InRepo("e2e/install/testdata")

// install fails if dpkg asks anything, as it has no terminal.
func install(t *testing.T, version string) string {
	t.Helper()
	return sh(t, "dpkg --install "+inDist("zaehlwerk_"+version+"_amd64.deb"))
}

func runningVersion(t *testing.T) string {
	t.Helper()
	return sh(t, `journalctl | sed -n 's/.*is running" version=\([^ ]*\).*/\1/p'`)
}

func TestThePackageInstallsUpgradesAndLeavesTheData(t *testing.T) {
	onScratchSystem(t)
	said := install(t, "1.2.3")
	host, err := os.Hostname()
	harness.Check(t, err)
	link := regexp.MustCompile(`http://` + regexp.QuoteMeta(host) + `:8420(/einrichten/\w+)`).FindStringSubmatch(said)
	if link == nil {
		t.Fatalf("it names no first-start link:\n%s", said)
	}
	status, _ := harness.Fetch(t, http.MethodGet, "http://127.0.0.1:8420"+link[1], "")
	equal(t, "the first-start page", http.StatusText(status), "OK")
	equal(t, "at boot", sh(t, "systemctl is-enabled zaehlwerk"), "enabled")
	client := deliver(t, asService)

	sh(t, "echo ZAEHLWERK_URL=http://pi.lan:8420 >> /etc/zaehlwerk.env")
	install(t, "1.2.4")
	equal(t, "version", runningVersion(t), "1.2.4")
	sh(t, "journalctl | grep url=http://pi.lan:8420")
	numbers := client.Call("GET ich/zaehler", "", nil)
	if !strings.Contains(numbers, `"neuePost":7`) {
		t.Errorf("after the upgrade the numbers are %s", numbers)
	}

	sh(t, "dpkg --remove zaehlwerk; journalctl | grep msg=stopped; test ! -e /usr/bin/zaehlwerk")
	install(t, "1.2.4")
	equal(t, "the numbers after installing again", client.Call("GET ich/zaehler", "", nil), numbers)
	sh(t, "dpkg --purge zaehlwerk; test ! -e /etc/zaehlwerk.env")
	sh(t, "cd /var/lib/zaehlwerk; test -s zaehlwerk.db -a -s key.txt")
}

func TestThePackageStartsNoServiceThatTheAdminWantsStopped(t *testing.T) {
	onScratchSystem(t)
	state := func() string { return sh(t, "systemctl show --value -p ActiveState zaehlwerk") }
	sh(t, `printf '#!/bin/sh\nexit 101\n' > `+policy+"; chmod +x "+policy)
	install(t, "1.2.3")
	equal(t, "under a policy that forbids it", state(), "inactive")
	sh(t, "rm "+policy)

	install(t, "1.2.4")
	equal(t, "after an upgrade", state(), "inactive")
	sh(t, "systemctl disable zaehlwerk; dpkg --remove zaehlwerk")
	install(t, "1.2.4")
	equal(t, "after installing again, while it is disabled", state(), "inactive")
	equal(t, "at boot", sh(t, "systemctl is-enabled zaehlwerk || true"), "disabled")
}

func TestLintianFindsNoFault(t *testing.T) {
	lintian := harness.Program(t, "lintian", "apt-get install lintian")
	sh(t, lintian+" --allow-root --fail-on error,warning "+inDist("zaehlwerk_1.2.3_amd64.deb"))
}

func TestThePackageTakesOverAnInstallFromTheArchive(t *testing.T) {
	const settings = "ZAEHLWERK_URL=http://pi.lan:8420"
	released := harness.InRepo("backup/testdata/first")
	onScratchSystem(t)
	sh(t, "cd "+unpackArchive(t)+`
		install zaehlwerk /usr/local/bin/
		install -m 644 zaehlwerk.service /etc/systemd/system/
		useradd --system --user-group --home-dir /var/lib/zaehlwerk --shell /usr/sbin/nologin zaehlwerk
		echo `+settings+` > /etc/zaehlwerk.env
		cp -r `+released+`/data /var/lib/zaehlwerk; chown -R zaehlwerk: /var/lib/zaehlwerk
		systemctl enable zaehlwerk; systemctl restart zaehlwerk`)
	harness.Eventually(t, "the start", func() bool { return runningVersion(t) == "1.2.3" })

	install(t, "1.2.4")
	equal(t, "version", runningVersion(t), "1.2.4")
	equal(t, "the command's version", sh(t, "zaehlwerk version"), "zaehlwerk 1.2.4")
	equal(t, "settings", sh(t, "cat /etc/zaehlwerk.env*"), settings)
	equal(t, "the unit at boot", sh(t, "readlink /etc/systemd/system/multi-user.target.wants/zaehlwerk.service"),
		"/lib/systemd/system/zaehlwerk.service")
	key := sh(t, `grep -o 'dms_\w*' `+released+"/facts.json")
	harness.NewClient(t, "http://127.0.0.1:8420", key).Call("GET ich/zaehler", "", nil)
	deliver(t, asService)
}
