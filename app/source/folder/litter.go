package folder

import (
	"slices"
	"strings"
)

// Litter is what a NAS, an operating system, a file server or a sync tool keeps
// for itself, and what is not finished. It goes by exact names, since people do
// call a folder "@Steuer" or "#erledigt". All are in lower case.
var (
	litterNames = slices.Concat(
		// Synology
		[]string{"@eadir", "#recycle", "#snapshot", "@tmp", "@sharebin", "@synoeastream", "@synoresource"},
		// QNAP
		[]string{"@recycle", "@recently-snapshot", "@__thumb", "@transcode"},
		// macOS. Over SMB, the carriage return in the name of a folder's icon can come as a private character.
		[]string{"icon\r", "icon\uf00d", "icon:0d", "__macosx"},
		// Netatalk and older Macs
		[]string{"network trash folder", "temporary items", "thevolumesettingsfolder", "thefindbycontentfolder"},
		// Windows, and shares that it or NetApp serves
		[]string{"thumbs.db", "ehthumbs.db", "ehthumbs_vista.db", "desktop.ini", "$recycle.bin", "recycler"},
		[]string{"system volume information", "found.000", "dfsrprivate", "~snapshot"},
		// Linux and Android
		[]string{"lost+found", "lost.dir", "aquota.user", "aquota.group"},
		// FreeFileSync, and ownCloud's and Nextcloud's older clients
		[]string{"sync.ffs_db", "sync.ffs_lock", "csync_journal.db"},
	)
	litterBeginnings = []string{
		".",           // hidden, which covers most of Samba, Netatalk, macOS, Syncthing, Resilio and Dropbox
		":2e",         // the same, as Netatalk 2 spells it
		"~$",          // Office's locks
		"~syncthing~", // on Windows
		"@gmt-",       // Samba's shadow copies
	}
	litterEndings = []string{
		".part", ".partial", ".filepart", ".tmp", ".temp", ".crdownload", ".download", ".opdownload",
		".!sync", ".ffs_tmp", ".kate-swp", "~",
		// Alternate streams that became files
		"@synoeastream", "@synoresource", "zone.identifier", ":encryptable", ":com.dropbox.attrs",
		":com.dropbox.attributes", ":afp_afpinfo", ":afp_resource",
	}
)

// isLitter reports whether a file or folder never counts.
func isLitter(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains(litterNames, name) ||
		slices.ContainsFunc(litterBeginnings, func(start string) bool { return strings.HasPrefix(name, start) }) ||
		slices.ContainsFunc(litterEndings, func(end string) bool { return strings.HasSuffix(name, end) })
}

// litterSteps counts the names in a path at which a count from above would turn back.
func litterSteps(path string) (steps int) {
	for name := range strings.SplitSeq(path, "/") {
		if isLitter(name) {
			steps++
		}
	}
	return steps
}
