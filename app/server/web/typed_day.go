package web

import (
	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/when"
	"zaehlwerk/views"
)

// typedDay reads a date field, which takes „morgen“ and „15.1.“ too. A day in the
// past is most often a slip in the year, so it needs confirming, unless it is the stored one.
func (v *visit) typedDay(name string, stored calendar.Day) (calendar.Day, error) {
	today := v.today()
	day, err := when.ReadField(name, v.value(name), today)
	if err != nil || day == "" || day >= today || day == stored {
		return day, err
	}
	if question := views.PastDayField(name); v.value(question) != string(day) {
		return "", fault.Field(question, "date.past")
	}
	return day, nil
}

// neededDay reads a date field that must not be empty.
func (v *visit) neededDay(field string) (calendar.Day, error) {
	day, err := when.ReadField(field, v.value(field), v.today())
	if err == nil && day == "" {
		return "", fault.Field(field, "input.missing")
	}
	return day, err
}
