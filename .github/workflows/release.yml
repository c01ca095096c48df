# A tag such as v0.1.0 builds a package for each platform, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: rustup update stable
      - name: The tag is the version
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: cargo xtask test
      - run: cargo xtask package --try

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A package runs only with the C library of its builder or a later one, so this is the oldest.
          - { os: ubuntu-22.04, file: deb/*.deb }
          - { os: macos-latest, file: dmg/*.dmg }
          - { os: windows-latest, file: nsis/*.exe }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: rustup update stable
      - run: cargo xtask package
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/release/bundle/${{ matrix.file }}
          if-no-files-found: error

  release:
    needs: [test, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { path: packages, merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" packages/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
