package provider

import (
	"strconv"
	"testing"
	"time"
)

func TestAFullMemoryForgetsTheOldest(t *testing.T) {
	m := newMemory[int](time.Hour)
	for i := range maxRemembered + 2 {
		m.put(strconv.Itoa(i), i)
	}
	if count, oldest := len(m.entries), m.entries[0].value; count != maxRemembered || oldest != 2 {
		t.Errorf("it holds %d values from %d on, want %d from 2 on", count, oldest, maxRemembered)
	}
}
