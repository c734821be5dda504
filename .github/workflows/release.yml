# Pushing a tag such as v0.2.0 publishes the binaries that action.yml and the manual's GitLab job install.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        # A binary needs the glibc that it was built with, or a later one.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build
        env:
          # The Windows runners have no assembler for aws-lc.
          AWS_LC_SYS_PREBUILT_NASM: "1"
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          cargo +stable build --release --locked --package ars-cli
      - name: Pack
        run: |
          version=$(target/release/ars --version)
          if [[ $version != "ars ${GITHUB_REF_NAME#v}" ]]; then
            echo "The tag is $GITHUB_REF_NAME, but this is $version."
            exit 1
          fi
          if [[ $RUNNER_OS == Windows ]]; then program=ars.exe; else program=ars; fi
          if command -v shasum > /dev/null; then hash=(shasum -a 256); else hash=(sha256sum); fi
          archive=ars-$RUNNER_OS-$RUNNER_ARCH.tar.gz
          mkdir release
          tar -czf "release/$archive" LICENSE-APACHE LICENSE-MIT -C target/release "$program"
          cd release
          "${hash[@]}" "$archive" > "$archive.sha256"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: release/

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: release
          merge-multiple: true
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" release/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
