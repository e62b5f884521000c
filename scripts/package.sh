#!/usr/bin/env bash
# Packs what `./dev build` left: the command as an archive, and the extension as a zip for each
# browser family. Prints their paths, the archive's first.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/setup.sh
need_program zip zip

binary=$target/release/wu-browser
name=$("$binary" --version | tr ' ' -)

archive=$PWD/dist/$name-$(rustc --print host-tuple).tar.gz
tar -czf "$archive" -C "$(dirname "$binary")" wu-browser -C "$PWD" LICENSE README.md
echo "$archive"

for family in chromium firefox; do
  zip=$PWD/dist/$name-$family.zip
  rm -f "$zip"
  # A store refuses a manifest with `key`, and gives the extension an id of its own.
  manifest=$(mktemp -d)/manifest.json
  grep -v '^  "key":' "dist/$family/manifest.json" >"$manifest"
  (cd "dist/$family" && zip -qrX "$zip" . -x manifest.json command.json && zip -qjX "$zip" "$manifest")
  rm -r "$(dirname "$manifest")"
  echo "$zip"
done
