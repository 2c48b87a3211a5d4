//go:build bench

package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"zaehlwerk/e2e/harness"
)

// costs is the server's processor time for each job.
type costs map[string]time.Duration

// Every page, every route of the API that reads, and the usual writes, in a household of 4 people and in one of 40
// with ten times of everything. It prints a line for each, and reports the worst.
func BenchmarkGrowthOfAHousehold(b *testing.B) {
	small, large := householdCosts(b, 4), householdCosts(b, 40)
	var slowestPage, slowestRoute time.Duration
	var worstGrowth float64
	fmt.Println("   small ms  large ms  growth")
	slowestFirst := func(x, y string) int { return cmp.Compare(large[y], large[x]) }
	for _, job := range slices.SortedFunc(maps.Keys(large), slowestFirst) {
		switch {
		case strings.HasPrefix(job, "page "):
			slowestPage = max(slowestPage, large[job])
		case strings.HasPrefix(job, "GET "):
			slowestRoute = max(slowestRoute, large[job])
		}
		if small[job] == 0 { // such as the second page of a list that is short there
			fmt.Printf("%11s %9.1f %7s  %s\n", "", milliseconds(large[job]), "", job)
			continue
		}
		growth := float64(large[job]) / float64(small[job])
		worstGrowth = max(worstGrowth, growth)
		fmt.Printf("%11.1f %9.1f %7.1f  %s\n", milliseconds(small[job]), milliseconds(large[job]), growth, job)
	}
	b.ReportMetric(milliseconds(slowestPage), "slowest-page-cpu-ms")
	b.ReportMetric(milliseconds(slowestRoute), "slowest-route-cpu-ms")
	b.ReportMetric(worstGrowth, "worst-growth")
	b.ReportMetric(0, "ns/op")
}

func householdCosts(b *testing.B, people int) costs {
	h, c := startLivedIn(b, people), costs{}
	defer func() { h.Kill() }() // the process is another one by then
	v := signIn(b, h.URL, "anna")
	unlinked := []string{
		"/?suche=gebuehr", "/?erledigt&suche=gebuehr", "/?suche=nirgends", "/?erledigt&suche=nirgends",
		"/anzeige/" + h.Client(groupName, "zaehler").Key, "/kalender/" + h.Client("anna", "kalender").Key + ".ics",
	}
	for kind, page := range v.pages(unlinked...) {
		c["page "+kind] = h.cost(b, func(int) { v.open(page) })
	}
	for route, address := range h.readingRoutes(b) {
		c["GET "+route] = h.cost(b, func(int) { h.get(b, address) })
	}
	h.timeWrites(b, c)
	c["start until the first write"] = h.startCost(b)
	return c
}

const repeats = 7

// cost is the median of a job's processor times. What the server does later, such as a delivery, is not in it.
func (h livedIn) cost(b *testing.B, job func(i int)) time.Duration {
	times := make([]time.Duration, repeats)
	for i := range times {
		before := cpuTime(b, h.Process)
		job(i)
		time.Sleep(2 * time.Millisecond) // the kernel adds a thread's time up when it pauses
		times[i] = cpuTime(b, h.Process) - before
	}
	return quantile(times, 0.5)
}

func (h livedIn) get(b *testing.B, address string) string {
	status, reply := harness.Fetch(b, http.MethodGet, h.URL+address, "", "Authorization", "Bearer "+h.anna.Key)
	if status != http.StatusOK {
		b.Fatalf("%s: status %d: %s", address, status, reply)
	}
	return reply
}

// readingRoutes returns an address for each GET route of the API's description.
func (h livedIn) readingRoutes(b *testing.B) map[string]string {
	var description struct {
		Paths map[string]map[string]json.RawMessage `json:"paths"`
	}
	harness.Check(b, json.Unmarshal([]byte(h.get(b, "/api/openapi.json")), &description))
	delete(description.Paths, "/api/anstoss/{token}") // it starts a read, which BenchmarkWritesDuringAPoke measures
	routes := map[string]string{}
	for path, methods := range description.Paths {
		if methods["get"] != nil {
			routes[path] = h.withIDs(b, path)
		}
	}
	for _, search := range []string{"/api/v1/ich/posten?suche=gebuehr", "/api/v1/ich/verlauf?suche=gebuehr"} {
		routes[search] = search
	}
	return routes
}

var firstID = regexp.MustCompile(`"id":\s*"([^"]+)"`)

// withIDs replaces each placeholder of a path with the first id in the list that the path before it returns.
func (h livedIn) withIDs(b *testing.B, path string) string {
	list, placeholder, found := strings.Cut(path, "/{")
	if !found {
		return path
	}
	id := firstID.FindStringSubmatch(h.get(b, list))
	if id == nil {
		b.Fatalf("the household has nothing at %s", list)
	}
	_, rest, _ := strings.Cut(placeholder, "}")
	return h.withIDs(b, list+"/"+id[1]+rest)
}

func (h livedIn) timeWrites(b *testing.B, c costs) {
	measure := func(job string, do func(i int)) {
		settle(b, h.Process)
		c[job] = h.cost(b, do)
	}
	for list, group := range map[string]string{"own": "", "shared": h.groupID} {
		line := fmt.Sprintf(`{"zeile":"Neu-%s in 5 Tagen","gruppe":%q}`, list, group)
		measure("new entry, "+list, func(int) { h.anna.Call("POST ich/eintraege", line, nil) })
		var rows []struct {
			ID string `json:"id"`
		}
		h.anna.Call("GET ich/posten?suche=neu-"+list, "", &rows)
		change := func(body string) func(int) {
			return func(i int) { h.anna.Call("PATCH ich/posten/"+rows[i].ID, body, nil) }
		}
		measure("tick, "+list, change(`{"erledigt":true}`))
		measure("undo, "+list, change(`{"rueckgaengig":true}`))
		measure("rest, "+list, change(`{"erinnern":"`+time.Now().AddDate(0, 0, 3).Format(time.DateOnly)+`"}`))
	}
	for whose, client := range map[string]harness.Client{"own": h.anna, "shared": h.group} {
		measure("push, "+whose, func(i int) {
			client.Call("PUT ich/zahlen/skript", fmt.Sprintf(`{"neuePost":%d}`, i+1), nil)
		})
	}
	measure("mitzaehlen off and on", func(int) {
		h.anna.Call("PATCH ich/gruppen/"+h.groupID, `{"mitzaehlen":false}`, nil)
		h.anna.Call("PATCH ich/gruppen/"+h.groupID, `{"mitzaehlen":true}`, nil)
	})
}

// startCost is the median of three starts. The sources' first reads run beside the write, and count as far as they got.
func (h livedIn) startCost(b *testing.B) time.Duration {
	times := make([]time.Duration, 3)
	for i := range times {
		harness.Check(b, h.Stop())
		h.Start()
		h.anna.Call("POST ich/eintraege", `{"zeile":"Brot kaufen"}`, nil)
		times[i] = cpuTime(b, h.Process)
	}
	return quantile(times, 0.5)
}
