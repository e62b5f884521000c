//! Tells whether the command runs apart from the user's browser, and what would connect the two.

use std::env;
use std::path::Path;

use crate::terminal::shell_word;

/// It is None on what looks like the user's own machine. `sockets` is the folder in which this command looks for a browser.
pub fn advice(sockets: &Path) -> Option<String> {
    let word = |path: &Path| shell_word(&path.to_string_lossy());
    let (folder, socket) = (word(sockets), word(&sockets.join("ssh.sock")));
    if env::var_os("SSH_CONNECTION").is_some() {
        Some(format!(
            "This is an SSH session. On the browser's machine, `wu-browser browsers` prints its SOCKET. From there, run:\n  \
             ssh HOST rm -f {socket}; ssh -R {socket}:SOCKET HOST"
        ))
    } else if ["/.dockerenv", "/run/.containerenv"].iter().any(|mark| Path::new(mark).exists()) {
        Some(format!(
            "This is a container. If the browser is on a Linux machine outside it, start the container with:\n  \
             --user \"$(id -u)\" --volume ~/.local/share/wu-browser/run:{folder}:ro"
        ))
    } else {
        env::var_os("WSL_DISTRO_NAME").map(|_| {
            "This is WSL. For a browser of Windows, install the Windows command there, and give your client that:\n  \
             wu-browser.exe mcp"
                .into()
        })
    }
}
