//go:build e2e

package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"zaehlwerk/e2e/harness"
)

// newBuildah returns the command, with a store of the test's own that holds the container "archive".
func newBuildah(t *testing.T) string {
	t.Helper()
	harness.Program(t, "buildah", "apt-get install buildah")
	store := t.TempDir()
	sh(t, "chmod 755 "+store+" "+filepath.Dir(store))
	t.Setenv("BUILDAH_ISOLATION", "chroot")
	buildah := "buildah --storage-driver vfs --root " + store + "/root --runroot " + store + "/run "
	sh(t, buildah+"from --name archive docker-archive:"+inDist("zaehlwerk_1.2.3_image_amd64.tar"))
	return buildah
}

func TestTheImageDelivers(t *testing.T) {
	data := t.TempDir()
	sh(t, "chown 1000:1000 "+data)
	zaehlwerk := "exec " + newBuildah(t) + "run --volume " + data + ":/data archive -- zaehlwerk"
	background(t, zaehlwerk+" serve").WaitFor("is running")
	deliver(t, zaehlwerk)
	equal(t, "health", sh(t, zaehlwerk+" health"), "laeuft")
}

// The Dockerfile's own commands run here, with this machine's Go in place of the image that has it.
func TestTheImageIsTheDockerfiles(t *testing.T) {
	dockerfile, err := os.ReadFile(harness.InRepo("Dockerfile"))
	harness.Check(t, err)
	build, final, _ := strings.Cut(string(dockerfile), "FROM scratch")
	build = build[strings.LastIndex(build, "\nRUN ")+len("\nRUN "):]
	context := t.TempDir()
	build = strings.NewReplacer("/image/", context+"/image/", " /empty", " "+context+"/empty").Replace(build)
	sh(t, "umask 022; cd "+harness.InRepo("")+"; VERSION=1.2.3; "+build)
	final = "FROM scratch" + strings.ReplaceAll(final, "--from=build ", "")
	harness.Check(t, os.WriteFile(filepath.Join(context, "Dockerfile"), []byte(final), 0o600))

	buildah := newBuildah(t)
	sh(t, buildah+"build --format docker --tag built "+context)
	sh(t, buildah+"from --pull-never --name dockerfile built")
	describe := func(container string) string {
		const settings = `{{with .Docker.Config}}{{.User}} {{.Env}} {{.Entrypoint}} {{.Cmd}} {{.Volumes}} ` +
			`{{.ExposedPorts}} {{.Healthcheck}}{{end}} {{.Docker.Architecture}}`
		return sh(t, buildah+"inspect --format '"+settings+"' "+container+`; cd "$(`+buildah+"mount "+container+`)"
			find . -mindepth 1 -printf '\n%p %m %U:%G' | sort; find . -type f | sort | xargs sha256sum`)
	}
	equal(t, "settings and files", describe("archive"), describe("dockerfile"))
}
