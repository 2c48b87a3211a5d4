package backup_test

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/household/maintenance"
	"zaehlwerk/backup"
)

// neighboursBackup is that of another instance, whose one account is Oma's.
func (h household) neighboursBackup() []byte {
	other := household{World: New(h.T, h.Net, "http://other.lan")}
	other.SetClock(Epoch.Add(-time.Hour))
	other.Start()
	other.Admin("oma").WithEmail("en")
	defer other.Stop()
	return other.backUp()
}

func (h household) wantDrill(want bool) {
	h.T.Helper()
	Equal(h.T, "is a drill", must(maintenance.IsDrill(h.App.DB)), want)
	Equal(h.T, "rests", !must(h.App.Maintenance.Since()).IsZero(), want)
}

func TestTheMarkOfADrillFollowsTheLastRestore(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		file, drill := h.neighboursBackup(), backup.Choices{Drill: true}
		own := must(os.ReadFile(h.restoreWith(file, sheetSecret(), drill)))
		h.wantDrill(true)
		ofTheCopy := must(os.ReadFile(h.restore(own, false)))
		h.wantDrill(false)
		h.wantDelivery()
		Equal(t, "the copy's own backup asks again what it is for", h.stage(ofTheCopy).Foreign, true)

		h.restoreWith(file, sheetSecret(), drill)
		h.restore(file, false)
		h.wantDrill(false)

		h.Check(h.App.Maintenance.Set("oma", true))
		h.restore(own, false)
		Equal(t, "maintenance that an admin began goes on", must(h.App.Maintenance.Since()).IsZero(), false)
	})
}

func TestOnAnInstanceInUseADrillIsChosenOnPurposeAndSendsNoTestMail(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		box := h.Mailbox()
		b := h.anna.Browser()
		token := must(h.App.Backups.Stage(t.Context(), strings.NewReader(string(h.neighboursBackup())), sheetSecret()))
		preview := upkeepPage + "/wiederherstellen/" + token
		b.Get(preview).Want(http.StatusOK, "would vanish here with their data</h3><ul class=\"steps\"><li>anna</li>").
			Lacks("<button name", `value="uebung" checked`, `value="ersatz" checked`)
		b.Post(preview, "passwort", Password).Want(http.StatusUnprocessableEntity, "Choose whether")
		h.anna.Do("GET ich", "").Want(http.StatusOK)

		b.Post(preview, "passwort", Password, "zweck", "uebung").Want(http.StatusOK, "a drill").Lacks("delete")
		oma := (&Client{World: h.World, User: must(h.App.Accounts.Named("oma"))}).Browser()
		oma.Post(upkeepPage+"/testmail").Want(http.StatusConflict, "sends nothing").Lacks("delete")
		box.Want(0)
	})
}
