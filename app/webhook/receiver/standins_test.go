package receiver_test

import (
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/counter"
)

// The stand-ins follow their makers' published interfaces: they refuse what the
// real ones refuse, and hide an error behind a 200 where those do.

const (
	goodToken    = "oh.t0ken"
	goodUser     = "zaehlwerk"
	goodPassword = "pä55:wort"
)

// system is a receiver that its owner sets up and then looks at.
type system interface {
	// install does with the handover what the page says.
	install(handover string) error
	// shows returns what the receiver holds under a name of its own.
	shows(name string) string
}

// display is the part that all stand-ins share.
type display struct {
	mu     sync.Mutex
	values map[string]string
}

func (d *display) shows(name string) string {
	value, _ := d.lookup(name)
	return value
}

func (d *display) lookup(name string) (string, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	value, ok := d.values[name]
	return value, ok
}

func (d *display) put(name, value string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.values == nil {
		d.values = map[string]string{}
	}
	d.values[name] = value
}

func (*display) install(string) error { return nil }

func hasToken(r *http.Request) bool { return r.Header.Get("Authorization") == "Bearer "+goodToken }

func hasPassword(r *http.Request) bool {
	user, password, _ := r.BasicAuth()
	return user == goodUser && password == goodPassword
}

func bodyOf(r *http.Request) string {
	body, _ := io.ReadAll(r.Body)
	return string(body)
}

func mediaType(r *http.Request) string {
	name, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	return name
}

// numbersIn reads an object like "daten", with each value as it is spelt.
func numbersIn(data []byte) (numbers map[string]json.RawMessage) {
	_ = json.Unmarshal(data, &numbers) // anything else has no numbers
	return numbers
}

func dataOf(r *http.Request) map[string]json.RawMessage {
	return numbersIn(numbersIn([]byte(bodyOf(r)))["daten"])
}

type endpoint struct{ display }

func (e *endpoint) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	for name, value := range dataOf(r) {
		e.put(name, string(value))
	}
}

// homeAssistant answers an empty 200 whether it knows the webhook or not.
type homeAssistant struct {
	display
	config struct {
		Template []struct {
			Triggers []struct {
				Trigger   string
				ID        string   `yaml:"webhook_id"`
				Methods   []string `yaml:"allowed_methods"`
				LocalOnly bool     `yaml:"local_only"`
			}
			Sensor []struct {
				Name, State, Icon string
				UniqueID          string `yaml:"unique_id"`
				StateClass        string `yaml:"state_class"`
			}
		}
	}
}

func (h *homeAssistant) install(handover string) error {
	decoder := yaml.NewDecoder(strings.NewReader(handover))
	decoder.KnownFields(true)
	return decoder.Decode(&h.config)
}

func (h *homeAssistant) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	id, ok := strings.CutPrefix(r.URL.Path, "/api/webhook/")
	if !ok || strings.Contains(id, "/") {
		http.NotFound(w, r)
		return
	}
	for _, block := range h.config.Template {
		if trigger := block.Triggers[0]; trigger.Trigger != "webhook" || trigger.ID != id {
			continue
		} else if r.Method != trigger.Methods[0] {
			w.WriteHeader(http.StatusMethodNotAllowed)
		} else if data := dataOf(r); mediaType(r) == "application/json" {
			for _, sensor := range block.Sensor {
				name := strings.TrimSuffix(strings.TrimPrefix(sensor.State, "{{ trigger.json.daten."), " }}")
				h.put(sensor.Name, string(data[name]))
			}
		}
	}
}

// homeyFlows passes on nothing but the tag, and answers 200 for any event.
type homeyFlows struct{ display }

func (h *homeyFlows) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	event, isOlderModel := strings.CutPrefix(r.URL.Path, "/api/manager/logic/webhook/")
	if r.URL.Path == "/webhook" {
		event = r.URL.Query().Get("event")
	} else if !isOlderModel || r.Method != http.MethodGet {
		http.NotFound(w, r)
		return
	}
	tag := r.URL.Query().Get("tag")
	h.put(event, tag)
	for name, value := range numbersIn([]byte(tag)) {
		h.put(event+" $."+name, string(value))
	}
}

type variable struct {
	ID    string          `json:"id"`
	Name  string          `json:"name"`
	Type  string          `json:"type"`
	Value json.RawMessage `json:"value"`
}

// homeyLogic lists its variables by id, and allows several of one name.
type homeyLogic struct {
	display
	variables map[string]variable
}

func (h *homeyLogic) add(v variable) variable {
	if h.variables == nil {
		h.variables = map[string]variable{}
	}
	v.ID = fmt.Sprintf("00000000-0000-4000-8000-%012d", len(h.variables))
	h.variables[v.ID] = v
	return v
}

func (h *homeyLogic) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var sent variable
	_ = json.Unmarshal([]byte(bodyOf(r)), &sent) // a GET has no body
	store := func(v variable) {
		_, err := strconv.Atoi(string(v.Value))
		if mediaType(r) != "application/json" || v.Name == "" || v.Type != "number" || err != nil {
			http.Error(w, `{"error":"Invalid Parameter"}`, http.StatusBadRequest)
			return
		}
		if v.ID == "" {
			v = h.add(v)
		}
		h.variables[v.ID] = v
		h.put(v.Name, string(v.Value))
		_ = json.NewEncoder(w).Encode(v)
	}
	id, isOne := strings.CutPrefix(r.URL.Path, "/api/manager/logic/variable/")
	known, exists := h.variables[id]
	switch request := r.Method + " " + r.URL.Path; {
	case !hasToken(r):
		http.Error(w, `{"error":"Invalid Token"}`, http.StatusUnauthorized)
	case request == "GET /api/manager/logic/variable" && h.variables == nil:
		_, _ = io.WriteString(w, "{}")
	case request == "GET /api/manager/logic/variable":
		_ = json.NewEncoder(w).Encode(h.variables)
	case request == "POST /api/manager/logic/variable":
		store(sent)
	case r.Method == http.MethodPut && isOne && exists:
		known.Value = sent.Value
		store(known)
	default:
		http.NotFound(w, r)
	}
}

// simpleAPI answers 200 with an error in the list for a state that does not exist.
type simpleAPI struct{ display }

func (s *simpleAPI) install(handover string) error {
	var objects map[string]struct {
		ID     string `json:"_id"`
		Type   string
		Common struct{ Type string }
	}
	err := json.Unmarshal([]byte(handover), &objects)
	for id, object := range objects {
		if object.ID == id && object.Type == "state" && object.Common.Type == "number" {
			s.put(id, "null")
		}
	}
	return err
}

func (s *simpleAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Method == http.MethodPost: // with its login on, it never answers one
		<-r.Context().Done()
	case !hasPassword(r):
		http.Error(w, "error: authentication failed", http.StatusUnauthorized)
	case r.URL.Path != "/setBulk":
		http.Error(w, "error: command unknown", http.StatusUnprocessableEntity)
	default:
		results := []map[string]string{}
		for id, values := range r.URL.Query() {
			if _, exists := s.lookup(id); exists {
				s.put(id, values[0])
				results = append(results, map[string]string{"id": id, "val": values[0]})
			} else if id != "ack" {
				results = append(results, map[string]string{"error": `error: datapoint "` + id + `" not found`})
			}
		}
		_ = json.NewEncoder(w).Encode(results)
	}
}

// openHAB needs no login, but refuses a wrong one.
type openHAB struct{ display }

var (
	itemLine  = regexp.MustCompile(`^Number ([A-Za-z_]\w*) "[^"\\]+"\n$`)
	itemState = regexp.MustCompile(`^/rest/items/(\w+)/state$`)
)

func (o *openHAB) install(handover string) error {
	for line := range strings.Lines(handover) {
		item := itemLine.FindStringSubmatch(line)
		if item == nil {
			return fmt.Errorf("%q defines no item", line)
		}
		o.put(item[1], "NULL")
	}
	return nil
}

func (o *openHAB) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	item, state := itemState.ReplaceAllString(r.URL.Path, "$1"), bodyOf(r)
	current, exists := o.lookup(item)
	_, notANumber := strconv.ParseFloat(state, 64)
	switch {
	case r.Header.Get("Authorization") != "" && !hasToken(r):
		w.WriteHeader(http.StatusUnauthorized)
	case r.Method != http.MethodPut:
		w.WriteHeader(http.StatusMethodNotAllowed)
	case mediaType(r) != "text/plain":
		w.WriteHeader(http.StatusUnsupportedMediaType)
	case !exists:
		w.WriteHeader(http.StatusNotFound)
	case notANumber != nil || current == "OFF": // a Switch
		w.WriteHeader(http.StatusBadRequest)
	default:
		o.put(item, state)
		w.WriteHeader(http.StatusAccepted)
	}
}

// ntfyServer has one protected topic, and reads the numbers out of the sentence.
type ntfyServer struct{ display }

func (n *ntfyServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.URL.Path != "/post":
		http.NotFound(w, r)
	case r.Header.Get("Authorization") == "":
		w.WriteHeader(http.StatusForbidden)
	case !hasToken(r):
		w.WriteHeader(http.StatusUnauthorized)
	default:
		sentence := bodyOf(r)
		for i, word := range []string{"Dokument", "Aufgabe", "anstehende", "überfällige"} {
			n.put(string(counter.Names[i]), "0")
			for _, found := range regexp.MustCompile(`(\d+) \D*`+word).FindAllStringSubmatch(sentence, -1) {
				n.put(string(counter.Names[i]), found[1]) // the totals come last
			}
		}
		ConfirmAsNtfy(w, r)
	}
}
