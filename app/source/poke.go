package source

import (
	"context"
	"slices"
	"strings"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
)

// PokePage is where a source's poke token leads.
const PokePage = "/api/anstoss/"

// Announcer is a [Reader] whose server can be set up to poke whenever something changes.
type Announcer interface {
	// PokeHelp says how to set that up by hand.
	PokeHelp() PokeHelp
	// SetUpPoke has the server call an address, unless it calls one already for which pokes is true.
	SetUpPoke(ctx context.Context, j Job, address string, pokes func(address string) bool) error
}

// PokeHelp is what a source's card says of pokes. All but the title may be empty.
type PokeHelp struct {
	Title i18n.Message
	// Button sets them up.
	Button i18n.Message
	Steps  []i18n.Message
	Hint   i18n.Message
}

// PokeHelp returns what the source's card says of pokes.
func (s Source) PokeHelp() PokeHelp {
	if announcer, ok := s.Settings.(Announcer); ok {
		return announcer.PokeHelp()
	}
	return PokeHelp{Title: i18n.M("sourcepage.poke_fold")}
}

// PokePath is the path that has the source read again. Pushed numbers have none.
func (s Source) PokePath() string {
	if s.pokeToken == "" {
		return ""
	}
	return PokePage + s.pokeToken
}

// Poke has the source with that token read after the wait, and with it
// everyone's sources on the same server, since documents are shared.
func (s *Service) Poke(token string) error {
	source, err := db.First(s.list(s.DB, `poke_token = ?`, token))
	if err != nil {
		return err
	}
	isNeighbour, err := s.neighboursOf(source)
	if err != nil {
		return err
	}
	s.pollers.each(func(p *poller) {
		if isNeighbour(p) {
			p.poke()
		}
	})
	return nil
}

// neighboursOf tells the pollers of a source's server, under whatever address, from the others. Its own is among them.
func (s *Service) neighboursOf(source Source) (func(*poller) bool, error) {
	others, err := counter.SourcesOnServerOf(s.DB, source.ref())
	return func(p *poller) bool { return p.place == source.Place || slices.Contains(others, p.id.String()) }, err
}

// Pokes returns a function that reports whether calling an address would poke the sources at a place.
func (s *Service) Pokes(place string) func(address string) bool {
	return func(address string) bool {
		_, token, _ := strings.Cut(address, PokePage)
		poked, err := db.Value[string](s.DB, `SELECT place FROM sources WHERE poke_token = ?`, token)
		return err == nil && poked == place
	}
}

// SetUpPoke has the server of one of the account's sources poke it. site is the address at which it reaches this one.
func (s *Service) SetUpPoke(ctx context.Context, actor account.Actor, id db.ID, site string) error {
	source, err := s.Get(actor.Owner.ID, id)
	if err != nil {
		return err
	}
	_, err = Ask(ctx, s, actor, id, Draft{}, func(ctx context.Context, reader Reader, j Job) (none struct{}, _ error) {
		announcer, ok := reader.(Announcer)
		if !ok {
			return none, fault.ErrNotFound
		}
		return none, announcer.SetUpPoke(ctx, j, site+source.PokePath(), s.Pokes(source.Place))
	})
	return err
}
