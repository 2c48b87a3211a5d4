TEMPL := go tool -modfile=.ci/tools.mod templ
NFPM := go tool -modfile=.ci/nfpm.mod nfpm

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
ARCHES ?= amd64 arm64 armv7
DIST ?= dist
RELEASE = zaehlwerk_$(VERSION)
# A Debian version starts with a digit. A build without a tag goes by its time, and sorts before any release.
DEB_VERSION := $(shell echo '$(VERSION)' | sed -nE 's/^v?([0-9]+\.)/\1/p' | tr -- - + | grep . || date -u +0~%Y%m%d%H%M%S)
# A package must name a contact. Whoever hands theirs out gives a real one.
DEB_MAINTAINER ?= The Zählwerk authors <maintainers@zaehlwerk.invalid>

BINARY ?= zaehlwerk

# Static, as the releases are.
export CGO_ENABLED ?= 0
# Everywhere, so that checks, tests and the binary share one compilation of SQLite.
export GOFLAGS += -trimpath
BUILD = go build -ldflags '-s -w -X main.version=$(VERSION)'

.PHONY: run build test race e2e install-test soak bench lint generate dist

run: build
	./zaehlwerk

build:
	$(BUILD) -o "$(BINARY)" ./cmd/zaehlwerk

# Vetting is lint's job.
test:
	@unshare -rm true || echo "No user namespaces here: the mount cases run through their seam alone."
	go test -vet=off ./...

race:
	CGO_ENABLED=1 go test -race -timeout 1h ./...

e2e: e2e/node_modules
	go test -vet=off -tags e2e -count=1 -parallel 3 -timeout 20m ./e2e

e2e/node_modules: e2e/package-lock.json
	@command -v npm >/dev/null || { echo "The end-to-end tests need Node.js 20 or later with npm: apt-get install nodejs npm"; exit 1; }
	npm ci --prefix e2e --no-audit --no-fund --ignore-scripts
	touch $@

# It needs lintian, and root for dpkg and buildah. It changes nothing outside mounts of its own.
install-test:
	go test -vet=off -tags e2e -count=1 -timeout 10m ./e2e/install

soak:
	go test -tags soak -count=1 -timeout 0 ./app/apptest/simulation/... ./e2e/soak

bench:
	go test -tags bench -run '^$$' -bench . -benchtime 1x -timeout 0 ./e2e/... ./backup

# The linter's cache holds findings under absolute paths, so checkouts must not share one.
lint:
	go vet -tags e2e,soak,bench ./...
	GOLANGCI_LINT_CACHE="$(CURDIR)/.tools/lint-cache" golangci-lint run

generate:
	$(TEMPL) fmt views
	$(TEMPL) generate -path views

dist: $(ARCHES:%=dist-%)
	cd "$(DIST)" && sha256sum $(RELEASE)_* > SHA256SUMS

dist-%: STAGE = $(DIST)/$(RELEASE)_linux_$*
dist-%:
	CGO_ENABLED=0 GOOS=linux GOARCH=$(*:armv7=arm) GOARM=7 $(BUILD) -o "$(STAGE)/zaehlwerk" ./cmd/zaehlwerk
	cp cmd/zaehlwerk/zaehlwerk.service LICENSE "$(STAGE)"
	tar --owner=0 --group=0 --numeric-owner -czf "$(STAGE).tar.gz" -C "$(DIST)" $(RELEASE)_linux_$*
	go run ./cmd/zaehlwerk/image "$(STAGE)/zaehlwerk" $* $(VERSION) > "$(DIST)/$(RELEASE)_image_$*.tar"
	sed 's|/usr/local/bin/|/usr/bin/|' cmd/zaehlwerk/zaehlwerk.service > "$(STAGE)/debian.service"
	sed -e 's|@VERSION@|$(DEB_VERSION)|' -e 's|@MAINTAINER@|$(DEB_MAINTAINER)|' -e "s|@DATE@|$$(date -R)|" \
		cmd/zaehlwerk/debian/changelog | gzip -9n > "$(STAGE)/changelog.gz"
	gzip -9n < cmd/zaehlwerk/debian/zaehlwerk.1 > "$(STAGE)/zaehlwerk.1.gz"
	STAGE="$(STAGE)" DEB_ARCH=$(*:armv7=armhf) DEB_VERSION=$(DEB_VERSION) DEB_MAINTAINER="$(DEB_MAINTAINER)" \
		$(NFPM) package --packager deb \
		--config cmd/zaehlwerk/debian/nfpm.yaml --target "$(DIST)/$(RELEASE)_$(*:armv7=armhf).deb"
	rm -r "$(STAGE)"
