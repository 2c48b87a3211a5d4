package api

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"zaehlwerk/app/base/field"
)

// withFields is a reply that goes on with the fields of kinds, from [field.List.Show].
type withFields[Head any] struct {
	head   Head
	fields json.RawMessage
}

// MarshalJSON joins the two objects.
func (w withFields[Head]) MarshalJSON() ([]byte, error) {
	head, err := json.Marshal(w.head)
	if err != nil || len(w.fields) <= len("{}") {
		return head, err
	}
	return slices.Concat(head[:len(head)-1], []byte(","), w.fields[1:]), nil
}

func (withFields[Head]) headType() reflect.Type { return reflect.TypeFor[Head]() }

// withKinds tells OpenAPI which fields the routes' bodies and [withFields] replies go on with.
func withKinds(fields field.List, routes ...route) []route {
	for i := range routes {
		routes[i].kindFields = fields
	}
	return routes
}

// describeFields adds the fields of kinds to the schema of a request or a reply.
func describeFields(object *jsonschema.Schema, fields field.List, isReply bool) {
	for _, f := range fields {
		if isReply && f.Sealed {
			continue
		}
		property := schemaOf(reflect.PointerTo(f.Type), nil) // null, as for another kind's field
		property.Description = f.About
		object.Properties[f.Name] = property
		object.PropertyOrder = append(object.PropertyOrder, f.Name)
		if isReply {
			object.Required = append(object.Required, f.Name)
		}
	}
}
