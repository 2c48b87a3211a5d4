package paperlesstest

import (
	"fmt"
	"slices"
	"strconv"
	"time"
)

// fieldCondition reads a custom_field_query. A refusal mirrors the position of the fault.
func (c call) fieldCondition(query any) (_ condition, refusal any) {
	parts, _ := query.([]any)
	switch {
	case len(parts) == 3:
		return c.comparison(parts[0], fmt.Sprint(parts[1]), parts[2])
	case len(parts) != 2:
		return nil, []string{"Invalid custom field query expression"}
	case parts[0] == "NOT":
		inner, refusal := c.fieldCondition(parts[1])
		if refusal != nil {
			return nil, object{"1": refusal}
		}
		return not(inner), nil
	}
	queries, _ := parts[1].([]any)
	if len(queries) == 0 {
		return nil, refuse(1, "Invalid expression list. Must be nonempty.")
	}
	var inner, negated []condition
	for i, query := range queries {
		one, refusal := c.fieldCondition(query)
		if refusal != nil {
			return nil, object{"1": object{strconv.Itoa(i): refusal}}
		}
		inner, negated = append(inner, one), append(negated, not(one))
	}
	if parts[0] == "OR" {
		return not(all(negated)), nil
	}
	return all(inner), nil
}

func refuse(position int, reason string) object {
	return object{strconv.Itoa(position): []string{reason}}
}

func (c call) comparison(ref any, operator string, operand any) (_ condition, refusal any) {
	i := slices.IndexFunc(c.Fields, func(f Field) bool { return ref == float64(f.ID) || ref == f.Name })
	if i < 0 {
		if name, ok := ref.(string); ok {
			ref = "'" + name + "'"
		}
		return nil, refuse(0, fmt.Sprint(ref, " is not a valid custom field."))
	}
	field := c.Fields[i]
	switch {
	case operator == "exists":
		return func(d Document) bool { _, attached := d.Values[field.ID]; return operand == attached }, nil
	case operator == "isnull":
		return func(d Document) bool {
			value, attached := d.Values[field.ID]
			return attached && operand == (value == nil)
		}, nil
	case operator == "exact":
		if field.Type == "boolean" && operand == "true" {
			operand = true
		}
		return func(d Document) bool { return d.Values[field.ID] == operand }, nil
	case field.Type == "date" && slices.Contains([]string{"lt", "lte", "gte", "range"}, operator):
		return dateCondition(field, operator, operand)
	}
	return nil, refuse(1, fmt.Sprintf("%s does not support query expr '%s'.", field.Type, operator))
}

func dateCondition(field Field, operator string, operand any) (_ condition, refusal any) {
	operands := []any{operand}
	if operator == "range" {
		operands, _ = operand.([]any)
		if len(operands) < 2 {
			return nil, refuse(2, "Ensure this field has at least 2 elements.")
		}
	}
	days := make([]string, len(operands))
	for i := range operands {
		days[i] = fmt.Sprint(operands[i])
		if _, err := time.Parse(time.DateOnly, days[i]); err != nil {
			return nil, refuse(2, "Date has wrong format. Use one of these formats instead: YYYY-MM-DD.")
		}
	}
	return func(d Document) bool {
		day, filled := d.Values[field.ID].(string)
		switch operator {
		case "lt":
			return filled && day < days[0]
		case "lte":
			return filled && day <= days[0]
		case "gte":
			return filled && day >= days[0]
		}
		return filled && days[0] <= day && day <= days[1]
	}, nil
}
