version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    depguard: # the layout that docs/architecture.md describes; a pkg that ends in $ is that package alone
      rules:
        shop-without-lab:
          files: ["**/handlers/*.go", "**/views/*.go", "!$test"]
          deny:
            - { pkg: oneorder/internal/lab, desc: the shop does not know the lab }
            - { pkg: oneorder/internal/faults, desc: the shop is broken only from outside }
            - { pkg: oneorder/handlers/labpages, desc: the shop does not know the lab }
            - { pkg: oneorder/views/labviews, desc: the shop does not know the lab }
        player-without-store:
          files: ["**/internal/lab/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, oneorder/internal/faults$, oneorder/internal/shopper$]
          deny:
            - { pkg: database/sql, desc: the player knows a shop only as a Target }
        check-from-outside:
          files: ["**/internal/lab/external/*.go", "!$test"]
          list-mode: lax
          allow: [oneorder/internal/lab$, oneorder/internal/faults$, oneorder/internal/shopper$, oneorder/internal/htmlform$, oneorder/internal/shell$]
          deny:
            - { pkg: oneorder/, desc: check knows a shop only by its answers and its count }
        helpers-of-check:
          files: ["**/internal/htmlform/*.go", "**/internal/junit/*.go", "**/internal/shell/*.go", "!$test"]
          deny:
            - { pkg: oneorder/, desc: it knows nothing of shops }
        models-without-its-users:
          files: ["**/models/*.go", "!$test"]
          deny:
            - { pkg: oneorder/models/accounts, desc: accounts builds on models }
            - { pkg: oneorder/models/desk, desc: the desk builds on models }
            - { pkg: oneorder/models/payments, desc: payments builds on models }
        db-without-models:
          files: ["**/models/db/**", "!$test"]
          list-mode: lax
          allow: [oneorder/models/db]
          deny:
            - { pkg: oneorder/models, desc: the rest of models builds on db }
        once-alone:
          files: ["**/once/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, gorm.io/gorm$, oneorder/internal/batch$, oneorder/internal/keyheader$, oneorder/internal/sign$]
        helpers-of-once:
          files: ["**/internal/batch/*.go", "**/internal/keyheader/*.go", "**/internal/sign/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        echo-in-handlers:
          files: [$all, "!$test", "!**/handlers/**", "!**/internal/testkit/benchmark/**", "!**/once/onceecho/**"]
          deny:
            - { pkg: github.com/labstack/echo, desc: only handlers/ knows the web framework }
        testkit-in-tests:
          files: [$all, "!$test", "!**/internal/testkit/**"]
          deny:
            - { pkg: oneorder/internal/testkit, desc: it is no part of the shop }
    gocognit:
      min-complexity: 25
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    generated: disable # or depguard would not see what the .templ files import
    rules:
      - { path: _templ\.go$, linters: [gocognit, gocritic, ineffassign, staticcheck, wastedassign] }
    presets: [std-error-handling] # a deferred Close or Remove, and printing

formatters:
  enable: [gofmt, goimports]
  exclusions:
    paths: [_templ\.go$]
  settings:
    goimports:
      local-prefixes: [oneorder]
