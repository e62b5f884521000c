//! Compiles the extension's crates to wasm, with a cargo of their own.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

const TARGET: &str = "wasm32-unknown-unknown";

/// Returns the folder that holds the `.wasm` files.
pub fn wasm_crates(target_dir: &Path, quick: bool) -> Result<PathBuf> {
    check_target_is_installed()?;
    let profile = if quick { "wasm-quick" } else { "wasm" };
    let mut cargo = Command::new(env::var_os("CARGO").context("cargo did not set CARGO")?);
    cargo
        .args(["build", "--target", TARGET, "--profile", profile])
        .args(["-p", "wu-background", "-p", "wu-content-script", "-p", "wu-extension"])
        .arg("--target-dir")
        .arg(target_dir)
        // These are meant for the outer build.
        .env_remove("RUSTFLAGS")
        .env_remove("RUSTC_BOOTSTRAP")
        .env_remove("RUSTC_WORKSPACE_WRAPPER");
    // With newer wasm features, wasm-bindgen adds a second table, which wasm2js refuses.
    let flags = if quick { Vec::new() } else { [vec!["-Ctarget-cpu=mvp".into()], neutral_paths()?].concat() };
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\u{1f}"));
    ensure!(cargo.status().context("cannot run cargo")?.success(), "the extension's crates did not compile");
    Ok(target_dir.join(TARGET).join(profile))
}

/// A panic's message names its source file, so the builder's folders would make each build differ.
fn neutral_paths() -> Result<Vec<String>> {
    let usual = || env::home_dir().unwrap_or_default().join(".cargo");
    let home = env::var_os("CARGO_HOME").map_or_else(usual, PathBuf::from);
    let registries = std::fs::read_dir(home.join("registry").join("src")).into_iter().flatten().flatten();
    let mut paths: Vec<_> = registries.map(|registry| (registry.path(), "/crates".to_owned())).collect();
    paths.sort();
    // Where the standard library's source is installed, rustc names that in place of the path that it was built at.
    let version = rustc(&["-vV"])?;
    let commit = version.lines().find_map(|line| line.strip_prefix("commit-hash: ")).unwrap_or_default();
    let library =
        Path::new(&rustc(&["--print", "sysroot"])?).join("lib").join("rustlib").join("src").join("rust");
    paths.push((library, format!("/rustc/{commit}")));
    Ok(paths
        .iter()
        .map(|(own, neutral)| format!("--remap-path-prefix={}={neutral}", own.display()))
        .collect())
}

fn rustc(args: &[&str]) -> Result<String> {
    let output =
        Command::new(env::var_os("RUSTC").context("cargo did not set RUSTC")?).args(args).output()?;
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}

fn check_target_is_installed() -> Result<()> {
    ensure!(
        Path::new(&rustc(&["--print", "target-libdir", "--target", TARGET])?).is_dir(),
        "this Rust has no {TARGET} target. Install it with `rustup target add {TARGET}`."
    );
    Ok(())
}
