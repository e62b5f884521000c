//! Choosing among browsers by name, and what a host gives out.

use serde_json::json;
use wu_core::profile::Profile;
use wu_core::wire::agent::{ClientMessage, FileStep, Order, Ordered, ToHost};

use crate::support::{Mcp, User, Worker};

fn named(user: &User, id: u32, name: &str) -> Worker {
    let (before, mut worker) = (user.run(&["browsers"]).out.lines().count(), user.worker());
    worker.send(&ToHost::Named(Profile { id, name: name.into() }));
    while user.run(&["browsers"]).out.lines().count() == before {}
    worker
}

#[test]
fn a_name_binds_a_call_to_one_browser_and_never_to_another() {
    let user = User::new();
    let (mut work, _home) = (named(&user, 1, "Ana María"), named(&user, 2, "Home"));
    let call = user.start(&["call", "browser_info", "--use", " ana  maría"]);
    work.answer(json!("work"));
    assert_eq!(call.end().out.trim(), "\"work\"");
    drop(work);
    let ended = user.run(&["call", "browser_info", "--use", "Ana María"]);
    assert!(ended.err.starts_with("No browser connected") && ended.err.contains("\"Home\""), "{ended:?}");
}

#[test]
fn a_name_that_two_browsers_have_picks_neither() {
    let user = User::new();
    let _both = (named(&user, 1, "Work"), named(&user, 2, "work"));
    assert!(user.run(&["call", "browser_info", "--use", "Work"]).err.contains("just one browser"));
}

#[cfg(unix)]
#[test]
fn a_copy_of_a_profile_does_not_take_its_lasting_path() {
    let user = User::new();
    let _work = named(&user, 1, "Work");
    let own = user.run(&["browsers"]).out;
    let path = own.trim().split_once('\t').unwrap().1;
    let host = std::fs::read_link(path).unwrap();
    let copies = (named(&user, 1, "Work"), named(&user, 1, "Private"));
    let all = user.run(&["browsers"]).out;
    assert_eq!((all.matches(path).count(), all.matches('\t').count()), (1, 2), "{all}");
    drop(copies);
    assert_eq!(std::fs::read_link(path).unwrap(), host);
}

#[cfg(unix)]
#[test]
fn a_profile_gets_its_lasting_path_back_from_a_copy_that_came_first() {
    let user = User::new();
    let mut copy = named(&user, 1, "Work");
    let first = user.run(&["browsers"]).out;
    let _own = named(&user, 1, "Work");
    copy.send(&ToHost::Named(Profile { id: 1, name: "Private".into() }));
    let is_back = |all: String| all.contains("Private") && all.contains(&first);
    assert!((0..100).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        is_back(user.run(&["browsers"]).out)
    }));
}

#[test]
fn a_client_does_not_follow_a_copy_that_is_renamed_while_the_original_is_closed() {
    let user = User::new();
    let (mut work, mut mcp) = (named(&user, 1, "Work"), Mcp::initialized(&user, "agent"));
    mcp.call(1, "browser_info", "{}");
    work.answer(json!("work"));
    mcp.next();
    drop(work);
    let mut copy = named(&user, 1, "Work");
    assert!(matches!(copy.message().1, ClientMessage::Hello(_)));
    copy.send(&ToHost::Named(Profile { id: 2, name: "Private".into() }));
    while !user.run(&["browsers"]).out.contains("Private") {}
    mcp.call(2, "browser_info", "{}");
    assert!(mcp.text().contains("or has been renamed"));

    let mut work = named(&user, 1, "Work");
    mcp.call(3, "browser_info", "{}");
    work.answer(json!("back"));
    assert!(mcp.text().contains("back"));
}

#[cfg(unix)]
#[test]
fn a_forwarded_socket_may_have_a_dot_in_its_name() {
    let user = User::new();
    let _work = named(&user, 1, "Work");
    let listed = user.run(&["browsers"]).out;
    let (own, far) = (listed.trim().split_once('\t').unwrap().1, tempfile::tempdir().unwrap());
    std::fs::create_dir(far.path().join("run")).unwrap();
    std::os::unix::fs::symlink(own, far.path().join("run/ssh.work.sock")).unwrap();
    let there = user.command(&["browsers"]).env("WU_BROWSER_HOME", far.path()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&there.stdout).trim(), "Work");
}

#[test]
fn a_screenshot_is_not_taken_for_two_files() {
    let ended = User::new().run(&["call", "browser_screenshot", r#"{"out":"a.png"}"#, "--out", "b.png"]);
    assert!(ended.err.contains("one file"), "{ended:?}");
}

#[test]
fn a_file_that_the_browser_has_not_offered_stays_where_it_is() {
    let user = User::new();
    let (path, mut worker) = (user.write("unrelated.txt", "mine"), user.worker());
    let _call = user.start(&["call", "browser_click", "--downloads", "saved"]);
    let asker = worker.call().0;
    let order = Order::File(FileStep::Adopt { path: path.to_string_lossy().into() });
    worker.send(&ToHost::Reply {
        client: asker.client,
        text: json!(Ordered { order, id: asker.id }).to_string(),
    });
    assert!(matches!(worker.message().1, ClientMessage::Saved { outcome: Err(_), .. }));
    assert!(path.exists());
}

#[cfg(windows)]
#[test]
fn a_path_on_another_host_is_refused_by_its_text() {
    let user = User::new();
    user.write("shared/note.txt", "hi");
    let params = json!({ "selector": "input", "paths": [r"\\localhost\share\note.txt"] }).to_string();
    assert!(
        user.run(&["call", "browser_upload", &params, "--files", "shared"]).err.contains("not a file under")
    );
}
