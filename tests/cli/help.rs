//! Help, completions, the reference page, and mistakes on the command line.

#[cfg(unix)]
use std::process::Command;

use wu_core::Tool;

use crate::support::User;

#[test]
fn the_reference_page_is_current() {
    let page = User::new().run(&["tools", "--markdown"]).out;
    assert!(page == include_str!("../../docs/tools.md"), "run ./dev docs");
}

#[test]
fn help_names_every_tool_and_gives_examples() {
    let user = User::new();
    let help = user.run(&["call", "--help"]).out;
    assert!(Tool::ALL.iter().all(|tool| help.contains(tool.name())), "{help}");
    assert!(user.run(&["--help"]).out.contains("Examples:"));
}

#[cfg(unix)]
#[test]
fn bash_completes_a_tool_name() {
    let user = User::new();
    let script = user.run(&["completions", "bash"]).out
        + r#"COMP_WORDS=(wu-browser call browser_scre); COMP_CWORD=2
             _wu__browser wu-browser browser_scre call; echo "${COMPREPLY[@]}""#;
    let output = Command::new("bash").arg(user.write("complete.sh", script)).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "browser_screenshot\n", "{output:?}");
}

#[test]
fn a_mistake_is_named() {
    let user = User::new();
    let cases: [(&[&str], &str); 6] = [
        (&["mcp", "--allow", "https://example.com"], "--launch"),
        (&["mcp", "--launch", "--allow", "example.com"], "with its scheme"),
        (&["mcp", "--launch", "--allow", "https://example.com=write"], "writeStore"),
        (&["mcp", "--files", "nowhere"], "--files nowhere"),
        (&["mcp", "--launch"], "Install Chromium"),
        (&["mcp", "--launch", "--browser", "netscape"], "netscape was not found"),
    ];
    for (args, cause) in cases {
        let ended = user.run(args);
        assert!(ended.code != Some(0) && ended.out.is_empty() && ended.err.contains(cause), "{ended:?}");
    }
}

#[cfg(unix)]
fn launch_with_script(name: &str, script: &str) -> String {
    let user = User::new();
    // Through `install`: a file that this process has had open for writing could be busy in a fork.
    let (source, program) =
        (user.write("bin/source", format!("#!/bin/sh\n{script}\n")), user.path("bin").join(name));
    assert!(Command::new("install").arg(source).arg(&program).status().unwrap().success());
    user.run(&["call", "browser_info", "--launch", "--headless"]).err
}

#[cfg(unix)]
#[test]
fn launch_refuses_branded_chrome() {
    let error = launch_with_script("google-chrome", "echo Google Chrome 156.0.1.2");
    assert!(error.contains("ignores --load-extension") && error.contains("Chrome for Testing"), "{error}");
}

#[cfg(unix)]
#[test]
fn launch_shows_why_its_browser_ended() {
    let error = launch_with_script("chromium", "echo libnss3.so is missing >&2; exit 127");
    assert!(error.starts_with("No browser connected") && error.contains("libnss3.so is missing"), "{error}");
}
