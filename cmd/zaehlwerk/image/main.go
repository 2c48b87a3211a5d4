// Command image packs a binary as a container image that "docker load" takes,
// without Docker. A test holds it against the Dockerfile.
//
//	image BINARY ARCH VERSION > zaehlwerk.tar
//	image roots > ca-certificates.crt
package main

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"time"

	"golang.org/x/crypto/x509roots/fallback/bundle"
)

func main() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 1 && args[0] == "roots":
		_, err = os.Stdout.Write(roots())
	case len(args) == 3:
		err = writeImage(os.Stdout, args[0], args[1], args[2])
	default:
		err = errors.New("usage: image BINARY ARCH VERSION, or image roots")
	}
	if err != nil {
		log.Fatal(err)
	}
}

// roots are Mozilla's root certificates, but for those whose limits a PEM file cannot state.
func roots() []byte {
	var text []byte
	for root := range bundle.Roots() {
		if root.Constraint == nil {
			text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return text
}

// file is a folder if its name ends in a slash.
type file struct {
	name    string
	mode    int64
	owner   int
	content []byte
}

func contents(binary []byte) []file {
	return []file{
		{name: "data/", mode: 0o755, owner: user},
		{name: "etc/", mode: 0o755},
		{name: "etc/ssl/", mode: 0o755},
		{name: "etc/ssl/certs/", mode: 0o755},
		{name: "etc/ssl/certs/ca-certificates.crt", mode: 0o644, content: roots()},
		{name: "tmp/", mode: 0o1777},
		{name: "usr/", mode: 0o755},
		{name: "usr/local/", mode: 0o755},
		{name: "usr/local/bin/", mode: 0o755},
		{name: "usr/local/bin/zaehlwerk", mode: 0o755, content: binary},
	}
}

type manifest struct {
	Config   string
	RepoTags []string
	Layers   []string
}

var notInTags = regexp.MustCompile(`[^\w.-]`)

func writeImage(w io.Writer, binaryPath, arch, version string) error {
	binary, err := os.ReadFile(binaryPath)
	if err != nil {
		return err
	}
	var layer bytes.Buffer
	if err := writeTar(&layer, contents(binary)); err != nil {
		return fmt.Errorf("pack the layer: %w", err)
	}
	layerSum := checksum(layer.Bytes())
	config, err := json.Marshal(describe(arch, layerSum))
	if err != nil {
		return err
	}
	configName, layerName := checksum(config)+".json", layerSum+"/layer.tar"
	tags := []string{"zaehlwerk:latest", "zaehlwerk:" + notInTags.ReplaceAllString(version, "-")}
	list, err := json.Marshal([]manifest{{Config: configName, RepoTags: tags, Layers: []string{layerName}}})
	if err != nil {
		return err
	}
	return writeTar(w, []file{
		{name: layerSum + "/", mode: 0o755},
		{name: layerName, mode: 0o644, content: layer.Bytes()},
		{name: configName, mode: 0o644, content: config},
		{name: "manifest.json", mode: 0o644, content: list},
	})
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func writeTar(w io.Writer, files []file) error {
	archive := tar.NewWriter(w)
	for _, f := range files {
		header := tar.Header{
			Name: f.name, Mode: f.mode, Uid: f.owner, Gid: f.owner, Size: int64(len(f.content)),
			ModTime: time.Unix(0, 0),
		}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	return archive.Close()
}
