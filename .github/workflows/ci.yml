name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # Debian, for its chromium package.
    container: python:3.11-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      # `make lean` installs Lean with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: bash .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: certificates-and-reports
          path: |
            build/certificates
            build/exhaust
            build/report
            build/lean
          if-no-files-found: error
