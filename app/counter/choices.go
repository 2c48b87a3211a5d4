package counter

// Choices makes a Name a field with a fixed set of values.
func (Name) Choices() []string {
	choices := make([]string, len(Names))
	for i, name := range Names {
		choices[i] = string(name)
	}
	return choices
}
