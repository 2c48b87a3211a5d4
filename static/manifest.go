package static

import "encoding/json"

// The manifests give name and icon to what is put on a home screen. Their addresses are relative, and so hold below
// any sub-path. Each starts the page above its own folder.
var (
	Manifest        = manifest("standalone")
	DisplayManifest = manifest("fullscreen")
)

type manifestIcon struct {
	Source  string `json:"src"`
	Sizes   string `json:"sizes"`
	Purpose string `json:"purpose"`
}

func manifest(mode string) Asset {
	content, _ := json.Marshal(struct { // texts always marshal
		Name       string         `json:"name"`
		Start      string         `json:"start_url"`
		Mode       string         `json:"display"`
		Background string         `json:"background_color"`
		Icons      []manifestIcon `json:"icons"`
	}{"Zählwerk", "../", mode, "#0f6b63", []manifestIcon{{".." + HomeIcon.Path, "512x512", "any maskable"}}})
	return newAsset("app.webmanifest", "application/manifest+json", content)
}
