package harness

// Tap is Click for a button that does not leave the page, such as a tick in the list.
func (b *Browser) Tap(words string) {
	b.t.Helper()
	click, _ := b.aim(words)
	Run(b, click)
}
