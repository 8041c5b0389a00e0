version: "3"

vars:
  HTMX: 4.0.2
  AXE: 4.14.2
  # The packages that test:builds runs: those with the most goroutines, and those with the most SQL.
  RACE: ./once/... ./handlers ./models ./internal/batch ./internal/cache ./internal/cashier ./internal/lab/privateshop
  NO_CGO: ./once ./models/... ./internal/app ./internal/cashier
  VERSION:
    sh: git describe --tags --always --dirty 2>/dev/null || echo dev

tasks:
  default:
    cmd: task --list --sort none
    silent: true

  dev:
    desc: Serve the shop; regenerate and restart it on every change. Flags go after --
    # The watcher ends its command by force, so `go run` would leave a build folder for every save.
    # What an interrupted build or shop still leaves is in DIR, which goes when this task ends.
    # templ's --proxy is not used, because it resends POSTs and so would falsify the lab.
    vars:
      DIR: .task/dev
      BINARY: '{{joinPath .DIR "oneorder"}}{{exeExt}}'
      EXEC: '{{if ne OS "windows"}}exec{{end}}'
    cmds:
      - mkdir -p {{.DIR}}
      - defer: rm -rf {{.DIR}}
      - >-
        TMPDIR="$PWD/{{.DIR}}" GOTMPDIR="$PWD/{{.DIR}}"
        go tool templ generate -log-level warn -watch -watch-pattern '\.(go|templ|toml|sql|css|js|svg|yaml)$'
        -cmd "go build -o {{.BINARY}} . && {{.EXEC}} {{.BINARY}} {{.CLI_ARGS}}"

  generate:
    desc: Turn the .templ files into Go
    cmd: go tool templ generate

  build:
    desc: Build ./oneorder
    deps: [generate]
    cmd: go build -ldflags "-X oneorder/internal/version.Name={{.VERSION}}" .

  test:
    desc: Run the tests that need only Go
    cmd: go test ./...

  test:integration:
    desc: Run all tests, also on PostgreSQL, redis-server, nginx, Chromium and Firefox
    deps: [axe]
    cmd: go test -tags integration -count 1 -p 1 -timeout 20m ./...

  test:builds:
    desc: Run the tests that matter most under the race detector, and without cgo. Flags go after --
    cmds:
      - go test -race {{.CLI_ARGS}} {{.RACE}}
      - CGO_ENABLED=0 go test {{.CLI_ARGS}} {{.NO_CGO}}

  compile:builds:
    # Without a description, the task is not listed. "go list -export" fills the build cache and links nothing.
    cmds:
      - go list -export -test -race {{.RACE}} >/dev/null
      - CGO_ENABLED=0 go list -export -test {{.NO_CGO}} >/dev/null

  lint:
    desc: Run golangci-lint and go vet, and check that generated files are current
    vars:
      ALL_TAGS: integration,screenshots,fixtures{{with .EXTRA_TAGS}},{{.}}{{end}}
    cmds:
      - go run github.com/a-h/templ/cmd/templ generate -check # "go tool" would ignore the compiler flags in GOFLAGS.
      - go mod tidy -diff
      - go vet -tags {{.ALL_TAGS}} ./...
      - golangci-lint run --build-tags {{.ALL_TAGS}}
      - golangci-lint run ./internal/testkit/shoptest # It has the one file that the tags leave out.
      - cd internal/testkit/benchmark && go mod tidy -diff && go vet ./... && golangci-lint run

  check:
    desc: All that CI runs
    cmds:
      - task: test:integration
      - task: test:builds
      - task: lint

  fuzz:
    desc: Fuzz each of the project's parsers for 20 seconds, or for TIME=5s
    cmd: |
      git grep -o '^func Fuzz[A-Za-z0-9]*' | while IFS=' :' read -r file _ name; do
        go test "./$(dirname "$file")" -run '^$' -fuzz "^$name\$" -fuzztime {{.TIME | default "20s"}} </dev/null || exit 1
      done

  peers:
    desc: Run oneorder check against Fiber, Express, Django and once's example, and print the table of docs/check.md
    cmd: go test -tags integration -count 1 -v -run TestCheckOnOtherPeoplesShops ./internal/testkit/e2e

  chaos:
    desc: Order through real processes while they are killed and paused. Flags go after --
    cmd: go run ./internal/testkit/chaos {{.CLI_ARGS}}

  bench:
    desc: Measure the shop and once against Fiber with wrk. Name suites or flags after --
    dir: internal/testkit/benchmark
    cmd: go run . {{.CLI_ARGS}}

  bench:checker:
    desc: Measure the desk's checker alone
    cmd: go test ./models/desk -run '^$' -bench Round -benchtime 10x

  accuracy:
    desc: Measure the desk's matching on labelled records. The CSV file and --country go after --
    cmd: go run ./internal/testkit/accuracy {{.CLI_ARGS}}

  screenshots:
    desc: Take the pictures in docs/images again
    cmd: go test -tags integration,screenshots -count 1 -run TestScreenshots ./internal/testkit/browser

  fixtures:
    desc: Record a shop of today's format on each engine, for later versions to open. Do this for each release
    cmd: go test -tags integration,fixtures -count 1 -run TestRecordStoredShops ./internal/app {{.CLI_ARGS}}

  release:
    desc: Build an archive for Linux, macOS and Windows in dist/
    cmds:
      - rm -rf dist
      - for: { matrix: { OS: [linux, darwin, windows], ARCH: [amd64, arm64] } }
        task: archive
        vars: { OS: "{{.ITEM.OS}}", ARCH: "{{.ITEM.ARCH}}" }

  archive:
    internal: true
    vars:
      NAME: oneorder-{{.VERSION}}-{{.OS}}-{{.ARCH}}
    env: { CGO_ENABLED: "0", GOOS: "{{.OS}}", GOARCH: "{{.ARCH}}" }
    cmds:
      - go build -trimpath -ldflags "-s -w -X oneorder/internal/version.Name={{.VERSION}}" -o dist/{{.NAME}}/ .
      - cp -R README.md CHANGELOG.md LICENSE docs dist/{{.NAME}}/
      - tar -C dist -czf dist/{{.NAME}}.tar.gz {{.NAME}}
      - rm -r dist/{{.NAME}}

  htmx:
    desc: Fetch the pinned htmx, with its licence
    cmds:
      - task: unpack
        vars: { PACKAGE: "htmx.org@{{.HTMX}}" }
      - cp .tools/package/dist/htmx.min.js .tools/package/LICENSE static/third_party/htmx/

  axe:
    desc: Fetch the accessibility checker that the browser tests run
    status: ["grep -q 'axe v{{.AXE}}' .tools/axe.min.js"]
    cmds:
      - task: unpack
        vars: { PACKAGE: "axe-core@{{.AXE}}" }
      - cp .tools/package/axe.min.js .tools/

  unpack:
    internal: true
    dir: .tools
    cmd: rm -rf package && tar -xzf "$(npm pack --silent {{.PACKAGE}})"
