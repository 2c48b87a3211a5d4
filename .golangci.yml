version: "2"
run:
  build-tags: [e2e, soak, bench]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [zaehlwerk]
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - exhaustive
    - gocognit
    - gosec
    - modernize
    - nilnil
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    gocognit:
      min-complexity: 30
    gosec:
      # Paths come from the admin's settings, and addresses pass package outbound's guard.
      excludes: [G304, G703, G704]
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      dot-import-whitelist: [zaehlwerk/app/apptest]
    thelper:
      test: {begin: false}
      benchmark: {begin: false}
      tb: {name: false, begin: false}
    depguard:
      rules:
        domain:
          files: ["**/app/*/**", "**/backup/**", "!$test", "!**/app/api/**", "!**/app/web/**", "!**/app/apptest/**", "!**/app/tryout/**"]
          deny:
            - {pkg: zaehlwerk/app$, desc: app wires the parts; no part knows it}
            - {pkg: zaehlwerk/app/api, desc: the edges call the domain and never the other way}
            - {pkg: zaehlwerk/app/web$, desc: the edges call the domain and never the other way}
            - {pkg: zaehlwerk/views, desc: the edges call the domain and never the other way}
        engine:
          files: ["**/app/dispatch/**", "**/app/outbound/**", "**/app/counter/**", "**/app/approval/**", "!$test"]
          deny:
            - {pkg: zaehlwerk/app/webhook, desc: it must not know who uses it}
            - {pkg: zaehlwerk/app/event, desc: it must not know who uses it}
            - {pkg: zaehlwerk/app/alert, desc: it must not know who uses it}
            - {pkg: zaehlwerk/app/source, desc: it must not know who uses it}
            - {pkg: zaehlwerk/app/entry, desc: it must not know who uses it}
        sources:
          files: ["**/app/source/**", "**/app/entry/**", "!$test"]
          deny:
            - {pkg: zaehlwerk/app/webhook, desc: numbers reach a webhook through counter}
            - {pkg: zaehlwerk/app/event, desc: numbers reach an event through counter and alert}
        backup:
          files: ["**/backup/**", "!$test"]
          deny:
            - {pkg: net/http, desc: backup knows no HTTP}
        edges:
          files: ["**/views/**", "**/app/web/**", "**/app/api/**", "!$test"]
          deny:
            - {pkg: database/sql, desc: SQL lives in the domain packages}
  exclusions:
    rules:
      - path: _test\.go$|^e2e/|test/
        linters: [gosec, gocognit]
      - path: _test\.go$|^e2e/
        linters: [revive]
        text: dot-imports
