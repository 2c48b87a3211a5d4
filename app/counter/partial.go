package counter

import (
	"math"

	"zaehlwerk/app/base/fault"
)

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
