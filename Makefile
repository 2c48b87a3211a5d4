TEMPL := go tool -modfile=.ci/tools.mod templ

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
ARCHES ?= amd64 arm64 armv7
DIST ?= dist
RELEASE = zaehlwerk_$(VERSION)_linux

# Static, as the releases are.
export CGO_ENABLED ?= 0

.PHONY: run build test race e2e soak bench lint generate dist

run: build
	./zaehlwerk

build:
	go build -ldflags '-X main.version=$(VERSION)' -o zaehlwerk ./cmd/zaehlwerk

test:
	go test ./...

race:
	CGO_ENABLED=1 go test -race -timeout 1h ./...

e2e: e2e/node_modules
	go test -tags e2e -count=1 -timeout 10m ./e2e

e2e/node_modules: e2e/package-lock.json
	@command -v npm >/dev/null || { echo "The end-to-end tests need Node.js 20 or later with npm: apt-get install nodejs npm"; exit 1; }
	npm ci --prefix e2e --no-audit --no-fund --ignore-scripts
	touch $@

soak:
	go test -tags soak -count=1 -timeout 0 ./app/apptest/simulation ./e2e/soak

bench:
	go test -tags bench -run '^$$' -bench . -benchtime 1x -timeout 0 ./e2e/... ./backup

# The linter's cache holds findings under absolute paths, so checkouts must not share one.
lint:
	go vet -tags e2e,soak,bench ./...
	GOLANGCI_LINT_CACHE="$(CURDIR)/.tools/lint-cache" golangci-lint run

generate:
	$(TEMPL) fmt views
	$(TEMPL) generate -path views

dist: $(ARCHES:%=archive-%)
	cd "$(DIST)" && sha256sum $(ARCHES:%=$(RELEASE)_%.tar.gz) > SHA256SUMS

archive-%:
	CGO_ENABLED=0 GOOS=linux GOARCH=$(*:armv7=arm) GOARM=7 \
		go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)' -o "$(DIST)/$(RELEASE)_$*/zaehlwerk" ./cmd/zaehlwerk
	cp cmd/zaehlwerk/zaehlwerk.service LICENSE "$(DIST)/$(RELEASE)_$*"
	cd "$(DIST)" && tar --owner=0 --group=0 --numeric-owner -czf $(RELEASE)_$*.tar.gz $(RELEASE)_$* && rm -r $(RELEASE)_$*
