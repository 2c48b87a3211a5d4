package paperless

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/transport/outbound"
)

// A reply of a few megabytes can hold millions of elements, each far larger in
// memory than on the wire. So lists are decoded one element at a time, and
// nothing is kept without a bound.
const (
	// maxInner is the most elements of a list within a row, such as a document's tags.
	maxInner = 1000
	// maxText is the longest title or name in Paperless, in characters.
	maxText = 128
)

// envelope is what a page of any list says besides its rows.
type envelope struct {
	count   int64
	more    bool
	version version
}

func decodePage[T any](reply outbound.Outcome, visit func(T) error) (envelope, error) {
	if !reply.OK() {
		return envelope{}, diagnose(reply)
	}
	page := struct {
		Count   *int64  `json:"count"`
		Next    *string `json:"next"`
		Results each[T] `json:"results"`
	}{Results: visit}
	err := json.Unmarshal(reply.Body, &page)
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return envelope{}, refusal
	}
	if err != nil || page.Count == nil || *page.Count < 0 || *page.Count > counter.Max {
		return envelope{}, errNotPaperless
	}
	return envelope{count: *page.Count, more: page.Next != nil, version: version(reply.Header.Get(versionHeader))}, nil
}

// each is a JSON list whose elements are handed to a function, and not kept.
type each[T any] func(T) error

func (visit each[T]) UnmarshalJSON(data []byte) error {
	elements := json.NewDecoder(bytes.NewReader(data))
	if opening, _ := elements.Token(); opening != json.Delim('[') && opening != nil {
		return errNotPaperless
	}
	for elements.More() {
		var element T
		if err := elements.Decode(&element); err != nil {
			return err
		}
		if err := visit(element); err != nil {
			return err
		}
	}
	return nil
}

// few is a JSON list of at most maxInner elements.
type few[T any] []T

func (list *few[T]) UnmarshalJSON(data []byte) error {
	*list = nil
	return each[T](func(element T) error {
		if len(*list) == maxInner {
			return errNotPaperless
		}
		*list = append(*list, element)
		return nil
	}).UnmarshalJSON(data)
}

// clip cuts a text to what Paperless allows, and lets go of the rest.
func clip(text string) string {
	var characters int
	for end := range text {
		if characters == maxText {
			return strings.Clone(text[:end])
		}
		characters++
	}
	return text
}
