version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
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
    gocognit:
      min-complexity: 25
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    presets: [std-error-handling] # a deferred Close or Remove, and printing

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [oneorder]
