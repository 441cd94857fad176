version: 2
project_name: sigspace

builds:
  - main: ./cmd/sigspace
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X example.org/sigspace/internal/version.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post:
        - cmd: hatchling build --target wheel --directory ../dist
          dir: python
          env:
            - SIGSPACE_WHEEL_PROGRAM={{ .Path }}
            - SIGSPACE_WHEEL_PLATFORM={{ .Os }}/{{ .Arch }}
            - SIGSPACE_WHEEL_VERSION={{ .Version }}

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CHANGELOG.md, docs/*, testdata/simulated-*]

checksum:
  extra_files: [glob: dist/*.whl]

release:
  extra_files: [glob: dist/*.whl]

changelog:
  disable: true # CHANGELOG.md is written for users
