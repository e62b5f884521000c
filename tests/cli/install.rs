//! `install` and `uninstall`, in a home whose name has spaces, a quote and an accent.

#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{User, Worker};

const CHROMIUM: &str = ".config/chromium/NativeMessagingHosts/ai.wu.browser.json";
const FIREFOX: &str = ".mozilla/native-messaging-hosts/ai.wu.browser.json";

fn json_in(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn files(dir: &Path) -> BTreeSet<PathBuf> {
    let paths = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { [path].into() }).collect()
}

fn user_with_browsers() -> User {
    let user = User::new();
    user.write(".config/chromium/NativeMessagingHosts/other.json", "{}");
    user.write(".config/BraveSoftware/Brave-Browser/Local State", "{}");
    user.write(".mozilla/firefox/profiles.ini", "");
    user
}

#[test]
fn registers_with_each_browser_found_and_says_what_is_next() {
    let user = user_with_browsers();
    let out = user.run(&["install"]).out;
    let registered: Vec<_> =
        out.lines().filter_map(|line| line.strip_prefix("Registered with ")?.split(':').next()).collect();
    assert_eq!(registered, ["Chromium", "Brave", "Firefox"]);
    for step in
        [user.path("wu/extension/chromium").to_str().unwrap(), "claude mcp add", "mcpServers", " doctor"]
    {
        assert!(out.contains(step), "{step} is not in {out}");
    }

    let firefox = json_in(&user.path("wu/extension/firefox/manifest.json"));
    assert_eq!(
        (firefox.get("key"), &firefox["background"]),
        (None, &json!({ "scripts": ["background-half.js", "background.js"] }))
    );
    assert_eq!(
        json_in(&user.path(FIREFOX))["allowed_extensions"][0],
        firefox["browser_specific_settings"]["gecko"]["id"]
    );
    assert_eq!(json_in(&user.path("wu/extension/chromium/manifest.json")).get("host_permissions"), None);
}

#[test]
fn goes_on_past_a_browser_that_it_cannot_write_to_and_names_one_in_a_sandbox() {
    let user = User::new();
    user.write(".config/chromium/NativeMessagingHosts", "a file in the way");
    user.write(".mozilla/firefox/profiles.ini", "");
    user.write("snap/brave/current", "");
    user.write(".var/app/com.google.Chrome/config", "");
    let ended = user.run(&["install"]);
    assert!(user.path(FIREFOX).exists() && ended.code == Some(1), "{ended:?}");
    assert!(ended.err.contains("Not registered with Chromium"), "{ended:?}");
    assert!(
        ended.out.contains("Brave is here as a Snap") && ended.out.contains("Chrome is here as a Flatpak"),
        "{ended:?}"
    );
}

#[test]
fn the_registered_host_finds_its_home_with_no_environment() {
    let user = user_with_browsers();
    user.run(&["install"]);
    let mut host = Command::new(json_in(&user.path(CHROMIUM))["path"].as_str().unwrap());
    host.env_clear().args(["chrome-extension://id/", "--parent-window=0"]);
    let (mut worker, call) = (Worker::new(host), user.start(&["call", "browser_info"]));
    worker.answer(json!("reached"));
    assert_eq!(call.end().out, "\"reached\"\n");
}

#[test]
fn a_second_install_replaces_the_first() {
    let user = user_with_browsers();
    let (first, written) = (user.run(&["install"]).out, files(&user.path("")));
    user.write("wu/extension/chromium/of-an-older-release.js", "");
    assert_eq!(user.run(&["install"]).out, first);
    assert_eq!(files(&user.path("")), written);
}

#[test]
fn uninstall_removes_only_what_install_wrote() {
    let user = user_with_browsers();
    user.write("wu/notes.txt", "mine");
    let before = files(&user.path(""));
    user.run(&["install"]);
    user.run(&["install", "--profile", "profile", "--browser", "EDGE"]);
    assert!(user.path("profile/NativeMessagingHosts/ai.wu.browser.json").exists());
    assert_eq!(user.run(&["uninstall"]).code, Some(0));
    assert_eq!(files(&user.path("")), before);
    assert_eq!(user.run(&["uninstall"]).out, "Nothing is installed.\n");
}

#[test]
fn uninstall_leaves_an_entry_that_another_home_took_over() {
    let user = user_with_browsers();
    user.run(&["install"]);
    user.command(&["install"]).env("WU_BROWSER_HOME", user.path("other")).output().unwrap();
    user.run(&["uninstall"]);
    assert_eq!(json_in(&user.path(CHROMIUM))["path"], json!(user.path("other/host.sh")));
}
