package receiver

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/transport/outbound"
)

var (
	ntfyTopicName = regexp.MustCompile(`^[\w-]{1,64}$`)
	// ntfyPages start the paths that ntfy keeps for itself.
	ntfyPages = []string{"app", "settings", "account", "login", "signup", "docs", "static", "file", "metrics", "v1"}
	// ntfyVerbs may follow a topic, in an address copied from a manual or a script.
	ntfyVerbs = []string{"json", "sse", "raw", "ws", "auth", "publish", "send", "trigger"}
	// ntfyReadOptions may come with such an address, and mean nothing to a publisher.
	ntfyReadOptions = []string{"poll", "since", "scheduled"}
)

// ntfyTopic is a topic on its server. The name is empty if an address has none.
type ntfyTopic struct {
	server url.URL
	name   string
}

// topicAt reads an address as it was pasted, or as it was stored.
func topicAt(address url.URL) ntfyTopic {
	segments := segmentsOf(address)
	var name string
	switch last := len(segments) - 1; {
	case last < 0 || slices.Contains(ntfyPages, segments[0]):
		segments = nil
	case slices.Contains(ntfyPages, segments[last]): // of a server below a path
		segments = segments[:last]
	case last > 0 && slices.Contains(ntfyVerbs, segments[last]):
		segments, name = segments[:last-1], segments[last-1]
	default:
		segments, name = segments[:last], segments[last]
	}
	return ntfyTopic{server: withPath(outbound.Address{URL: address}, segments).URL, name: name}
}

func (t ntfyTopic) address() string {
	address := t.server
	address.Path += "/" + t.name
	return address.String()
}

func lacksTopic(address outbound.Address) bool { return topicAt(address.URL).name == "" }

// ntfyAddress makes up the topic if the address has none.
func ntfyAddress(address outbound.Address) (outbound.Address, error) {
	topic := topicAt(address.URL)
	if topic.name == "" {
		topic.name = unguessable()
	}
	if !ntfyTopicName.MatchString(topic.name) {
		return address, fault.Field("url", "ntfy.topic")
	}
	options := slices.DeleteFunc(strings.Split(address.URL.RawQuery, "&"), func(option string) bool {
		name, _, _ := strings.Cut(option, "=")
		return slices.Contains(ntfyReadOptions, name)
	})
	address.URL.RawQuery = strings.Join(options, "&")
	return withPath(address, append(segmentsOf(topic.server), topic.name)), nil
}

// Subscription is what a phone needs to hear a topic.
type Subscription struct {
	Server, Topic string
	// Link subscribes in the Android app. It is empty for a server below a path, which it cannot name.
	Link string
}

func (t ntfyTopic) subscription() Subscription {
	server := url.URL{Scheme: t.server.Scheme, Host: t.server.Host, Path: t.server.Path}
	s := Subscription{Server: server.String(), Topic: t.name}
	if server.Path != "" {
		return s
	}
	link := url.URL{Scheme: "ntfy", Host: server.Host, Path: "/" + t.name}
	if server.Scheme == "http" {
		link.RawQuery = "secure=false"
	}
	s.Link = link.String()
	return s
}
