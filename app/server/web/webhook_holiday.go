package web

import (
	"strconv"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/when"
	"zaehlwerk/views"
)

func startHoliday(v *visit) error {
	until, err := when.ReadField("pauseBis", v.value("pauseBis"), v.today())
	if err != nil {
		return err
	}
	if until == "" {
		return fault.Field("pauseBis", "input.missing")
	}
	count, err := v.Webhooks.PauseAll(v.actor(), until)
	if err != nil {
		return err
	}
	return v.done(views.NotificationsPath, "webhookpage.holiday_started", strconv.Itoa(count))
}

func endHoliday(v *visit) error {
	if _, err := v.Webhooks.PauseAll(v.actor(), ""); err != nil {
		return err
	}
	return v.done(views.NotificationsPath, "webhookpage.holiday_ended")
}
