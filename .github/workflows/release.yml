name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    # Its static libraries link with glibc 2.28; those of newer distributions do not.
    container: debian:12
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: ./dev release
      - name: Check that the tag is the program's version
        run: test "$(build-release/proctor --version)" = "proctor ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/

  oldest:
    needs: build
    runs-on: ubuntu-24.04
    container: almalinux:8
    steps:
      - run: dnf install -y python3.11
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - name: Judge an example on glibc 2.28
        run: |
          tar -xzf proctor-*.tar.gz --strip-components 1
          echo 'print(int(input()) * 2)' > solution.py
          echo '{"inputs": ["21"], "outputs": ["42"]}' > io.json
          bin/proctor run --solution solution.py --io io.json --python python3.11

  publish:
    needs: oldest
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist/
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
      - run: rm dist/*.tar.gz
      - uses: pypa/gh-action-pypi-publish@release/v1
