package tryout

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"zaehlwerk/app"
	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/entry"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/source"
	"zaehlwerk/app/source/folder"
	"zaehlwerk/app/source/paperless"
	"zaehlwerk/app/transport/signature"
	"zaehlwerk/app/webhook"
)

// household is a couple with a shared group.
type household struct {
	*app.App
	scans, password string

	// home is Anna at work on the group.
	anna, ben, home         account.Actor
	displayKey, calendarKey string
	lampSecret              signature.Secret
}

// furnish adds the couple with their lists, two sources, two receivers, a display and a calendar.
func (h *household) furnish(ctx context.Context, archiveURL, lampURL, phoneURL string) (err error) {
	if err := h.moveIn(); err != nil {
		return fmt.Errorf("adding the couple: %w", err)
	}
	if err := h.addEntries(); err != nil {
		return fmt.Errorf("filling the lists: %w", err)
	}
	if err := h.addPaperless(ctx, archiveURL); err != nil {
		return fmt.Errorf("adding Paperless: %w", err)
	}
	if err := h.addScanner(ctx); err != nil {
		return fmt.Errorf("adding the scanner: %w", err)
	}
	if err := h.addPhone(phoneURL); err != nil {
		return fmt.Errorf("adding the phone: %w", err)
	}
	_, h.lampSecret, err = h.Webhooks.Create(h.home, webhook.Draft{Name: new("Terminal"), URL: &lampURL})
	if err != nil {
		return fmt.Errorf("adding the webhook: %w", err)
	}
	h.displayKey, err = h.Accounts.CreateKey(h.anna.Person.Name, h.home.Owner, "Küche", string(account.LevelCounters))
	if err != nil {
		return fmt.Errorf("adding the display: %w", err)
	}
	h.calendarKey, err = h.Accounts.CreateKey(h.anna.Person.Name, h.anna.Owner, "Handy", string(account.LevelCalendar))
	if err != nil {
		return fmt.Errorf("adding the calendar: %w", err)
	}
	return nil
}

func (h *household) moveIn() error {
	anna, err := h.Accounts.Create(audit.System, account.Draft{Name: "Anna", Admin: true}, h.password)
	if err != nil {
		return err
	}
	ben, err := h.Accounts.Create(audit.System, account.Draft{Name: "Ben"}, h.password)
	if err != nil {
		return err
	}
	group, err := h.Accounts.CreateGroup(anna.Name,
		account.GroupDraft{Name: new("Haushalt"), Members: &[]string{anna.Name, ben.Name}})
	if err != nil {
		return err
	}
	for _, member := range []account.User{anna, ben} {
		if _, err := h.Accounts.SetCounting(member, group.ID, true); err != nil {
			return err
		}
	}
	h.anna, h.ben, h.home = anna.Acting(), ben.Acting(), account.Actor{Owner: group.User, Person: anna}
	return nil
}

func (h *household) today() calendar.Day { return calendar.DayOf(h.DB.Now(), h.Config.Zone) }

// addEntries types each entry as one line, as a person does. Ben has paid this month's rent.
func (h *household) addEntries() error {
	in := func(days int) string { return h.today().Add(days).Time().Format("2.1.2006") }
	for _, e := range []struct {
		list       account.Actor
		line, note string
	}{
		{h.home, "Kfz-Steuer " + in(-1) + " jährlich", "128 €"},
		{h.home, "Zählerstand melden morgen", ""},
		{h.home, "Hausrat kündigen in 3 Monaten", "Police H-4711"},
		{h.anna, "Belege für die Steuer sortieren", ""},
		{h.ben, "Reisepass verlängern", ""},
	} {
		if _, err := h.Entries.Create(e.list, entry.Draft{Line: &e.line, Note: &e.note}); err != nil {
			return err
		}
	}
	benAtHome := account.Actor{Owner: h.home.Owner, Person: h.ben.Person}
	rent := entry.Ref{ID: "miete"}
	_, _, err := h.Entries.Put(benAtHome, rent, entry.Draft{Line: new("Miete heute monatlich"), Note: new("950 €")})
	if err != nil {
		return err
	}
	_, err = h.Entries.Patch(benAtHome, rent, entry.Draft{Done: new(true)})
	return err
}

func (h *household) addPaperless(ctx context.Context, url string) error {
	fields := field.Values{}.With("url", url).With("token", "demo").
		With("postTags", inboxTag).With("erledigtTags", doneTag).With("fristFeld", dueField).
		With("titel", true).With("erkennen", true).With("abhaken", true)
	draft := source.Draft{Kind: &paperless.Kind.Name, Name: new("Paperless"), Fields: fields}
	_, err := h.Sources.Create(ctx, h.home, draft)
	return err
}

func (h *household) addScanner(ctx context.Context) error {
	if err := os.Mkdir(h.scans, 0o700); err != nil {
		return err
	}
	scanner := source.Draft{Kind: &folder.Kind.Name, Name: new("Scanner"), Fields: field.Values{}.With("pfad", h.scans)}
	_, err := h.Sources.Create(ctx, h.home, scanner)
	return err
}

// addPhone sets no quiet hours, and the daily summary for a full minute that is at least 10 s away.
func (h *household) addPhone(url string) error {
	summary := h.DB.Now().Add(70 * time.Second).In(h.Config.Zone).Format("15:04")
	_, _, err := h.Webhooks.Create(h.anna, webhook.Draft{
		Name: new("Handy"), URL: &url, Receiver: new("ntfy"), Fields: field.Values{}.With("uebersicht", summary),
	})
	return err
}

// scan drops two batches of letters into the folder.
func (h *household) scan(ctx context.Context, lines *log.Logger) error {
	scanned := 0
	for _, batch := range []struct {
		pause   time.Duration
		letters int
	}{{2 * time.Second, 3}, {6 * time.Second, 20}} {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(batch.pause):
		}
		lines.Printf("scanning %d letters", batch.letters)
		for range batch.letters {
			scanned++
			letter := filepath.Join(h.scans, fmt.Sprintf("brief-%02d.pdf", scanned))
			if err := os.WriteFile(letter, []byte("%PDF-1.4\n"), 0o600); err != nil {
				return err
			}
		}
	}
	return nil
}
