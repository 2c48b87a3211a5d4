package api

import (
	"fmt"
	"strings"
)

// exposition is a reply in the Prometheus text format.
type exposition []*gauge

type gauge struct {
	name, help string
	samples    []string
}

// gauge begins a metric. It is listed even if it gets no sample.
func (e *exposition) gauge(name, help string) *gauge {
	g := &gauge{name: "zaehlwerk_" + name, help: help}
	*e = append(*e, g)
	return g
}

func (g *gauge) add(value int64, labels ...string) {
	series := g.name
	if len(labels) > 0 {
		series += "{" + strings.Join(labels, ",") + "}"
	}
	g.samples = append(g.samples, fmt.Sprintf("%s %d\n", series, value))
}

func (e *exposition) String() string {
	var lines []string
	for _, g := range *e {
		lines = append(lines, "# HELP "+g.name+" "+g.help+"\n", "# TYPE "+g.name+" gauge\n")
		lines = append(lines, g.samples...)
	}
	return strings.Join(lines, "")
}
