//! The command as real clients and systems start it, and what they take from it.

use std::io::{Cursor, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::{Mcp, User};

#[test]
fn tools_ask_for_room_and_leave_open_objects_open() {
    let tools: Value = serde_json::from_str(&User::new().run(&["tools"]).out).unwrap();
    let tools = tools.as_array().unwrap();
    assert!(tools.iter().all(|tool| tool["_meta"]["anthropic/maxResultSizeChars"] == 500_000));
    let properties =
        |name| &tools.iter().find(|tool| tool["name"] == name).unwrap()["inputSchema"]["properties"];
    let steps = &properties("browser_batch")["steps"]["items"]["properties"];
    for params in [&properties("browser_page_call")["params"], &steps["params"]] {
        assert_eq!(params["additionalProperties"], true, "{params}");
    }
}

#[test]
fn a_picture_too_large_for_a_client_is_scaled_down() {
    let mut state = 1_u32;
    let mut random = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 24) as u8
    };
    let noise = image::RgbImage::from_fn(800, 600, |_, _| image::Rgb([(); 3].map(|()| random())));
    let mut png = Cursor::new(Vec::new());
    noise.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let base64 = BASE64_STANDARD.encode(png.get_ref());
    assert!(base64.len() > 1_000_000);

    let user = User::new();
    let (mut worker, mut mcp) = (user.worker(), Mcp::initialized(&user, "agent"));
    mcp.call(1, "browser_screenshot", json!({}));
    worker.answer(json!({ "width": 800, "height": 600, "base64": base64 }));
    let reply = mcp.next();
    assert!(reply.to_string().len() < 1_000_000);
    let content = &reply["result"]["content"];
    let told: Value = serde_json::from_str(content[0]["text"].as_str().unwrap()).unwrap();
    let picture =
        image::load_from_memory(&BASE64_STANDARD.decode(content[1]["data"].as_str().unwrap()).unwrap())
            .unwrap();
    assert_eq!((&told["width"], &told["height"]), (&json!(picture.width()), &json!(picture.height())));
    assert!((400..800).contains(&picture.width()) && told["scale"].as_f64().unwrap() < 1.0, "{told}");
}

#[cfg(unix)]
#[test]
fn a_tilde_in_a_path_is_the_home_folder() {
    let user = User::new();
    user.write("up/note.txt", "hi");
    let mut worker = user.worker();
    let _call = user.start(&[
        "call",
        "browser_upload",
        r#"{"selector":"input","paths":["~/up/note.txt"]}"#,
        "--files",
        "~/up",
    ]);
    assert_eq!(worker.answer(Value::Null).files[0].base64, "aGk=");
}

#[test]
fn parameters_may_be_utf_16_as_powershell_writes_them() {
    let user = User::new();
    let (mut worker, mut call) = (user.worker(), user.start(&["call", "browser_click", "-"]));
    let bytes: Vec<_> = "\u{feff}{\"text\": \"Sí\"}\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    call.0.stdin.take().unwrap().write_all(&bytes).unwrap();
    assert_eq!(worker.answer(Value::Null).params, json!({ "text": "Sí" }));
}

#[test]
fn allow_says_that_a_path_does_not_limit_it() {
    let warns = |site| {
        User::new()
            .run(&["call", "browser_info", "--launch", "--allow", site])
            .err
            .contains("all of https://a.example:")
    };
    assert_eq!(["https://a.example/app", "https://a.example/"].map(warns), [true, false]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_server_started_without_xdg_variables_finds_the_home() {
    let user = User::new();
    let start = |args: &[&str], has_variable: bool| {
        let mut command = user.command(args);
        command
            .env_remove("WU_BROWSER_HOME")
            .envs(has_variable.then(|| ("XDG_DATA_HOME", user.path("data"))));
        command
    };
    assert_eq!(crate::support::Running::new(start(&["install"], true)).end().code, Some(0));
    let mut worker = crate::support::Worker::new(start(&["host"], true));
    let call = crate::support::Running::new(start(&["call", "browser_info"], false));
    worker.answer(json!("reached"));
    assert_eq!(call.end().out, "\"reached\"\n");
}
