package webhook_test

import (
	"strings"
	"testing"
)

func differ(t *testing.T, what, got, old string) {
	t.Helper()
	if got == old {
		t.Errorf("%s is still %s", what, old)
	}
}

func lacks(t *testing.T, what, text string, unwanted ...string) {
	t.Helper()
	for _, piece := range unwanted {
		if strings.Contains(text, piece) {
			t.Errorf("%s holds %s", what, piece)
		}
	}
}
