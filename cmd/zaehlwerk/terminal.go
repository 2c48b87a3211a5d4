package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"zaehlwerk/app/base/input"
)

const maxIdentityFile = 64 << 10

// readSecret reads one line from standard input. At a terminal it prompts and does not echo.
func readSecret(prompt string) (string, error) {
	if atTerminal() {
		fmt.Fprint(os.Stderr, prompt+": ")
		defer fmt.Fprintln(os.Stderr)
		secret, err := term.ReadPassword(int(os.Stdin.Fd()))
		return input.Trim(string(secret)), err
	}
	lines := bufio.NewScanner(input.Text(os.Stdin))
	lines.Scan()
	return input.Trim(lines.Text()), lines.Err()
}

// readSecretOrFile is readSecret, but reads on to the end after a first line such as an identity file has.
func readSecretOrFile(prompt string) (string, error) {
	if atTerminal() {
		return readSecret(prompt)
	}
	lines := bufio.NewScanner(input.Text(io.LimitReader(os.Stdin, maxIdentityFile)))
	lines.Scan()
	text := input.Trim(lines.Text())
	if text == "" || strings.HasPrefix(text, "#") {
		for lines.Scan() {
			text += "\n" + lines.Text()
		}
	}
	return text, lines.Err()
}

func atTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

// ask returns the answer in lower case.
func ask(question string) string {
	fmt.Fprint(os.Stderr, question, " ")
	var answer string
	_, _ = fmt.Scanln(&answer) // no answer is an empty one
	return input.Fold(answer)
}

func agree(question string) bool {
	return slices.Contains([]string{"y", "yes", "j", "ja"}, ask(question+" [y/N]"))
}
