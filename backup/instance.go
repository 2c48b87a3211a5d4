package backup

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"zaehlwerk/app/base/durable"
	"zaehlwerk/app/base/mount"
)

// InstanceFile lies in every data folder that has held a database.
const InstanceFile = "instance.json"

// instance is what belongs to this data folder alone. It lies beside the
// database, so that it outlives the loss of that, and no backup carries it to another.
type instance struct {
	ID string `json:"id"`
	// Written names the files that this instance wrote to its backup folder, oldest first.
	Written []string `json:"written,omitzero"`
	// Checksums has the SHA-256 of each file as it was written, by its name. Nothing
	// else could tell whether a file is whole that only the recovery sheet opens.
	Checksums map[string]string `json:"checksums,omitzero"`
	// Pin is where Folder, the backup folder, lay at the last backup.
	Folder string    `json:"folder,omitzero"`
	Pin    mount.Pin `json:"pin,omitzero"`
	// BesideData says that Folder lay on the database's own disk.
	BesideData bool `json:"beside_data,omitzero"`
}

// loadInstance returns the zero instance for a file that is missing or
// damaged. That is safe: an instance that knows no file as its own removes none.
func loadInstance(data string) instance {
	var own instance
	text, err := os.ReadFile(filepath.Join(data, InstanceFile))
	if err != nil || json.Unmarshal(text, &own) != nil {
		return instance{}
	}
	return own
}

func (i instance) wrote(name string) bool { return slices.Contains(i.Written, name) }

func (i instance) save(data string) error {
	return durable.Write(filepath.Join(data, InstanceFile), func(w io.Writer) error {
		return json.NewEncoder(w).Encode(i)
	})
}

// Register gives a data folder its [InstanceFile], unless it has one.
func Register(data string) error {
	if _, err := os.Stat(filepath.Join(data, InstanceFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return instance{ID: rand.Text()}.save(data)
}
