#!/usr/bin/env bash
# Packs what `./dev build` left: the command as an archive and as Claude Desktop's bundle, the extension as a zip for each
# browser family, and the source and privacy statement that the stores ask for. Prints their paths, the archive's first.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/setup.sh
need_program zip zip

host=$(rustc --print host-tuple)
program=wu-browser
[[ $host != *windows* ]] || program+=.exe
binary=$target/release/$program
name=$("$binary" --version | tr ' ' -)
dist=$PWD/dist
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

tar -czf "$dist/$name-$host.tar.gz" -C "$(dirname "$binary")" "$program" -C "$PWD" LICENSE README.md
echo "$dist/$name-$host.tar.gz"

mkdir "$scratch/bundle"
cp "$binary" LICENSE "$scratch/bundle"
cp extension/static/icons/128.png "$scratch/bundle/icon.png"
node scripts/bundle.js "$program" "${name#wu-browser-}" >"$scratch/bundle/manifest.json"
npx mcpb validate "$scratch/bundle/manifest.json" >&2
rm -f "$dist/$name-$host.mcpb"
(cd "$scratch/bundle" && zip -qrX "$dist/$name-$host.mcpb" .)
echo "$dist/$name-$host.mcpb"

for family in chromium firefox; do
  cp -R "dist/$family" "$scratch/$family"
  # A store refuses a manifest with `key`, and gives the extension an id of its own.
  grep -v '^  "key":' "dist/$family/manifest.json" >"$scratch/$family/manifest.json"
  rm -f "$scratch/$family/command.json" "$dist/$name-$family.zip"
  # With one date, order and mode, the same files make the same zip.
  (cd "$scratch/$family" && find . -type f -exec chmod 644 {} + -exec touch -t 202001010000 {} + &&
    find . -type f | LC_ALL=C sort | zip -qX "$dist/$name-$family.zip" -@)
  echo "$dist/$name-$family.zip"
done

git ls-files -z | tar --null -T - -czf "$dist/$name-source.tar.gz"
cp docs/privacy.md "$dist/privacy.md"
printf '%s\n' "$dist/$name-source.tar.gz" "$dist/privacy.md"
