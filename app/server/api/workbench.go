package api

import (
	"net/http"
	"strings"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/webhook"
	"zaehlwerk/app/webhook/receiver"
)

type anyonesWebhookJSON = withFields[anyonesWebhook]

type anyonesWebhook struct {
	webhookFields
	Owner string        `json:"benutzer"`
	Last  *briefAttempt `json:"letzteZustellung"`
}

type switchJSON struct {
	Active *bool `json:"aktiv"`
}

func (s switchJSON) on() (bool, error) {
	if s.Active == nil {
		return false, fault.Field("aktiv", "input.missing")
	}
	return *s.Active, nil
}

type auditJSON struct {
	At      string       `json:"zeit"`
	Actor   string       `json:"benutzer" jsonschema:"a user's name, :system or :cli"`
	Action  audit.Action `json:"aktion"`
	Subject string       `json:"gegenstand"`
}

func (s *handlers) workbenchRoutes() []route {
	const base = " /api/v1/werkbank"
	return append(withKinds(receiver.Fields,
		op("GET"+base+"/webhooks", workbench, http.StatusOK, "Everyone's counter webhooks", s.listAllWebhooks).
			paged(nil),
		op("PATCH"+base+"/webhooks/{id}", workbench, http.StatusOK, "Lock a webhook, or switch it on",
			s.switchAnyWebhook)),
		op("GET"+base+"/ziele", workbench, http.StatusOK, "The approved targets", getApprovals(s.Targets)),
		op("PUT"+base+"/ziele", workbench, http.StatusOK, "Replace the approved targets", putApprovals(s.Targets)),
		op("GET"+base+"/quellen", workbench, http.StatusOK, "The origins and folders that sources may read",
			getApprovals(s.Places)),
		op("PUT"+base+"/quellen", workbench, http.StatusOK, "Replace the approved origins and folders",
			putApprovals(s.Places)),
		op("DELETE"+base+"/webhooks/{id}", workbench, http.StatusNoContent, "Delete anyone's webhook",
			s.deleteAnyWebhook),
		op("GET"+base+"/wartung", workbench, http.StatusOK, "Whether maintenance mode is on", s.getMaintenance),
		op("PUT"+base+"/wartung", workbench, http.StatusOK, "Begin or end maintenance mode", s.putMaintenance),
		op("GET"+base+"/protokoll", workbench, http.StatusOK, "The audit log, newest first", s.auditLog).paged(nil),
	)
}

func getApprovals(list *approval.List) func(*call, none) ([]string, error) {
	return func(*call, none) ([]string, error) {
		lines, err := list.Lines()
		return lines.Strings(), err
	}
}

func putApprovals(list *approval.List) func(*call, []string) ([]string, error) {
	return func(c *call, texts []string) ([]string, error) {
		lines, err := list.Replace(c.Person.Name, input.Lines(strings.Join(texts, "\n")))
		return lines.Strings(), err
	}
}

func (c *call) showAnyonesWebhook(w webhook.Listing) anyonesWebhookJSON {
	out := anyonesWebhook{webhookFields: showWebhookFields(w), Owner: w.Owner}
	if w.Last != nil {
		out.Last = new(c.showAttempt(*w.Last).briefAttempt)
	}
	return anyonesWebhookJSON{out, receiver.Fields.Show(w.Kind())}
}

func (s *handlers) listAllWebhooks(c *call, _ none) ([]anyonesWebhookJSON, error) {
	webhooks, err := page(c, s.Webhooks.All, func(w webhook.Listing) db.ID { return w.ID })
	return each(webhooks, c.showAnyonesWebhook), err
}

func (s *handlers) switchAnyWebhook(c *call, in switchJSON) (anyonesWebhookJSON, error) {
	on, err := in.on()
	if err == nil {
		err = s.Webhooks.SwitchAsAdmin(c.Person, c.id(), on)
	}
	if err != nil {
		return anyonesWebhookJSON{}, err
	}
	w, err := s.Webhooks.GetAsAdmin(c.id())
	return c.showAnyonesWebhook(w), err
}

func (s *handlers) deleteAnyWebhook(c *call, _ none) (none, error) {
	return none{}, s.Webhooks.DeleteAsAdmin(c.Person, c.id())
}

func (s *handlers) getMaintenance(*call, none) (switchJSON, error) {
	since, err := s.Maintenance.Since()
	return switchJSON{new(!since.IsZero())}, err
}

func (s *handlers) putMaintenance(c *call, in switchJSON) (switchJSON, error) {
	on, err := in.on()
	if err != nil {
		return in, err
	}
	return in, s.Maintenance.Set(c.Person.Name, on)
}

func (s *handlers) auditLog(c *call, _ none) ([]auditJSON, error) {
	lines, err := page(c, s.Audit.List, func(l audit.Line) db.ID { return l.ID })
	return each(lines, func(l audit.Line) auditJSON {
		return auditJSON{calendar.Stamp(l.At), l.Actor, l.Action, l.Subject}
	}), err
}
