package i18n

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEachSentenceHasBothLanguagesWithTheSamePlaceholders(t *testing.T) {
	placeholders := func(text string) []string {
		return slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`\{\d+\}`).FindAllString(text, -1))))
	}
	for key, entry := range catalog {
		if entry.German == "" || entry.English == "" ||
			!slices.Equal(placeholders(entry.German), placeholders(entry.English)) {
			t.Errorf("%s: %+v", key, entry)
		}
	}
}

func TestNoKeyIsThereTwice(t *testing.T) {
	seen := map[json.Token]string{}
	names, _ := fs.Glob(catalogFiles, "catalog/*.json")
	for _, name := range names {
		data, _ := catalogFiles.ReadFile(name)
		members := json.NewDecoder(strings.NewReader(string(data)))
		for _, _ = members.Token(); members.More(); {
			key, _ := members.Token()
			if err := members.Decode(new(translation)); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if other, twice := seen[key]; twice {
				t.Errorf("%s is in %s and in %s", key, other, name)
			}
			seen[key] = name
		}
	}
	if len(seen) != len(catalog) {
		t.Errorf("the files have %d keys, and the catalog %d", len(seen), len(catalog))
	}
}

// code returns the text of the program's Go and templ files, without tests and generated files.
func code(t *testing.T) string {
	var all strings.Builder
	root := os.DirFS("../../..")
	skipped := regexp.MustCompile(`_test\.go$|_templ\.go$|test/|^\.`)
	if err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (path == "e2e" || path == ".git") {
			return fs.SkipDir
		}
		if err != nil || skipped.MatchString(path) || !strings.HasSuffix(path, ".go") &&
			!strings.HasSuffix(path, ".templ") {
			return err
		}
		text, err := fs.ReadFile(root, path)
		all.Write(text)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return all.String()
}

// found lists the first groups of a pattern's matches.
func found(pattern, text string) map[string]bool {
	groups := map[string]bool{}
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups[match[1]] = true
	}
	return groups
}

func TestEveryKeyThatTheCodeNamesExists(t *testing.T) {
	text, keys := code(t), slices.Collect(maps.Keys(catalog))
	startsAKey := func(start string) bool {
		return slices.ContainsFunc(keys, func(key string) bool {
			return strings.HasPrefix(key+".", strings.TrimSuffix(start, ".")+".")
		})
	}
	// A text counts as a key where a message is made, and wherever it starts with a topic.
	named := found(`(?:i18n\.M\(|\.T\(|fault\.(?:New|Field)\([^,()]+, )"([\w.-]+)"`, text)
	for literal := range found(`"(\w+\.[\w.-]*)"`, text) {
		topic, _, _ := strings.Cut(literal, ".")
		if startsAKey(topic) && !notAKey.MatchString(literal) && !startsAKey(auditPrefix+literal) {
			named[literal] = true
		}
	}
	for action := range found(`audit\.Action += "(.+?)"`, text) {
		named[auditPrefix+action] = true
	}
	for key := range named {
		if !startsAKey(key) {
			t.Errorf("the catalog lacks %s", key)
		}
	}
}

const auditPrefix = "audit.action."

// notAKey matches the names of files, hosts, events and columns that start like a key.
var notAKey = regexp.MustCompile(
	`\.(json|csv|yaml|zip|py|php|mjs|lan|local)$|^(webhook\.test|alert\.triggered|users\.name)$`)

func TestEveryKeyIsUsed(t *testing.T) {
	literals := found(`"([\w.-]+)"`, code(t))
	// A key may be put together from texts that the code has, as "list.kind." + "post", or topic + ".label".
	var built func(key string) bool
	built = func(key string) bool {
		for i := range len(key) {
			if key[i] == '.' && (literals[key[:i+1]] && built(key[i+1:]) || literals[key[i:]] && built(key[:i])) {
				return true
			}
		}
		if name, isField := strings.CutPrefix(key, "field."); isField { // kind, field and part are joined by dots
			return literals[key] || !slices.ContainsFunc(strings.Split(name, "."), func(step string) bool {
				return !literals[step] && !literals["."+step]
			})
		}
		return literals[key]
	}
	for key := range catalog {
		if !built(key) {
			t.Errorf("nothing uses %s", key)
		}
	}
}

func TestAMessageInTheReadersLanguage(t *testing.T) {
	for header, want := range map[string]Language{
		"": German, "fr, en-GB;q=0.8, de;q=0.7": English, "en;q=0.1, de-CH": German, ";;": German,
	} {
		if got := Negotiate(header); got != want {
			t.Errorf("%q gives %s, want %s", header, got, want)
		}
	}
	if got := M("mail.greeting", "{0}").Then(M("a.later.version")).In(English); got != "Hello {0}, a.later.version" {
		t.Errorf("got %q", got)
	}
}
