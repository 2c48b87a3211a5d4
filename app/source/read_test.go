package source

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestAReadThatBlocksLikeADeadShareIsGivenUpAndNotRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var running sync.Mutex
		back := make(chan struct{})
		read := func(wantErr error, wantTime time.Duration) {
			t.Helper()
			start := time.Now()
			_, err := bounded(t.Context(), &running, func(context.Context) (struct{}, error) { return <-back, nil })
			if took := time.Since(start); !errors.Is(err, wantErr) || took != wantTime {
				t.Errorf("got %v after %v, want %v after %v", err, took, wantErr, wantTime)
			}
		}
		read(errStuck, readLimit+overrun)
		read(errStuck, 0)
		close(back)
		synctest.Wait()
		read(nil, 0)
	})
}
