package main

import (
	"bufio"
	"fmt"
	"os"

	"golang.org/x/term"

	"zaehlwerk/app/input"
)

// readSecret reads one line from standard input. At a terminal it prompts and does not echo.
func readSecret(prompt string) (string, error) {
	if fd := int(os.Stdin.Fd()); term.IsTerminal(fd) {
		fmt.Fprint(os.Stderr, prompt+": ")
		defer fmt.Fprintln(os.Stderr)
		secret, err := term.ReadPassword(fd)
		return input.Trim(string(secret)), err
	}
	lines := bufio.NewScanner(os.Stdin)
	lines.Scan()
	return input.Trim(lines.Text()), lines.Err()
}
