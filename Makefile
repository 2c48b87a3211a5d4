TEMPL := go tool -modfile=.ci/tools.mod templ

.PHONY: run build test e2e lint generate

run: build
	./zaehlwerk

build:
	go build -o zaehlwerk ./cmd/zaehlwerk

test:
	go test ./...

e2e: e2e/node_modules
	go test -tags e2e -count=1 -timeout 10m ./e2e

e2e/node_modules: e2e/package-lock.json
	@command -v npm >/dev/null || { echo "The end-to-end tests need Node.js 20 or later with npm: apt-get install nodejs npm"; exit 1; }
	npm ci --prefix e2e --no-audit --no-fund --ignore-scripts
	touch $@

lint:
	go vet -tags e2e,soak,bench ./...
	golangci-lint run

generate:
	$(TEMPL) fmt views
	$(TEMPL) generate -path views
