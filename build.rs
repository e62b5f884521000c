//! Builds the extension into `$OUT_DIR/extension`, for the command to embed.

#[path = "build/assemble.rs"]
mod assemble;
#[path = "build/bundle.rs"]
mod bundle;
#[path = "build/compile.rs"]
mod compile;
#[path = "build/javascript.rs"]
mod javascript;
#[path = "build/script.rs"]
mod script;
#[path = "build/translate.rs"]
mod translate;

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

const SOURCES: [&str; 8] =
    ["background", "build", "content-script", "core", "extension", "webext", "manifest.json", "Cargo.lock"];

fn main() -> Result<()> {
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
    }
    println!("cargo::rerun-if-env-changed=WU_BROWSER_QUICK");
    let quick = env::var_os("WU_BROWSER_QUICK").is_some_and(|value| value == "1");

    let out = PathBuf::from(env::var_os("OUT_DIR").context("cargo did not set OUT_DIR")?);
    // Beside cargo's own profiles, so that builds, tests and clippy share one compilation.
    let wasm_target = out.ancestors().nth(4).unwrap_or(&out).join("wasm");
    let compiled = compile::wasm_crates(&wasm_target, quick)?;

    let [worker_half, worker] = script::for_worker(&compiled.join("wu_background.wasm"), quick)?;
    let [translated, as_wasm] = script::for_pages(&compiled.join("wu_content_script.wasm"), quick)?;
    let scripts = [
        (script::WORKER_HALF, worker_half),
        ("background.js", worker),
        ("pages.js", script::for_extension_pages(&compiled.join("wu_extension.wasm"), quick)?),
        ("content.js", translated),
        ("content-wasm.js", as_wasm),
        ("shim.js", script::shim()?),
    ];
    let id = assemble::extension(&out.join("extension"), &scripts)?;
    println!("cargo::rustc-env=WU_EXTENSION_ID={id}");
    Ok(())
}
