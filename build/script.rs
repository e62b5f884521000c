//! Makes the extension's scripts: one for each crate, which starts its wasm, and the shim.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use walrus::ir::Value;
use walrus::{ConstExpr, DataKind};
use wasm_bindgen_cli_support::Bindgen;

use crate::{bundle, javascript, translate};

/// Firefox's manifest names it too.
pub const WORKER_HALF: &str = "background-half.js";

/// The worker must add its listeners in its first turn, so the wasm is inlined and started at once.
/// Its first half is in a script of its own, since Firefox's add-on review refuses a script over 5 MB.
pub fn for_worker(wasm: &Path, quick: bool) -> Result<[String; 2]> {
    cached(wasm, || {
        let (glue, module) = bind(wasm, quick)?;
        let text = BASE64_STANDARD.encode(module);
        let (first, second) = text.split_at(text.len() / 2);
        let module = decoding(&format!("WASM_FIRST_HALF + \"{second}\""));
        Ok([
            format!("const WASM_FIRST_HALF = \"{first}\";\n"),
            format!(
                "globalThis.importScripts?.(\"{WORKER_HALF}\");\n{glue}\nwasm_bindgen.initSync({{ module: {module} }});\n"
            ),
        ])
    })
}

pub fn for_extension_pages(wasm: &Path, quick: bool) -> Result<String> {
    cached(wasm, || {
        let (glue, module) = bind(wasm, quick)?;
        Ok(format!("{glue}\nwasm_bindgen.initSync({{ module: {} }});\n", bytes_expression(&module)))
    })
}

/// A page's CSP can forbid compiling wasm even in a content script, so this one has two forms: translated to
/// JavaScript, and as wasm. A quick build skips the translation, and does not run under such a policy.
pub fn for_pages(wasm: &Path, quick: bool) -> Result<[String; 2]> {
    cached(wasm, || {
        let (glue, mut module) = bind(wasm, quick)?;
        let start = format!(
            "const CONSTANTS = {};\n{}\n{}\nwasm_bindgen.initSync({{ module: new WebAssembly.Module() }});",
            constants(&module)?,
            fs::read_to_string("content-script/runtime.js")?,
            translate::fit_glue(glue)?
        );
        let starter = |instantiate: &str| {
            format!(
                "globalThis.wuBrowserStart = (function () {{\n\"use strict\";\n{instantiate}\n{start}\n}});\n"
            )
        };
        let starter_of = |module: &str| {
            starter(&format!(
                "const instantiate = (imports) => new globalThis.WebAssembly.Instance({module}, imports).exports;"
            ))
        };
        let for_any_page = if quick {
            starter_of(&format!("new globalThis.WebAssembly.Module({})", bytes_expression(&module)))
        } else {
            let lowered = translate::lowered(&module, wasm)?;
            module = fs::read(&lowered)?;
            javascript::minify(&starter(&translate::to_javascript(&lowered)?))?
        };
        let as_wasm = format!(
            "(() => {{\n{}\nconst compiled = compileOrDecline(WASM_BASE64);\nif (compiled) {}}})();\n",
            fs::read_to_string("content-script/compile.js")?,
            starter_of("compiled")
        );
        // Each new process parses this script, and passes over a comment several times as fast as a string.
        let base64 = format!("String(()=>{{/*{}*/}}).slice(7,-3)", BASE64_STANDARD.encode(module));
        Ok([for_any_page, translate::patched(javascript::minify(&as_wasm)?, &[("WASM_BASE64", &base64)])?])
    })
}

/// The addresses of the module's read-only data, which the linker puts first.
fn constants(module: &[u8]) -> Result<String> {
    let module = walrus::Module::from_buffer(module)?;
    let first = module.data.iter().next().context("the module has no data")?;
    let DataKind::Active { offset: ConstExpr::Value(Value::I32(start)), .. } = first.kind else {
        bail!("the module's data has no fixed address");
    };
    Ok(format!("{{ start: {start}, end: {start} + {} }}", first.value.len()))
}

/// The command fills in `TOOLS_JSON` as it unpacks the shim, which spares compiling wu-core for this script too.
pub fn shim() -> Result<String> {
    let body = bundle::bundle(Path::new("content-script/shim/start.js"))?;
    // Injected again, it must touch nothing: by then the page may have replaced any built-in.
    let once = "if (window.wuBrowserRevive) return window.wuBrowserRevive();";
    let script = javascript::minify(&format!(
        "(() => {{\n\"use strict\";\n{once}\nconst BUILT_IN_TOOLS = TOOLS_JSON;\n{body}\n}})();\n"
    ))?;
    // Under its own address, Chromium would report each of the page's console messages as the extension's,
    // which doubles what a message costs.
    Ok(format!("{script}\n//# sourceURL=wu-browser-shim.js\n"))
}

/// wasm-bindgen's glue, and the module that goes with it.
fn bind(wasm: &Path, quick: bool) -> Result<(String, Vec<u8>)> {
    let wasm = if quick { wasm.to_owned() } else { translate::without_feature_list(wasm)? };
    let mut bindgen = Bindgen::new();
    // Chromium compiles no more than 8 MB at once in a page, and an unoptimised module with its names is larger.
    bindgen.remove_name_section(quick && wasm.ends_with("wu_extension.wasm"));
    let mut output = bindgen.input_path(wasm).no_modules(true)?.typescript(false).generate_output()?;
    Ok((output.js().to_owned(), output.wasm_mut().emit_wasm()))
}

fn bytes_expression(bytes: &[u8]) -> String {
    decoding(&format!("\"{}\"", BASE64_STANDARD.encode(bytes)))
}

/// `base64` is an expression too.
fn decoding(base64: &str) -> String {
    format!(
        "((text) => {{ const bytes = new Uint8Array(text.length); \
         for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i); return bytes; }})(atob({base64}))"
    )
}

/// Makes a script again only if its wasm, or the way of making it, has changed.
fn cached<Script: Serialize + DeserializeOwned>(
    wasm: &Path,
    make: impl FnOnce() -> Result<Script>,
) -> Result<Script> {
    let steps = [
        "build/javascript.rs",
        "build/script.rs",
        "build/translate.rs",
        "content-script/compile.js",
        "content-script/runtime.js",
    ];
    let mut inputs = Sha256::new();
    for input in steps.map(Path::new).into_iter().chain([wasm]) {
        inputs.update(fs::read(input)?);
    }
    let (stamp, path) = (format!("{:x}\n", inputs.finalize()), wasm.with_extension("cached"));
    if let Some(script) =
        fs::read_to_string(&path).ok().as_deref().and_then(|cached| cached.strip_prefix(&stamp))
    {
        return serde_json::from_str(script).with_context(|| format!("delete {}", path.display()));
    }
    let script = make().with_context(|| format!("cannot make a script of {}", wasm.display()))?;
    fs::write(path, stamp + &serde_json::to_string(&script)?)?;
    Ok(script)
}
