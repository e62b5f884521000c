//! Finds the display for a launched browser, since MCP clients pass few of their variables to a server.

use std::env;

const VARIABLES: [&str; 4] = ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR"];

/// Gives the variables that lead the browser to the display, or None if there is no display.
pub fn variables() -> Option<Vec<(String, String)>> {
    // Set to nothing, a variable says that there is no display.
    let own: Vec<_> = VARIABLES[..2].iter().filter_map(env::var_os).collect();
    if !cfg!(target_os = "linux") || own.iter().any(|value| !value.is_empty()) {
        return Some(Vec::new());
    }
    let inherited = if own.is_empty() { of_parent() } else { Vec::new() };
    inherited.iter().any(|(name, _)| name.ends_with("DISPLAY")).then_some(inherited)
}

#[cfg(unix)]
fn of_parent() -> Vec<(String, String)> {
    // The parent may belong to another user, and then its environment cannot be read.
    let all =
        std::fs::read(format!("/proc/{}/environ", std::os::unix::process::parent_id())).unwrap_or_default();
    let all = String::from_utf8_lossy(&all);
    let wanted = all
        .split('\0')
        .filter_map(|entry| entry.split_once('='))
        .filter(|(name, value)| VARIABLES.contains(name) && !value.is_empty());
    wanted.map(|(name, value)| (name.into(), value.into())).collect()
}

#[cfg(not(unix))]
fn of_parent() -> Vec<(String, String)> {
    Vec::new()
}
