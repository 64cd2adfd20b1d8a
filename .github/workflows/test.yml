# The whole suite runs only on Linux: it needs Xvfb, D-Bus, PulseAudio, sshd and Dovecot.
# macOS and Windows run the packages in build/portable.txt, and the command line of
# the program as it is packaged. No job opens the window there.
name: Test

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # The tests in e2e that need no more than the program and a model server.
  COMMAND_LINE: ^Test(Windows|Config|Quiet|Plain|Resume)

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - &go
        uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - &node
        uses: actions/setup-node@v5
        with:
          node-version: 22
      # Ubuntu forbids the namespaces that Chromium's sandbox and the tests of a full disk use.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make test

  # The oldest system that has WebKitGTK 4.1, so that the packages run on all later ones.
  packages:
    runs-on: ubuntu-22.04
    timeout-minutes: 60
    steps:
      - &tags
        uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the version comes from the tags
      - *go
      - *node
      - run: make package
      - uses: actions/upload-artifact@v5
        with:
          name: packages
          path: build/dist

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - *tags
      - *go
      - *node
      - run: make package
      - run: xargs go test <build/portable.txt
      - name: Test the app's command line
        run: |
          unzip -q build/dist/*.zip -d "$RUNNER_TEMP/app"
          HERMES_BIN=$(echo "$RUNNER_TEMP"/app/*/Hermes.app/Contents/MacOS/hermes) go test -run "$COMMAND_LINE" ./e2e
      - uses: actions/upload-artifact@v5
        with:
          name: macos
          path: build/dist

  windows:
    needs: packages
    runs-on: windows-2025
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - *go
      - uses: actions/download-artifact@v6
        with:
          name: packages
          path: build/dist
      - run: xargs go test <build/portable.txt
      - name: Test the zip's command line
        run: |
          unzip -qj build/dist/hermes-[0-9]*-windows-amd64.zip -d build/bin
          HERMES_BIN=../build/bin/hermes.exe go test -run "$COMMAND_LINE" ./e2e
