package attempt_test

import (
	"context"
	"testing"
	"time"

	"zaehlwerk/app/transport/attempt"
	"zaehlwerk/app/transport/outbound"
)

func TestAPanicFailsTheAttempt(t *testing.T) {
	var made attempt.Attempt
	outcome := made.Run(t.Context(), time.Now(), time.Second, func(context.Context) outbound.Outcome {
		panic("a defect")
	})
	if outcome.Cause.Key != "error.internal" || made.Cause.Key != "error.internal" {
		t.Errorf("the outcome's cause is %v and the attempt's %v", outcome.Cause, made.Cause)
	}
}
