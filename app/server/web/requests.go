package web

import (
	"errors"
	"net/http"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/app/server/site"
	"zaehlwerk/views"
)

func (s *handlers) requestRoutes() []route {
	routes := []route{form(views.OwnRequestsPath+"/{id}/schliessen", members, closeRequest, showRefusal)}
	for _, list := range s.approvalLists() {
		one := views.RequestsPath(list.page) + "/{id}"
		routes = append(routes,
			form(one+"/freigeben", admins, answerRequest(list.List, true, "request.you_granted"), showRefusal),
			form(one+"/ablehnen", admins, answerRequest(list.List, false, "request.you_declined"), showRefusal),
		)
	}
	return routes
}

// approvalList is a list with the page on which admins keep it.
type approvalList struct {
	*approval.List
	page string
}

func (s *handlers) approvalLists() []approvalList {
	return []approvalList{{s.Targets, views.AllWebhooksPath}, {s.Places, views.PlacesPath}}
}

// asks reports whether the form was sent with the button that asks for approval.
func (v *visit) asks() bool { return v.r.PostForm.Has(views.AskField) }

// offerToAsk lets a form that lacks an approval ask for it. One that did ask, and
// has nothing that could wait, stays on the page as it was typed.
func (v *visit) offerToAsk(refused error) {
	missing, ok := errors.AsType[*approval.MissingError](refused)
	if !ok {
		return
	}
	// The refusal's own words, with a line for the admin to paste, are for callers that have no button.
	v.refusal.Approval, v.refusal.Problem = views.CanAsk, i18n.M("request.needed").In(v.language())
	if !v.asks() {
		return
	}
	if err := missing.Ask(v.actor()); err != nil {
		status, f := site.Refusal(v.w, v.r, v.Log, err)
		v.status, v.refusal.Problem = status, f.Message.In(v.language())
		return
	}
	v.status, v.refusal.Approval, v.refusal.Problem = http.StatusAccepted, views.HasAsked, ""
}

// requests gathers what the visitor has asked for, and what an admin is asked.
func (v *visit) requests() ([]views.Request, error) {
	var shown []views.Request
	for _, list := range v.approvalLists() {
		own, err := list.AskedBy(v.user.ID)
		if err != nil {
			return nil, err
		}
		for _, request := range own {
			shown = append(shown, views.Request{Request: request})
		}
		if !v.user.Admin {
			continue
		}
		waiting, err := list.Waiting(v.DB)
		if err != nil {
			return nil, err
		}
		for _, request := range waiting {
			shown = append(shown, views.Request{Request: request, AnsweredOn: list.page})
		}
	}
	return shown, nil
}

func answerRequest(list *approval.List, grant bool, confirmation string) handler {
	return func(v *visit) error {
		if err := list.Answer(v.user.Name, v.id(), grant); err != nil {
			return err
		}
		return v.done(v.onward(), confirmation)
	}
}

func closeRequest(v *visit) error {
	if err := approval.Close(v.DB, v.user.ID, v.id()); err != nil {
		return err
	}
	return v.redirect(v.onward())
}

// showRefusal is the page of a refused button that may stand on any page.
func showRefusal(v *visit) error {
	problem := v.refusal.Problem
	v.refusal = views.Refusal{}
	p := v.page()
	return v.render(views.Message(p, p.T("nav.refused"), problem))
}
