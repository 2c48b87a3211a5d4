package receiver

import _ "embed" // for the examples

// Example is a whole small receiver that verifies the signed POST.
type Example struct{ Language, FileName, Text string }

var (
	//go:embed examples/receiver.mjs
	javaScriptExample string
	//go:embed examples/receiver.py
	pythonExample string
	//go:embed examples/receiver.php
	phpExample string
)

// examples are shown on the page and, word for word, in the manual.
var examples = []Example{
	{"JavaScript", "receiver.mjs", javaScriptExample},
	{"Python", "receiver.py", pythonExample},
	{"PHP", "receiver.php", phpExample},
}
