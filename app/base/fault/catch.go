package fault

import (
	"fmt"
	"runtime/debug"
)

// Catch runs fn and turns a panic into an error, so that a defect fails one
// piece of work and not the process.
func Catch(fn func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	return fn()
}
