package counter

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
)

// Member is a person who counts in a group, with the numbers of their own part.
type Member struct {
	Name string
	Numbers
}

// Members returns the members who count in a group, by name. A person has none.
func (s *Service) Members(group db.ID) ([]Member, error) {
	members, err := account.Members(s.db, group)
	if err != nil {
		return nil, err
	}
	var counting []Member
	for _, member := range members {
		if !member.Counts {
			continue
		}
		numbers, err := s.partOf(member.ID)
		if err != nil {
			return nil, err
		}
		counting = append(counting, Member{member.Name, numbers})
	}
	return counting, nil
}

// partOf counts an account's own list and sources. Only items that two of them may share are read.
func (s *Service) partOf(id db.ID) (Numbers, error) {
	v, err := s.viewOf(s.db, id, s.db.Now())
	if err != nil {
		return Numbers{}, err
	}
	v = v.only(func(share storedShare) bool { return share.Owner == id })
	plain, err := v.plainCounts(s.db)
	if err != nil {
		return Numbers{}, err
	}
	sum := plain.sum()
	for _, shares := range v.byPlace() {
		if len(shares) == 1 {
			sum = sum.Plus(1, shares[0].total).Plus(-1, shares[0].plain)
			continue
		}
		if err := eachThingAt(s.db, shares, 0, func(t thing) { sum = sum.Plus(1, t.counts(v.today)) }); err != nil {
			return Numbers{}, err
		}
	}
	return sum, nil
}
