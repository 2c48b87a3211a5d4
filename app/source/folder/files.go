package folder

import (
	"hash/maphash"
	"io/fs"
	"slices"
	"syscall"
)

var seed = maphash.MakeSeed()

// files recognises the counted files without keeping their names. A file is
// known by its name, which outlasts a change, or by its stamp, which outlasts renaming.
type files struct{ names, stamps []uint64 }

type stamp struct {
	inode          uint64
	size, modified int64
}

func (f *files) add(name string, info fs.FileInfo) {
	s := stamp{size: info.Size(), modified: info.ModTime().UnixNano()}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		s.inode = stat.Ino
	}
	f.names = append(f.names, maphash.String(seed, name))
	f.stamps = append(f.stamps, maphash.Comparable(seed, s))
}

func (f *files) count() int64 { return int64(len(f.names)) }

// newSince counts the files that were not among the sorted ones of an earlier count.
func (f *files) newSince(before *files) (n int64) {
	for i := range f.names {
		_, knownName := slices.BinarySearch(before.names, f.names[i])
		_, knownStamp := slices.BinarySearch(before.stamps, f.stamps[i])
		if !knownName && !knownStamp {
			n++
		}
	}
	return n
}

// sorted readies the files to be searched, and takes apart which name has which stamp.
func (f *files) sorted() *files {
	slices.Sort(f.names)
	slices.Sort(f.stamps)
	return f
}
