//! Translates wasm to JavaScript with Binaryen.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The releases whose output the patches below have been tried on.
const TESTED_BINARYEN: std::ops::RangeInclusive<u32> = 121..=132;
const HOW_TO_INSTALL: &str = "Install Binaryen 121 to 132, for example with `npm install -g binaryen@132`.";

/// The standard library is compiled with these, whatever the target CPU.
const STD_FEATURES: [&str; 4] = [
    "--enable-bulk-memory",
    "--enable-sign-ext",
    "--enable-nontrapping-float-to-int",
    "--enable-mutable-globals",
];

/// A JavaScript engine compiles a function at its first call, so a tool's code stays out of the
/// function that dispatches to it.
const KEEP_FUNCTIONS_APART: &str = "--one-caller-inline-max-function-size=60";

/// Changes to what wasm2js writes. `linearMemory` is in `content-script/runtime.js`.
const PATCHES: [(&str, &str); 6] = [
    ("var buffer = new ArrayBuffer(", "var buffer = linearMemory.create("),
    ("return buffer.byteLength / 65536 | 0;", "return linearMemory.pagesInUse;"),
    ("var newBuffer = new ArrayBuffer(", "var newBuffer = linearMemory.grow(buffer, "),
    ("newHEAP8.set(HEAP8);", "if (newBuffer === buffer) return oldPages;"),
    ("var b1, b2, i = 0,", "if (linearMemory.loadConstants(uint8Array, offset, b64)) return uint8Array; var b1, b2, i = 0,"),
    // Most copies are of a few bytes, for which a call of `copyWithin` costs more than a loop.
    (
        "bufferView.copyWithin(dest, source, source + size);",
        "var view = bufferView;
         if (size > 48 || (dest > source && dest < source + size)) view.copyWithin(dest, source, source + size);
         else for (var at = 0; at < size; at++) view[dest + at] = view[source + at];",
    ),
];

/// The same for wasm-bindgen's glue.
const GLUE_PATCHES: [(&str, &str); 1] = [(
    "function getStringFromWasm0(ptr, len) {",
    "function getStringFromWasm0(ptr, len) { return linearMemory.textAt(ptr, len, decodeString); }
     function decodeString(ptr, len) {",
)];

/// A copy of `wasm` in which wasm-bindgen finds no leave to use reference types.
pub fn without_feature_list(wasm: &Path) -> Result<PathBuf> {
    ["wasm-opt", "wasm2js"].into_iter().try_for_each(check_version)?;
    let stripped = wasm.with_extension("stripped.wasm");
    run(binaryen("wasm-opt").arg(wasm).args(["--strip-target-features", "-o"]).arg(&stripped))?;
    Ok(stripped)
}

/// An optimised copy of `module` beside `original`, with no instruction that wasm2js lacks.
pub fn lowered(module: &[u8], original: &Path) -> Result<PathBuf> {
    let lowered = original.with_extension("lowered.wasm");
    fs::write(&lowered, module)?;
    run(binaryen("wasm-opt")
        .arg(&lowered)
        .args(STD_FEATURES)
        .args([
            "--signext-lowering",
            "--llvm-nontrapping-fptoint-lowering",
            KEEP_FUNCTIONS_APART,
            "-Os",
            "-o",
        ])
        .arg(&lowered))?;
    Ok(lowered)
}

/// The source of a function `instantiate(imports)`.
pub fn to_javascript(lowered: &Path) -> Result<String> {
    let javascript = run(binaryen("wasm2js").arg(lowered).args([
        "--enable-bulk-memory",
        "--enable-mutable-globals",
        KEEP_FUNCTIONS_APART,
        "-O2",
        "--emscripten",
    ]))?;
    patched(javascript, &PATCHES).context(HOW_TO_INSTALL)
}

pub fn fit_glue(glue: String) -> Result<String> {
    patched(glue, &GLUE_PATCHES)
}

pub fn patched(javascript: String, patches: &[(&str, &str)]) -> Result<String> {
    patches.iter().try_fold(javascript, |javascript, (old, new)| {
        let found = javascript.matches(old).count();
        ensure!(found == 1, "the script has `{old}` {found} times, and its patch needs it once");
        Ok(javascript.replace(old, new))
    })
}

fn check_version(tool: &str) -> Result<()> {
    let banner = run(binaryen(tool).arg("--version"))?;
    let version = banner.split_whitespace().find_map(|word| word.parse().ok());
    ensure!(
        version.is_some_and(|version| TESTED_BINARYEN.contains(&version)),
        "{} is not a tested release. {HOW_TO_INSTALL}",
        banner.trim()
    );
    Ok(())
}

/// The project's own copy goes before the system's, which is often too old.
fn binaryen(tool: &str) -> Command {
    // On Windows npm installs a `.cmd`, which `Command` does not look for.
    let local = which::which_in(tool, Some("node_modules/.bin"), env::current_dir().unwrap_or_default());
    Command::new(local.or_else(|_| which::which(tool)).unwrap_or_else(|_| tool.into()))
}

fn run(command: &mut Command) -> Result<String> {
    let tool = command.get_program().to_string_lossy().into_owned();
    let output = command.output().with_context(|| format!("cannot run {tool}. {HOW_TO_INSTALL}"))?;
    ensure!(output.status.success(), "{tool} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
