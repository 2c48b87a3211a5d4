package main

import (
	"fmt"
	"time"
)

const user = 1000

// The parts of Docker's image configuration that this image uses.
type (
	image struct {
		Architecture string   `json:"architecture"`
		Variant      string   `json:"variant,omitempty"`
		OS           string   `json:"os"`
		Created      string   `json:"created"`
		Config       settings `json:"config"`
		RootFS       rootFS   `json:"rootfs"`
	}
	settings struct {
		User                  string
		Env, Entrypoint       []string
		Volumes, ExposedPorts map[string]struct{}
		Healthcheck           healthcheck
	}
	healthcheck struct {
		Test                           []string
		Interval, Timeout, StartPeriod time.Duration
	}
	rootFS struct {
		Type    string   `json:"type"`
		DiffIDs []string `json:"diff_ids"`
	}
)

func describe(arch, layerSum string) image {
	described := image{
		Architecture: arch,
		OS:           "linux",
		Created:      time.Now().UTC().Format(time.RFC3339),
		RootFS:       rootFS{Type: "layers", DiffIDs: []string{"sha256:" + layerSum}},
		Config: settings{
			User:         fmt.Sprintf("%d:%d", user, user),
			Env:          []string{"PATH=/usr/local/bin", "ZAEHLWERK_DATA=/data", "ZAEHLWERK_LISTEN=:8420"},
			Entrypoint:   []string{"zaehlwerk"},
			Volumes:      map[string]struct{}{"/data": {}},
			ExposedPorts: map[string]struct{}{"8420/tcp": {}},
			Healthcheck: healthcheck{
				Test:     []string{"CMD", "zaehlwerk", "health"},
				Interval: time.Minute, Timeout: 10 * time.Second, StartPeriod: 30 * time.Second,
			},
		},
	}
	if arch == "armv7" {
		described.Architecture, described.Variant = "arm", "v7"
	}
	return described
}
