package api

import (
	"net/http"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
)

type dailyMailJSON struct {
	Time *calendar.TimeOfDay `json:"zeit" jsonschema:"such as 07:30, in the account's time zone; null for no mail"`
}

func (s *handlers) dailyMailRoutes() []route {
	const path = "/api/v1/ich/tagesmail"
	return []route{
		op("GET "+path, read, http.StatusOK, "When the daily summary is mailed", s.getDailyMail),
		op("PUT "+path, write, http.StatusOK, "Set the time of the daily summary by mail, or end it", s.putDailyMail),
	}
}

func (s *handlers) getDailyMail(c *call, _ none) (dailyMailJSON, error) {
	at, err := s.Reminders.DailyMail(c.Owner.ID)
	return dailyMailJSON{orNull(at)}, err
}

func (s *handlers) putDailyMail(c *call, in dailyMailJSON) (dailyMailJSON, error) {
	if in.Time == nil {
		return in, fault.Field("zeit", "input.missing")
	}
	at, err := s.Reminders.SetDailyMail(c.Owner.ID, string(*in.Time))
	return dailyMailJSON{orNull(at)}, err
}
