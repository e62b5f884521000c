#!/usr/bin/env bash
# Builds the Windows command, and runs its tests under Wine. Run `./dev build` first, for the extension that Chromium loads.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/setup.sh
windows=x86_64-pc-windows-gnu

need_program wine wine wine64
need_program x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
# In a folder of its own, since `RUSTC_BOOTSTRAP` would make cargo rebuild what the other tasks share.
for_windows=(--release --target "$windows" --target-dir "$target/windows")
if [ ! -d "$(rustc --print target-libdir --target "$windows")" ]; then
  if [ "$(command -v rustc)" = "$toolchain/bin/rustc" ]; then
    # conda-forge has no standard library for this target, so it is built from its source.
    [ -d "$toolchain/lib/rustlib/src" ] || conda_install "rust-src=$conda_rust"
    export RUSTC_BOOTSTRAP=1
    for_windows+=(-Zbuild-std)
  else
    rustup target add "$windows"
  fi
fi

export WINEPREFIX=$cache/wine WINEDEBUG=-all LC_ALL=C.UTF-8 CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
[ -d "$WINEPREFIX" ] || wineboot --init
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[ -e "$random" ] || x86_64-w64-mingw32-gcc -shared -o "$random" tests/windows/random.c -ladvapi32

step "The command's own tests, under Wine"
cargo test "${for_windows[@]}" --test cli --no-fail-fast
step "The command with a browser, under Wine"
WU_BROWSER_EXE=$target/windows/$windows/release/wu-browser.exe npx playwright test -c tests/windows/windows.config.ts
