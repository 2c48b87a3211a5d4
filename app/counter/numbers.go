package counter

import (
	"math"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
)

// Max is the largest number that a source may give.
const Max = 1_000_000_000

// Numbers are the four numbers.
type Numbers struct {
	NewMail  int64 `json:"neuePost" jsonschema:"unread mail or documents in the inbox"`
	ToDo     int64 `json:"zuErledigen" jsonschema:"open to-dos"`
	Upcoming int64 `json:"anstehend" jsonschema:"open deadlines from today to today + 7 days"`
	Overdue  int64 `json:"ueberfaellig" jsonschema:"open deadlines before today"`
}

// Name names one of the four numbers, as JSON does.
type Name string

// The names of the four numbers.
const (
	NewMail  Name = "neuePost"
	ToDo     Name = "zuErledigen"
	Upcoming Name = "anstehend"
	Overdue  Name = "ueberfaellig"
)

// Names lists them in their fixed order.
var Names = []Name{NewMail, ToDo, Upcoming, Overdue}

// Choices makes a Name a field with a fixed set of values.
func (Name) Choices() []string {
	return []string{string(NewMail), string(ToDo), string(Upcoming), string(Overdue)}
}

// Label words the name for people.
func (n Name) Label() i18n.Message { return i18n.M("counter." + string(n)) }

// At points to one of the numbers.
func (n *Numbers) At(name Name) *int64 {
	switch name {
	case ToDo:
		return &n.ToDo
	case Upcoming:
		return &n.Upcoming
	case Overdue:
		return &n.Overdue
	default:
		return &n.NewMail
	}
}

// Get returns one of the numbers.
func (n Numbers) Get(name Name) int64 { return *n.At(name) }

// Plus adds each pair of numbers.
func (n Numbers) Plus(o Numbers) Numbers {
	return Numbers{n.NewMail + o.NewMail, n.ToDo + o.ToDo, n.Upcoming + o.Upcoming, n.Overdue + o.Overdue}
}

func (n Numbers) minus(o Numbers) Numbers {
	return Numbers{n.NewMail - o.NewMail, n.ToDo - o.ToDo, n.Upcoming - o.Upcoming, n.Overdue - o.Overdue}
}

// Fields lists the numbers as targets for the columns new_mail, to_do, upcoming, overdue.
func (n *Numbers) Fields() []any { return []any{&n.NewMail, &n.ToDo, &n.Upcoming, &n.Overdue} }

// IsZero reports whether all four are 0.
func (n Numbers) IsZero() bool { return n == Numbers{} }

// AtLeast has the larger of each pair of numbers.
func (n Numbers) AtLeast(other Numbers) Numbers {
	for _, name := range Names {
		*n.At(name) = max(n.Get(name), other.Get(name))
	}
	return n
}

// AtMost has the smaller of each pair of numbers.
func (n Numbers) AtMost(other Numbers) Numbers { return n.minus(n.Over(other)) }

// Over is by how much each number exceeds the other's, or 0.
func (n Numbers) Over(other Numbers) Numbers { return n.minus(other).AtLeast(Numbers{}) }

// Partial is any of the four numbers as a script or another server sends
// them. They are floats because many languages write 4 as 4.0.
type Partial struct {
	NewMail  *float64 `json:"neuePost,omitempty"`
	ToDo     *float64 `json:"zuErledigen,omitempty"`
	Upcoming *float64 `json:"anstehend,omitempty"`
	Overdue  *float64 `json:"ueberfaellig,omitempty"`
}

// Over checks the given numbers and lays them over base.
func (p Partial) Over(base Numbers) (Numbers, error) {
	for i, given := range []*float64{p.NewMail, p.ToDo, p.Upcoming, p.Overdue} {
		if given == nil {
			continue
		}
		if *given < 0 || *given > Max || *given != math.Trunc(*given) {
			return Numbers{}, fault.Field(string(Names[i]), "counter.out_of_range")
		}
		*base.At(Names[i]) = int64(*given)
	}
	return base, nil
}
