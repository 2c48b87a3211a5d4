version: "2"
run:
  build-tags: [e2e, soak, bench]
formatters:
  enable: [gofmt, gci]
  settings:
    gci:
      sections: [standard, default, localmodule]
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - exhaustive
    - gocognit
    - gosec
    - lll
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
    lll:
      line-length: 120
      tab-width: 4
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
      # One order of layers: a package imports its own layer and those below it.
      #   cmd > app > server, views > backup, config > the number's way > household > transport > base
      rules:
        base:
          files: ["**/app/base/**", "!$test"]
          list-mode: lax
          deny: [{pkg: zaehlwerk/, desc: base knows nothing of the product}]
          allow: [zaehlwerk/app/base]
        transport:
          files: ["**/app/transport/**", "!$test"]
          list-mode: lax
          deny: [{pkg: zaehlwerk/, desc: transport leans on base alone}]
          allow: [zaehlwerk/app/base, zaehlwerk/app/transport]
        household:
          files: ["**/app/household/**", "!$test"]
          list-mode: lax
          deny: [{pkg: zaehlwerk/, desc: household knows nothing of the number's way}]
          allow: [zaehlwerk/app/base, zaehlwerk/app/transport, zaehlwerk/app/household]
        counter:
          files: ["**/app/counter/**", "!$test"]
          list-mode: lax
          deny: [{pkg: zaehlwerk/, desc: counter knows neither its sources nor its listeners}]
          allow: [zaehlwerk/app/base, zaehlwerk/app/transport, zaehlwerk/app/household, zaehlwerk/app/counter]
        into-counter:
          files: ["**/app/source/**", "**/app/entry/**", "!$test"]
          list-mode: lax
          deny: [{pkg: zaehlwerk/, desc: numbers go on through counter alone}]
          allow:
            [zaehlwerk/app/base, zaehlwerk/app/transport, zaehlwerk/app/household, zaehlwerk/app/counter, zaehlwerk/app/source]
        out-of-counter:
          files: ["**/app/webhook/**", "**/app/reminder/**", "**/app/alert/**", "**/app/event/**", "!$test"]
          list-mode: lax
          deny: [{pkg: zaehlwerk/, desc: numbers come through counter alone}]
          allow:
            [zaehlwerk/app/base, zaehlwerk/app/transport, zaehlwerk/app/household, zaehlwerk/app/counter,
             zaehlwerk/app/webhook, zaehlwerk/app/reminder, zaehlwerk/app/event]
        backup:
          files: ["**/backup/**", "**/app/config/**", "!$test"]
          deny:
            - {pkg: zaehlwerk/app$, desc: app wires the parts; no part knows it}
            - {pkg: zaehlwerk/app/server, desc: the server calls the domain and never the other way}
            - {pkg: zaehlwerk/views, desc: the server calls the domain and never the other way}
            - {pkg: net/http, desc: backups and settings know no HTTP}
        server:
          files: ["**/app/server/**", "**/views/**", "!$test"]
          deny:
            - {pkg: zaehlwerk/app$, desc: app wires the parts; no part knows it}
            - {pkg: database/sql, desc: SQL lives in the domain packages}
  exclusions:
    rules:
      - path: _test\.go$|^e2e/|test/
        linters: [gosec, gocognit]
      - path: _test\.go$|^e2e/
        linters: [revive]
        text: dot-imports
      # A struct tag cannot be broken.
      - linters: [lll]
        source: '`json:"'
