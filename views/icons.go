package views

import "zaehlwerk/app/counter"

// The paths of the list's icons, in a box of 24 by 24.
const (
	tickIcon     = "M6 12.5l4.2 4.2L18 8.5"
	plusIcon     = "M12 5v14M5 12h14"
	dotsIcon     = "M5 12h.01M12 12h.01M19 12h.01"
	searchIcon   = "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5L20 20"
	repeatIcon   = "M4 11V9a3 3 0 0 1 3-3h13l-3-3M20 13v2a3 3 0 0 1-3 3H4l3 3"
	bellIcon     = "M6 17v-6a6 6 0 0 1 12 0v6l1.5 1.5h-15zM10.5 21h3"
	letterIcon   = "M3.5 6h17v12h-17zM3.5 7l8.5 6.5L20.5 7"
	documentIcon = "M6 3.5h8l4 4v13H6zM14 3.5v4h4"
	stackIcon    = "M4 13h4l1.5 3h5l1.5-3h4M4 13l2.5-8h11l2.5 8v6H4z"
	undoIcon     = "M9 5L5 9l4 4M5 9h9a5 5 0 0 1 0 10h-3"
	takenIcon    = "M5 12h14M14 7l5 5-5 5"
)

// deedIcons stand in the circle's place for the deeds that do not deal with an item.
var deedIcons = map[counter.Action]string{
	counter.MarkRead: letterIcon, counter.Postpone: calendarIcon, counter.Rest: bellIcon,
	counter.Take: takenIcon, counter.Undo: undoIcon,
}
