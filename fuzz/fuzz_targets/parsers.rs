//! Feeds one input to everything that wu-browser parses itself. None may panic, and each must keep
//! its promise.

#![no_main]

use libfuzzer_sys::fuzz_target;
use serde_json::Value;
use wu_core::keys::Chord;
use wu_core::wire::agent::ToWorker;
use wu_core::wire::framing::{self, Splitter};
use wu_core::{Origin, Tool, audit, limits, mask, validate};

fuzz_target!(|bytes: &[u8]| {
    lines(bytes);
    if let Ok(json) = framing::parse(bytes) {
        parameters(&json);
    }
    if let Ok(text) = str::from_utf8(bytes) {
        let _ = Chord::parse(text);
        origin(text);
        masking(text);
    }
});

/// Whatever passes the host arrives as it was sent.
fn lines(bytes: &[u8]) {
    let (mut splitter, mut passed) = (Splitter::new(1), String::new());
    for part in bytes.chunks(3).map_while(|read| splitter.split(read).ok()).flatten() {
        if let ToWorker::Part { text, last, .. } = part {
            passed += &text;
            passed.extend(last.then_some('\n'));
        }
    }
    assert!(bytes.starts_with(passed.as_bytes()));
}

/// Valid parameters stay valid, and any can be logged within the limit.
fn parameters(json: &Value) {
    for &tool in Tool::ALL {
        if let Ok(valid) = validate::tool_call(tool, json) {
            assert_eq!(validate::tool_call(tool, &valid.params), Ok(valid));
        }
        assert!(audit::loggable(tool.name(), json).to_string().len() <= limits::LOGGED_PARAMS_BYTES);
    }
    // A page writes its own schemas.
    if let Some(params) = json[1].as_object() {
        let _ = validate::page_params(&json[0], params);
    }
}

/// An origin is its own origin, and its match pattern has no wildcard but the path's.
fn origin(text: &str) {
    if let Some(origin) = Origin::of(text) {
        assert_eq!(Origin::of(origin.as_str()).as_ref(), Some(&origin));
        assert_eq!(origin.match_pattern(true).matches('*').count(), 1);
    }
}

/// No text before a URL keeps its secrets from being masked.
fn masking(text: &str) {
    const SECRET: &str = "7hunter27";
    let url = format!("{text} https://me:{SECRET}@shop.example/?token={SECRET}");
    assert!(text.contains(SECRET) || !mask::urls(&url).contains(SECRET));
}
