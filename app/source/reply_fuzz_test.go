package source_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/counter"
)

// FuzzSourceReplies has a server give one reply to every request. Either that
// counts as sane numbers, or the source is refused with a cause and counts nothing.
func FuzzSourceReplies(f *testing.F) {
	f.Add(uint16(0), `{"neuePost":4,"zuErledigen":0,"anstehend":2,"ueberfaellig":1,"stand":17}`)
	f.Add(uint16(0), `{"neuePost":-1,"anstehend":1e30}`)
	f.Add(uint16(0), `{"count":1,"next":null,"results":[{"id":1,"name":"Inbox","is_inbox_tag":true}]}`)
	f.Add(uint16(0), `{"count":1,"next":"more","results":[null]}`)
	f.Add(uint16(0), `<html>Sign in</html>`)
	f.Add(uint16(203), `{"detail":"You do not have permission.","neuePost":1,"count":1}`)
	f.Fuzz(func(t *testing.T, above200 uint16, body string) {
		status := http.StatusOK + int(above200%400)
		Run(t, func(t *testing.T, w *World) {
			w.Net.Serve("http://dms.lan", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(status)
				_, _ = io.WriteString(w, body) // some statuses allow no body
			}))
			for _, kind := range servers {
				admin := w.Admin(kind)
				draft := fmt.Sprintf(`{"art":%q,"name":"Archiv","url":"http://dms.lan","token":"abc123"}`, kind)
				reply := admin.Do("POST ich/quellen", draft)
				numbers := admin.Counters().Numbers
				if reply.Status != http.StatusCreated {
					reply.Want(http.StatusUnprocessableEntity, `"fehler":"`).Lacks(`"fehler":""`)
					Equal(t, "numbers after a refusal", numbers, counter.Numbers{})
					continue
				}
				if status/100 != 2 || !json.Valid([]byte(body)) {
					t.Errorf("%s counted HTTP %d with %q", kind, status, body)
				}
				for _, name := range counter.Names {
					if number := *numbers.At(name); number < 0 || number > counter.Max {
						t.Errorf("%s is %d", name, number)
					}
				}
			}
		})
	})
}
