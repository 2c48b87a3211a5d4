//go:build soak

package soak

import (
	"os/exec"
	"slices"
	"testing"

	"zaehlwerk/e2e/harness"
)

// A clean stop removes the files beside the database, and a full disk has no room for new ones.
func TestAStartOnAFullDiskAfterAStopSaysWhyAndLosesNothing(t *testing.T) {
	inTightHousehold(t, func(h tightHousehold) {
		harness.Check(t, h.Stop())
		h.disk.refuseAStart()
		h.receiver.refuse.Store(nil)
		h.Start()
		h.writer.checkNothingLost(t)
	})
}

func TestAFirstStartOnAFullDiskSaysWhyAndSpoilsNothing(t *testing.T) {
	onSmallDisk(t, func(d disk) {
		d.refuseAStart()
		h := newHousehold(t, 1, slices.Concat(hurried, []string{"ZAEHLWERK_DATA=" + d.data()})...)
		h.admins[0].Call("PUT ich/zahlen/scanner", `{"neuePost":1}`, nil)
		h.awaitDelivery(nil)
	})
}

// refuseAStart is full for one try to start a server on it.
func (d disk) refuseAStart() {
	d.t.Helper()
	d.fill()
	cmd := exec.Command(harness.Binary(d.t), "serve")
	cmd.Env = []string{"ZAEHLWERK_DATA=" + d.data(), "ZAEHLWERK_LISTEN=" + harness.FreeAddress(d.t)}
	refused := harness.Start(d.t, cmd)
	refused.WaitFor("is full. Make room")
	refused.Kill()
	d.free()
}
