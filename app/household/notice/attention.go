package notice

import (
	"fmt"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/transport/mail"
)

// Topic is a sort of thing that can raise the "!".
type Topic string

// The topics.
const (
	Sources        Topic = "sources"
	Webhooks       Topic = "webhooks"
	EventWebhooks  Topic = "event webhooks"
	Backup         Topic = "backup"
	Mail           Topic = "mail"
	TargetRequests Topic = "requests for targets"
	SourceRequests Topic = "requests for sources"
)

// Everyone stands for all accounts where an owner is asked for.
const Everyone db.ID = 0

// Trouble says how many things raise the "!", and since when the first of them does.
type Trouble struct {
	Count int
	Since time.Time
}

// Fields lists the targets for a query's count and time.
func (t *Trouble) Fields() []any { return []any{&t.Count, db.Time(&t.Since)} }

// Report is the trouble of each topic.
type Report map[Topic]Trouble

// Raises reports whether the topic raises the "!".
func (r Report) Raises(topic Topic) bool { return r[topic].Count > 0 }

type check struct {
	topic Topic
	// instanceWide is true for what belongs to no account, and only admins hear of.
	instanceWide bool
	run          func(q db.Querier, owner db.ID) (Trouble, error)
}

// Watch adds the check of things that accounts own. It is also run for [Everyone].
func (s *Service) Watch(topic Topic, run func(q db.Querier, owner db.ID) (Trouble, error)) {
	s.checks = append(s.checks, check{topic: topic, run: run})
}

// WatchInstance adds the check of things that belong to no account.
func (s *Service) WatchInstance(topic Topic, run func(db.Querier) (Trouble, error)) {
	forAnyone := func(q db.Querier, _ db.ID) (Trouble, error) { return run(q) }
	s.checks = append(s.checks, check{topic: topic, instanceWide: true, run: forAnyone})
}

// Attention returns what raises the "!" for an account. For [Everyone], that
// includes the instance's own trouble.
func (s *Service) Attention(q db.Querier, owner db.ID) (Report, error) {
	report := Report{}
	for _, c := range s.checks {
		if c.instanceWide && owner != Everyone {
			continue
		}
		trouble, err := c.run(q, owner)
		if err != nil {
			return report, fmt.Errorf("check the %s: %w", c.topic, err)
		}
		report[c.topic] = trouble
	}
	return report, nil
}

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
