package web

import (
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/views"
)

// approvalList has the handlers that both lists have.
type approvalList struct{ *approval.List }

func (s *handlers) approvalLists() []approvalList { return []approvalList{{s.Targets}, {s.Places}} }

func (l approvalList) ownersPath() string { return views.ProfilePath + l.OwnersPage }

// requestRoutes name a request by the id of the webhook or source that waits.
func (s *handlers) requestRoutes() (routes []route) {
	for _, list := range s.approvalLists() {
		own, anyones := list.ownersPath()+"/{id}", views.RequestsPath(list.AdminsPage)+"/{id}"
		routes = append(routes,
			form(own+"/freigabe", members, list.ask, showRefusal),
			form(own+"/zurueckziehen", members, list.withdraw, showRefusal),
			form(own+"/verstanden", members, list.closeAnswer, showRefusal),
			form(anyones+"/freigeben", admins, list.answer(true, "request.you_granted"), showRefusal),
			form(anyones+"/ablehnen", admins, list.answer(false, "request.you_declined"), showRefusal),
		)
	}
	return routes
}

func (l approvalList) ask(v *visit) error {
	if err := l.Ask(v.actor(), v.id()); err != nil {
		return err
	}
	if v.user.Admin {
		return v.done(v.backOr(l.ownersPath()), "request.you_granted")
	}
	return v.redirect(v.backOr(l.ownersPath()))
}

func (l approvalList) withdraw(v *visit) error {
	if err := l.Withdraw(v.actor(), v.id()); err != nil {
		return err
	}
	return v.done(v.backOr(l.ownersPath()), "request.withdrawn")
}

func (l approvalList) closeAnswer(v *visit) error {
	if err := l.CloseAnswer(v.actor(), v.id()); err != nil {
		return err
	}
	return v.redirect(v.onward())
}

func (l approvalList) answer(grant bool, confirmation string) handler {
	return func(v *visit) error {
		if err := l.Answer(v.user.Name, v.id(), v.value(views.AskedForField), grant); err != nil {
			return err
		}
		return v.done(v.backOr(l.AdminsPage), confirmation)
	}
}

// backOr is the page that a button stood on, or else the given one.
func (v *visit) backOr(page string) string {
	if v.ticked("weiter") {
		return v.onward()
	}
	return page
}

// asks reports whether a form is to ask for a missing approval. It is if it was sent
// with the button for that, or if it changes something whose request is waiting.
func (v *visit) asks(stored approval.State) bool {
	return v.r.PostForm.Has(views.AskField) || stored == approval.Waiting
}

// offerToAsk lets a form that lacks an approval ask for it.
func (v *visit) offerToAsk(refused error) {
	v.refusal.CanAsk = approval.IsMissing(refused)
	// The refusal's own words, with a line for the admin to paste, are for callers that have no button.
	if v.refusal.CanAsk && fault.Is(refused, fault.Invalid) {
		v.refusal.Problem = v.say("request.needed")
	}
}

// requests gathers what an admin is asked, or what a member has asked for.
func (v *visit) requests() (shown []views.Request, err error) {
	for _, list := range v.approvalLists() {
		var uses []approval.Use
		if v.user.Admin {
			uses, err = list.Waiting(v.DB)
		} else {
			uses, err = list.AskedBy(v.user.ID)
		}
		if err != nil {
			return nil, err
		}
		for _, use := range uses {
			request := views.Request{Use: use, AdminsPage: list.AdminsPage, OwnersPage: list.OwnersPage}
			if request.Owner, err = account.Get(v.DB, use.OwnerID); err != nil {
				return nil, err
			}
			if request.Asker, err = account.Get(v.DB, use.AskedBy); err != nil {
				return nil, err
			}
			shown = append(shown, request)
		}
	}
	return shown, nil
}

// showRefusal is the page of a refused button that may stand on any page.
func showRefusal(v *visit) error {
	problem := v.refusal.Problem
	v.refusal = views.Refusal{}
	p := v.page()
	return v.render(views.Message(p, p.T("nav.refused"), problem))
}
