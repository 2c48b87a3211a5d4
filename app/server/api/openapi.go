package api

import (
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"zaehlwerk/app/base/field"
)

// The parts of OpenAPI 3.1 that the description uses.
type (
	description struct {
		OpenAPI    string                                  `json:"openapi"`
		Info       map[string]string                       `json:"info"`
		Servers    []map[string]string                     `json:"servers"`
		Paths      map[string]map[string]operation         `json:"paths"`
		Components map[string]map[string]map[string]string `json:"components"`
	}
	operation struct {
		Summary    string                `json:"summary"`
		Level      string                `json:"x-recht,omitempty"`
		Security   []map[string][]string `json:"security"`
		Parameters []parameter           `json:"parameters,omitempty"`
		Body       *content              `json:"requestBody,omitempty"`
		Responses  map[string]*content   `json:"responses"`
	}
	parameter struct {
		Name        string            `json:"name"`
		In          string            `json:"in"`
		Description string            `json:"description,omitempty"`
		Required    bool              `json:"required"`
		Schema      map[string]string `json:"schema"`
	}
	content struct {
		Description string                                   `json:"description"`
		Content     map[string]map[string]*jsonschema.Schema `json:"content,omitempty"`
	}
)

// describedBy is a type whose JSON is not that of its Go fields.
type describedBy interface{ JSONTypes() []string }

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

func (s *handlers) descriptionRoutes() []route {
	r := op("GET /api/openapi.json", anyone, http.StatusOK, "This description", s.describe).evenInMaintenance()
	r.out = reflect.TypeFor[map[string]any]()
	return []route{r}
}

func (s *handlers) describe(c *call, _ none) (description, error) {
	d := description{
		OpenAPI: "3.1.0",
		Info: map[string]string{
			"title": "Zählwerk", "version": s.Version,
			"description": "x-recht is the least level of key that an operation takes. Replies may gain fields.",
		},
		Servers: []map[string]string{{"url": s.Site.Absolute(c.r, "")}},
		Paths:   map[string]map[string]operation{},
		Components: map[string]map[string]map[string]string{
			"securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
		},
	}
	for _, r := range s.routes() {
		if d.Paths[r.path] == nil {
			d.Paths[r.path] = map[string]operation{}
		}
		d.Paths[r.path][strings.ToLower(r.method)] = r.describe()
	}
	return d, nil
}

func (r route) describe() operation {
	o := operation{Summary: r.summary, Security: []map[string][]string{}, Responses: map[string]*content{
		strconv.Itoa(r.status): r.contentOf(http.StatusText(r.status), r.out, true),
		"default":              r.contentOf("A refusal", reflect.TypeFor[problem](), true),
	}}
	if r.other == http.StatusNotModified {
		o.Responses["304"] = &content{Description: http.StatusText(r.other)}
	} else if r.other != 0 {
		o.Responses[strconv.Itoa(r.other)] = r.contentOf(http.StatusText(r.other), r.out, true)
	}
	if r.level != anyone {
		o.Level, o.Security = string(r.level), []map[string][]string{{"key": {}}}
	}
	if r.in != reflect.TypeFor[none]() {
		o.Body = r.contentOf("JSON, whatever the Content-Type", r.in, false)
	} else if r.rawBody {
		o.Body = r.contentOf("A file or a text, whatever the Content-Type", reflect.TypeFor[text](), false)
	}
	asText := map[string]string{"type": "string"}
	for _, match := range pathParameter.FindAllStringSubmatch(r.path, -1) {
		o.Parameters = append(o.Parameters, parameter{Name: match[1], In: "path", Required: true, Schema: asText})
	}
	for _, name := range slices.Sorted(maps.Keys(r.query)) {
		o.Parameters = append(o.Parameters, parameter{
			Name: name, In: "query", Description: r.query[name], Schema: asText,
		})
	}
	return o
}

func (r route) contentOf(about string, t reflect.Type, isReply bool) *content {
	switch t {
	case reflect.TypeFor[none]():
		return &content{Description: about}
	case reflect.TypeFor[text]():
		return &content{about, map[string]map[string]*jsonschema.Schema{"*/*": {"schema": {Type: "string"}}}}
	}
	schema := schemaOf(t, r.kindFields)
	if isReply {
		allowMoreFields(schema)
	} else {
		if takesKindFields(t) {
			describeFields(schema, r.kindFields, false)
		}
		narrowToAccepted(schema)
	}
	return &content{about, map[string]map[string]*jsonschema.Schema{"application/json": {"schema": schema}}}
}

func takesKindFields(t reflect.Type) bool {
	return t.Kind() == reflect.Struct &&
		slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool {
			return f.Type == reflect.TypeFor[field.Values]()
		})
}

func schemaOf(t reflect.Type, kindFields field.List) *jsonschema.Schema {
	options := &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{}}
	findDescribed(t, kindFields, options.TypeSchemas)
	schema, err := jsonschema.ForType(t, options)
	if err != nil {
		panic(fmt.Sprintf("the route table holds a type without a schema: %v", err))
	}
	return schema
}

func findDescribed(t reflect.Type, kindFields field.List, schemas map[reflect.Type]*jsonschema.Schema) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch value := reflect.New(t).Interface().(type) {
	case describedBy:
		schemas[t] = &jsonschema.Schema{Types: value.JSONTypes()}
	case interface{ headType() reflect.Type }:
		schemas[t] = schemaOf(value.headType(), kindFields)
		describeFields(schemas[t], kindFields, true)
	default:
		if t.Kind() == reflect.Slice {
			findDescribed(t.Elem(), kindFields, schemas)
		} else if t.Kind() == reflect.Struct {
			for member := range t.Fields() {
				findDescribed(member.Type, kindFields, schemas)
			}
		}
	}
}

// narrowToAccepted follows [field.Decode], for which a pointer means "may be
// left out" and not "may be null". Numbers are floats only to take 4.0.
func narrowToAccepted(request *jsonschema.Schema) {
	for _, property := range request.Properties {
		switch types := append([]string{property.Type}, property.Types...); {
		case slices.Contains(types, "number"), slices.Equal(property.Types, []string{"null", "integer"}):
			property.Type, property.Types = "integer", nil
		case slices.Contains(types, "boolean"):
			property.Type, property.Types = "boolean", nil
		}
	}
}

func allowMoreFields(schema *jsonschema.Schema) {
	if schema.Items != nil {
		allowMoreFields(schema.Items)
	}
	for _, property := range schema.Properties {
		schema.AdditionalProperties = nil
		allowMoreFields(property)
	}
}
