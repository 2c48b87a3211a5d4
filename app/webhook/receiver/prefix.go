package receiver

import (
	"cmp"
	"regexp"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
)

// maxHandle keeps every default prefix well below the limit for a typed one.
const maxHandle = 30

var (
	umlauts     = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ß", "ss")
	notInHandle = regexp.MustCompile(`[^a-z0-9]+`)
)

// handle spells the owner's name so that every receiver takes it. Names are
// unique, but Jörg and Joerg come out alike, so a changed name gains the id.
func (o Owner) handle() string {
	name := input.Fold(o.Name)
	handle := notInHandle.ReplaceAllString(umlauts.Replace(name), "_")
	handle = strings.Trim(handle[:min(len(handle), maxHandle)], "_")
	if handle == name && !strings.Contains(name, "_") {
		return handle
	}
	return cmp.Or(handle, "person") + "_" + o.ID
}

// prefixed is a setting of the kinds that name the four numbers at the receiver.
type prefixed struct {
	Prefix string `json:"praefix" field:"folded" jsonschema:"what the receiver's names for the numbers start with"`
}

// prefixRule is what one kind takes as the start of its names.
type prefixRule struct {
	// lead and the owner's handle make the default.
	lead string
	// separator joins prefix and name. One that was typed along is dropped.
	separator string
	pattern   *regexp.Regexp
	// refusal is the key of the sentence that explains the pattern.
	refusal string
}

func (r prefixRule) check(raw string, owner Owner) (string, error) {
	typed, err := input.Optional("praefix", raw, input.MaxName)
	if err != nil {
		return "", err
	}
	if typed == "" {
		return r.lead + owner.handle(), nil
	}
	prefix := strings.TrimSuffix(input.Unquote(typed), r.separator)
	if !r.pattern.MatchString(prefix) {
		return "", fault.Field("praefix", r.refusal)
	}
	return prefix, nil
}
