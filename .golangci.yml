version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usetesting]
  exclusions:
    presets: [std-error-handling]
  settings:
    staticcheck:
      dot-import-whitelist: &avo [github.com/mmcloughlin/avo/build, github.com/mmcloughlin/avo/operand]
    revive:
      enable-default-rules: true
      rules:
        - name: dot-imports # avo is written to read like assembly
          arguments: [{ allowedPackages: *avo }]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [example.org/sigspace]
