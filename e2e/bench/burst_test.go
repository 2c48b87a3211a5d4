//go:build bench

package bench

import (
	"strconv"
	"sync"
	"testing"
	"time"
)

const runs = 3

// figures are one run's results by their unit.
type figures map[string]float64

// burst changes each user once, evenly within a second, and then ends the program.
func burst(b *testing.B, p program, r *receiver, users int) figures {
	cpuBefore, begin := cpuTime(b, p.Process), time.Now()
	starts := make([]time.Time, users)
	var changes sync.WaitGroup
	for user := range users {
		time.Sleep(time.Until(begin.Add(time.Second * time.Duration(user) / time.Duration(users))))
		changes.Go(func() {
			starts[user] = time.Now()
			p.change(user)
		})
	}
	changes.Wait()
	var lateness []time.Duration
	for _, a := range r.await(b, users*hooksPerUser) {
		lateness = append(lateness, a.at.Sub(starts[a.user])-wait)
	}
	settle(b, p.Process) // recording the results is part of the work
	defer p.Kill()
	return figures{
		"p50-late-ms": milliseconds(quantile(lateness, 0.5)), "p99-late-ms": milliseconds(quantile(lateness, 0.99)),
		"peak-MiB": memory(b, p.Process, "VmHWM"), "cpu-ms": milliseconds(cpuTime(b, p.Process) - cpuBefore),
	}
}

func medians(all []figures) figures {
	result := figures{}
	for unit := range all[0] {
		var values []float64
		for _, run := range all {
			values = append(values, run[unit])
		}
		result[unit] = quantile(values, 0.5)
	}
	return result
}

func BenchmarkBurst(b *testing.B) {
	for _, users := range []int{200, 1000} {
		b.Run(strconv.Itoa(users*hooksPerUser)+"-deliveries", func(b *testing.B) {
			reportSteal(b)
			r := newReceiver(b)
			h := newHousehold(b, r, users, hooksPerUser)
			var ours, theirs []figures
			for range runs {
				theirs = append(theirs, burst(b, startAlertmanager(b, r), r, users))
				ours = append(ours, burst(b, h.start(b), r, users))
				b.Log("zaehlwerk", ours[len(ours)-1], "alertmanager", theirs[len(theirs)-1])
			}
			baseline := medians(theirs)
			for unit, value := range medians(ours) {
				b.ReportMetric(value, unit)
				b.ReportMetric(baseline[unit], unit+"-alertmanager")
				b.ReportMetric(value/baseline[unit], unit+"-ratio")
			}
			b.ReportMetric(0, "ns/op")
		})
	}
}
