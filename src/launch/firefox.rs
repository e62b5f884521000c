//! A launched Firefox. It is given the extension as a temporary add-on, the one way that every
//! edition takes an unsigned one, over the DevTools protocol. Unlike WebDriver BiDi, that can
//! listen on a Unix socket, so no TCP port is opened.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
#[cfg(windows)]
use tokio::net::TcpStream as Stream;
#[cfg(unix)]
use tokio::net::UnixStream as Stream;
use tokio::process::Command;

use super::setup::Setup;
use crate::home::{user_dirs, write_file};

const PREFERENCES: &str = include_str!("firefox-prefs.txt");

pub fn configure(command: &mut Command, setup: &Setup) -> Result<()> {
    // The lines of a kept profile's own file stay, and win.
    let path = setup.profile.join("user.js");
    let kept = std::fs::read_to_string(&path).unwrap_or_default();
    let own = kept.lines().filter(|line| !PREFERENCES.lines().any(|ours| ours == *line));
    write_file(&path, own.fold(PREFERENCES.to_owned(), |all, line| all + line + "\n"))?;

    if cfg!(target_os = "linux") {
        // Firefox looks for native hosts in the home folder, not in the profile.
        command.env("HOME", setup.dir.path());
        if std::env::var_os("XAUTHORITY").is_none() {
            command.env("XAUTHORITY", user_dirs()?.home_dir().join(".Xauthority"));
        }
    }
    // On Windows, the program is a launcher that would end at once.
    command.args(cfg!(windows).then_some("--wait-for-browser"));
    command.args(["--no-remote", "--profile"]).arg(&setup.profile);
    command.args(["--start-debugger-server", &debugger(setup)]);
    command.args(setup.options.headless.then_some("--headless")).args(&setup.options.browser_args);
    Ok(())
}

/// Where the DevTools server listens: a socket beside the host's or, on Windows, a loopback port.
pub fn debugger(setup: &Setup) -> String {
    if cfg!(windows) {
        (49_152 + std::process::id() % 16_384).to_string()
    } else {
        setup.address.debugger().to_string_lossy().into()
    }
}

pub async fn load_extension(debugger: String, extension: PathBuf) -> Result<()> {
    let target = if cfg!(windows) { format!("127.0.0.1:{debugger}") } else { debugger.clone() };
    let mut stream = loop {
        match Stream::connect(&target).await {
            Ok(stream) => break BufReader::new(stream),
            Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
        }
    };
    // The socket's file is removed so that nobody else can connect.
    #[cfg(unix)]
    std::fs::remove_file(&debugger)?;

    let _greeting = receive(&mut stream).await?;
    let root = ask(&mut stream, json!({ "to": "root", "type": "getRoot" })).await?;
    let install = json!({
        "to": root["addonsActor"],
        "type": "installTemporaryAddon",
        "addonPath": extension.to_string_lossy(),
    });
    ask(&mut stream, install).await.map(drop)
}

/// A packet is its length in digits, a colon, and its JSON.
async fn ask(stream: &mut BufReader<Stream>, request: Value) -> Result<Value> {
    let json = request.to_string();
    stream.write_all(format!("{}:{json}", json.len()).as_bytes()).await?;
    loop {
        let packet = receive(stream).await?;
        let is_event = packet.get("type").is_some();
        match packet.get("error") {
            Some(error) => bail!("{error}: {}", packet["message"]),
            None if !is_event && packet["from"] == request["to"] => return Ok(packet),
            None => {}
        }
    }
}

async fn receive(stream: &mut BufReader<Stream>) -> Result<Value> {
    let (mut length, mut json) = (Vec::new(), Vec::new());
    stream.read_until(b':', &mut length).await?;
    let Some(digits) = length.strip_suffix(b":") else { bail!("its debugger closed the connection") };
    stream.take(str::from_utf8(digits)?.parse()?).read_to_end(&mut json).await?;
    Ok(serde_json::from_slice(&json)?)
}
