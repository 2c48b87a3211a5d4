package web

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"strings"
	"time"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/server/site"
	"zaehlwerk/app/webhook"
	"zaehlwerk/app/webhook/receiver"
	"zaehlwerk/static"
	"zaehlwerk/views"
)

// These routes serve static/device.js. A cookie of its own ties a device to its browser, as that outlasts sessions.
func deviceRoutes() []route {
	return []route{
		page("/sw.js", anyone, serveWorker),
		page(views.DevicePath, members, showReminders), // where a refused form leaves the browser
		form(views.DevicePath, members, addDevice, showReminders),
		page(views.DevicePath+"/zustand", anyone, tellOfDevice),
		form(views.DevicePath+"/erneuern", members, renewDevice, showReminders),
	}
}

func serveWorker(v *visit) error {
	var away strings.Builder
	p := &views.Page{Language: i18n.Negotiate(v.value("sprache"))}
	if err := views.Away(p).Render(v.r.Context(), &away); err != nil {
		return err
	}
	constants, _ := json.Marshal([]string{away.String(), v.Site.Path(static.HomeIcon.Path)}) // texts always marshal
	v.w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	script := "const [AWAY_PAGE, ICON] = " + string(constants) + ";\n\n" + static.Worker
	_, _ = io.WriteString(v.w, script) // it fails only if the browser has gone
	return nil
}

func (v *visit) deviceCookieName() string { return v.cookieName(false) + "_geraet" }

// browser is the secret of a browser that has been set up as a device, or empty.
func (v *visit) browser() string {
	cookie, err := v.r.Cookie(v.deviceCookieName())
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (v *visit) setBrowser(secret string, life int) {
	v.writeCookie(v.deviceCookieName(), secret, site.Encrypted(v.r) || v.onlyEncrypted(), life)
}

// onlyEncrypted reports whether the session's cookie came by https, which a GET has no other way to tell.
func (v *visit) onlyEncrypted() bool { return len(v.r.CookiesNamed(v.cookieName(true))) > 0 }

// device is the phone that this browser is, whoever it belongs to. Its ID is zero
// if there is none, or if the database is damaged and cannot tell.
func (v *visit) device() (webhook.Listing, error) {
	if v.browser() == "" || v.DB.Damage() != nil {
		return webhook.Listing{}, nil
	}
	return v.Webhooks.DeviceIn(v.browser())
}

func (v *visit) ownDevice() (webhook.Listing, error) {
	device, err := v.device()
	if device.UserID != v.user.ID {
		return webhook.Listing{}, err
	}
	return device, err
}

// subscription is what the script has sent. A push service that is not approved is asked for.
func (v *visit) subscription(browser string) webhook.Draft {
	draft := webhook.Draft{URL: new(v.value("url")), Fields: field.FromForm(v.r.PostForm), Ask: true, From: v.from()}
	draft.From.Browser = browser
	return draft
}

func addDevice(v *visit) error {
	device, err := v.ownDevice()
	if err != nil {
		return err
	}
	if device.ID != 0 { // as from a second tab
		return renewDevice(v)
	}
	browser, kind := rand.Text(), receiver.ThisDevice()
	wishes, _ := receiver.WishesOf(kind)
	draft := v.subscription(browser)
	draft.Name, draft.Receiver, draft.Revive = new(v.deviceName()), new(kind.Traits().Name), new(true)
	draft.Fields = draft.Fields.With("zahlen", wishes.Numbers).With("ruhezeit", wishes.Quiet).
		With("uebersicht", wishes.Summary)
	id, _, err := v.Webhooks.Create(v.actor(), draft)
	if err != nil {
		return err
	}
	v.setBrowser(browser, cookieLife)
	w, err := v.Webhooks.Get(v.user.ID, id)
	if err != nil {
		return err
	}
	if !w.Live() {
		return v.done(views.RemindersPath, "reminderspage.added_and_asked")
	}
	return v.done(views.RemindersPath, "reminderspage.added")
}

// deviceNames go from the particular to the general, since a User-Agent names more than one.
var deviceNames = [][2]string{
	{"iPhone", "iPhone"}, {"iPad", "iPad"}, {"Android", "Android"}, {"CrOS", "Chromebook"},
	{"Macintosh", "Mac"}, {"Windows", "Windows"}, {"Linux", "Linux"},
}

func (v *visit) deviceName() string {
	for _, name := range deviceNames {
		if strings.Contains(v.r.UserAgent(), name[0]) {
			return name[1]
		}
	}
	return v.say("reminderspage.some_device")
}

// tellOfDevice also answers a browser whose session has expired, but tells that only whether it is still set up.
func tellOfDevice(v *visit) error {
	device, err := v.device()
	if err != nil {
		return err
	}
	if v.browser() != "" && v.DB.Damage() != nil { // "not set up" would make the browser drop its subscription
		return fault.New(fault.Unavailable, "error.internal")
	}
	known := struct {
		SetUp bool   `json:"eingerichtet"`
		Key   string `json:"schluessel,omitempty"`
		URL   string `json:"url,omitempty"`
		Renew bool   `json:"erneuern,omitempty"`
	}{SetUp: device.ID != 0}
	if v.user.ID != 0 {
		known.Key, err = v.Webhooks.PushKey()
		if err != nil {
			return err
		}
	}
	if device.ID != 0 && device.UserID == v.user.ID {
		known.URL, known.Renew = device.URL, device.NeedsRenewing()
		v.setBrowser(v.browser(), cookieLife) // browsers drop a cookie after 400 days
	}
	v.w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(v.w).Encode(known) // it fails only if the browser has gone
	return nil
}

func renewDevice(v *visit) error {
	device, err := v.ownDevice()
	if err != nil {
		return err
	}
	if device.ID == 0 {
		return fault.ErrNotFound
	}
	if err := v.Webhooks.Renew(v.actor(), device, v.subscription(v.browser())); err != nil {
		return err
	}
	return v.redirect(views.RemindersPath)
}

// withEndings adds which of the visitor's devices have ended since their action began.
func (v *visit) withEndings(done i18n.Message, began time.Time) views.Flash {
	endings, err := v.Webhooks.Endings(v.user.ID)
	if err != nil { // the action is done all the same, and the page of reminders tells of them too
		v.Log.Error("could not tell which devices have ended", "error", err)
	}
	for _, ending := range endings {
		if !ending.At.Before(began.Truncate(time.Microsecond)) {
			done = done.Then(ending.Sentence)
		}
	}
	return views.Flash{Message: done}
}
