package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"zaehlwerk/app/server/api"
	"zaehlwerk/app/server/site"
)

type healthCommand struct{}

func (healthCommand) Run(in invocation) error {
	cfg, err := in.flags.Parse()
	if err != nil {
		return err
	}
	address := site.New(nil, cfg.Listen, nil).Local()
	client := http.Client{Timeout: 5 * time.Second, Transport: &http.Transport{}} // no proxy
	response, err := client.Get("http://" + address + "/api/gesundheit")
	if err != nil {
		return fmt.Errorf("no server answers on %s: %w", address, err)
	}
	defer response.Body.Close() //nolint:errcheck // it is only read
	var health api.Health
	if err := json.NewDecoder(response.Body).Decode(&health); err != nil || health.State == "" {
		return fmt.Errorf("what answers on %s is not Zählwerk (HTTP %d)", address, response.StatusCode)
	}
	if !health.OK && health.State != api.InMaintenance {
		return fmt.Errorf("the server is unwell: %s", health.State)
	}
	_, err = fmt.Println(health.State)
	return err
}
