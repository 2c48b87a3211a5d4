package web

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/server/site"
	"zaehlwerk/views"
)

// stall is how long a transfer may stand still. While it moves, it has no time limit.
const stall = time.Minute

// takeTime lifts the server's time limit from work that grows with the database.
func (v *visit) takeTime() {
	_ = http.NewResponseController(v.w).SetWriteDeadline(time.Time{}) // it fails only if the browser has gone
}

// stream sends what write writes as a download. An error before the first
// byte is returned, and can still be shown as a page.
func (v *visit) stream(fileName, contentType string, write func(io.Writer) error) error {
	if v.downloadedBefore() {
		return fault.New(fault.Conflict, "upkeep.download.used")
	}
	v.takeTime()
	d := &download{w: v.w, begin: func() {
		v.attach(fileName, contentType)
		v.markDownloaded(fileName)
	}}
	err := write(d)
	if err != nil && d.begun {
		v.Log.Warn("a download broke off", "error", err)
		v.flashes.Drop(v.session)
		panic(http.ErrAbortHandler) // or the browser would keep a part as if it were whole
	}
	return err
}

// A download leaves its form on the screen, with the password in it. So such a
// form has a ticket, and its download sets a cookie of that name. The script
// then loads the page anew; without the script, the form is good only once.
var ticketPattern = regexp.MustCompile(`^download-\w{1,32}$`)

func (v *visit) downloadedBefore() bool {
	ticket := v.value(views.DownloadTicket)
	_, err := v.r.Cookie(ticket)
	return ticket != "" && err == nil
}

func (v *visit) markDownloaded(fileName string) {
	ticket := v.value(views.DownloadTicket)
	if !ticketPattern.MatchString(ticket) {
		return
	}
	v.flashes.Put(v.session, views.Flash{Message: i18n.M("upkeep.download.done", fileName)}, flashLife)
	http.SetCookie(v.w, &http.Cookie{ //nolint:gosec // it holds no secret, and the script must see it
		Name: ticket, Value: "1", Path: v.Site.Path(views.UpkeepPath), SameSite: http.SameSiteStrictMode,
	})
}

type download struct {
	w     http.ResponseWriter
	begin func()
	begun bool
}

func (d *download) Write(p []byte) (int, error) {
	if !d.begun {
		d.begun = true
		d.begin()
	}
	_ = http.NewResponseController(d.w).SetWriteDeadline(time.Now().Add(stall)) // the write fails too
	return d.w.Write(p)
}

// receive streams a form's file to take. The fields before it are the form's values.
func (v *visit) receive(field string, limit int64, spelt string, take func(file io.Reader) error) error {
	if v.r.ContentLength > limit {
		return fault.New(fault.TooLarge, "error.too_large", spelt)
	}
	v.takeTime()
	limited := http.MaxBytesReader(v.w, v.r.Body, limit)
	body := &uploadBody{ReadCloser: limited, control: http.NewResponseController(v.w)}
	v.r.Body = body
	file, err := v.readUpTo(field)
	if err == nil {
		err = take(file)
	}
	if err == nil {
		return nil
	}
	// A browser shows no answer until it has sent everything.
	if _, cut := io.Copy(io.Discard, body); cut != nil {
		return site.BodyFault(cut, spelt)
	}
	return err
}

func (v *visit) readUpTo(field string) (io.Reader, error) {
	const maxFields = 10
	errUnreadable := fault.New(fault.Unreadable, "error.unreadable")
	parts, err := v.r.MultipartReader()
	if err != nil {
		return nil, errUnreadable
	}
	values := url.Values{}
	for range maxFields {
		part, err := parts.NextPart()
		switch {
		case errors.Is(err, io.EOF), err == nil && part.FormName() == field && part.FileName() == "":
			return nil, fault.Field(field, "upkeep.restore.no_file")
		case err != nil:
			return nil, errUnreadable
		case part.FormName() == field:
			v.r.PostForm = values
			return part, nil
		}
		value, err := io.ReadAll(io.LimitReader(part, site.MaxBody))
		if err != nil {
			return nil, errUnreadable
		}
		values.Add(part.FormName(), string(value))
	}
	return nil, errUnreadable
}

// uploadBody moves the read deadline along with each read.
type uploadBody struct {
	io.ReadCloser
	control *http.ResponseController
	ended   error
}

func (b *uploadBody) Read(p []byte) (n int, err error) {
	if b.ended == nil { // after the end, a deadline would cancel the request
		_ = b.control.SetReadDeadline(time.Now().Add(stall)) // the read fails too
		n, b.ended = b.ReadCloser.Read(p)
	}
	return n, b.ended
}
