package notice

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/transport/mail"
)

// MailTrouble counts the people whose mail waits for another try.
func MailTrouble(q db.Querier) (Trouble, error) {
	failures, err := mail.Failures(q)
	var trouble Trouble
	for _, failure := range failures {
		if !failure.Retrying {
			continue
		}
		if trouble.Count == 0 {
			trouble.Since = failure.Since
		}
		trouble.Count++
	}
	return trouble, err
}
