//! Which files a call may upload.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};
use wu_core::wire::agent::RawCall;

use crate::support::User;

fn user_with_files() -> User {
    let user = User::new();
    user.write("shared/note.txt", "hi");
    user.write("shared-not/key", "secret");
    symlink(user.path("shared-not/key"), user.path("shared/link")).unwrap();
    user
}

fn sent(user: &User, tool: &str, params: &Value) -> RawCall {
    let mut worker = user.worker();
    let _call = user.start(&["call", tool, &params.to_string(), "--files", "shared"]);
    worker.answer(Value::Null)
}

fn upload(paths: Value) -> Value {
    json!({ "selector": "input", "paths": paths })
}

#[test]
fn reads_a_file_however_the_call_is_spelled() {
    let user = user_with_files();
    let in_batch = json!([{ "tool": "browser_upload", "params": upload(json!(["note.txt"])).to_string() }]);
    let calls = [
        ("browser_upload", upload(json!([user.path("shared/note.txt")]))),
        ("browser_upload", upload(json!(["shared/note.txt"]))),
        ("Browser_Upload", upload(json!("[\"note.txt\"]"))),
        ("browser_batch", json!({ "steps": in_batch.to_string() })),
    ];
    for (tool, params) in calls {
        let files = sent(&user, tool, &params).files;
        let [file] = files.as_slice() else { panic!("{params} gave {files:?}") };
        assert_eq!([&file.name, &file.mime, &file.base64], ["note.txt", "text/plain", "aGk="]);
    }
}

#[test]
fn finds_a_file_however_its_accents_are_composed() {
    let user = user_with_files();
    user.write("shared/Jose\u{301}.txt", "hi");
    user.write("shared/Zo\u{eb}.txt", "hi");
    for typed in ["Jos\u{e9}.txt", "Zoe\u{308}.txt"] {
        let files = sent(&user, "browser_upload", &upload(json!([typed]))).files;
        assert_eq!(Vec::from_iter(files.iter().map(|file| &file.base64)), ["aGk="]);
    }
}

#[test]
fn refuses_whatever_is_not_a_file_under_the_folder() {
    let user = user_with_files();
    let outside = user.path("shared-not/key");
    for path in [outside.to_str().unwrap(), "../shared-not/key", "link", "missing", "."] {
        let call = sent(&user, "browser_upload", &upload(json!(["note.txt", path])));
        assert!(call.files.is_empty(), "{path}");
        assert!(call.refusal.unwrap().reason.starts_with("Invalid params: "), "{path}");
    }
}

#[test]
fn with_no_folder_uploads_are_off() {
    let ended =
        user_with_files().run(&["call", "browser_upload", &upload(json!(["shared/note.txt"])).to_string()]);
    assert!(ended.err.contains("--files DIR"), "{ended:?}");
}

#[test]
fn the_limit_is_25_mb_a_call() {
    let mut user = user_with_files();
    std::fs::File::create(user.path("shared/huge")).unwrap().set_len(4 << 30).unwrap();
    let refusal = sent(&user, "browser_upload", &upload(json!(["huge"]))).refusal.unwrap();
    assert!(refusal.reason.contains("25 MB"), "{refusal}");

    user.memory_mb = 160;
    user.write("shared/big", vec![0; 25 << 20]);
    assert_eq!(
        sent(&user, "browser_upload", &upload(json!(["big"]))).files[0].base64.len(),
        (25_usize << 20).div_ceil(3) * 4
    );
    let refusal = sent(&user, "browser_upload", &upload(json!(["big", "note.txt"]))).refusal.unwrap();
    assert!(refusal.reason.contains("25 MB"), "{refusal}");
}
