//! Defines the options that several commands share.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, ValueHint};
use wu_core::policy::Sending;
use wu_core::secrets::given::GivenSecret;
use wu_core::{Origin, Permission, Permissions};

use crate::{home, terminal};

/// For a command that only asks a browser about itself.
#[derive(Args)]
pub struct BrowserChoice {
    /// Ask the browser profile of this name, as `wu-browser browsers` lists it
    #[arg(long = "use", value_name = "NAME")]
    pub browser_name: Option<String>,
}

impl From<BrowserChoice> for Connection {
    fn from(BrowserChoice { browser_name }: BrowserChoice) -> Self {
        Self { browser_name, ..Self::default() }
    }
}

#[derive(Args, Default)]
pub struct Connection {
    /// Allow uploads of the files under this folder (repeatable)
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, value_parser = path())]
    pub files: Vec<PathBuf>,
    /// Save downloads and extracts in this folder [default: the user's download folder]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, value_parser = path())]
    pub downloads: Option<PathBuf>,
    /// Let an agent type this environment variable's value into that site's secret fields, as {{secret:NAME}} (repeatable)
    #[arg(long, value_name = "NAME@ORIGIN", value_parser = secret)]
    pub secret: Vec<GivenSecret>,
    /// Work only in the browser profile of this name, as `wu-browser browsers` lists it
    #[arg(long = "use", value_name = "NAME", conflicts_with = "launch")]
    pub browser_name: Option<String>,
    /// Start a browser of its own, which ends with this command
    #[arg(long, help_heading = "Launching")]
    pub launch: bool,
    #[command(flatten)]
    pub options: LaunchOptions,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Launching")]
pub struct LaunchOptions {
    /// Show no window
    #[arg(long, requires = "launch")]
    pub headless: bool,
    /// chromium, edge, brave, firefox, or the path of one [default: the first Chromium found]
    #[arg(long, requires = "launch", value_name = "NAME|PATH", value_parser = path())]
    pub browser: Option<PathBuf>,
    /// Keep logins, policy and log in this folder [default: a throwaway one]
    #[arg(long, requires = "launch", value_name = "DIR", value_hint = ValueHint::DirPath, value_parser = path())]
    pub profile: Option<PathBuf>,
    /// Switch a site on, with readStore and emitEvents or with just those listed (repeatable)
    #[arg(long, requires = "launch", value_name = "ORIGIN[=PERMISSION,...]", value_parser = allowed_site)]
    pub allow: Vec<(Origin, Permissions)>,
    /// What becomes of the writes that an agent causes on the --allow sites: allow, ask or never
    #[arg(long, requires = "launch", value_name = "SETTING", value_parser = sending)]
    pub sending: Option<Sending>,
    /// The browser's own arguments
    #[arg(last = true, requires = "launch")]
    pub browser_args: Vec<OsString>,
}

pub fn path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| home::with_home_expanded(&path))
}

fn secret(text: &str) -> Result<GivenSecret, String> {
    let (name, site) = text
        .split_once('@')
        .ok_or("give a variable's name and its site, as in SHOP_PASSWORD@https://shop.example")?;
    let (name, origin) = (name.trim(), Origin::typed(site).map_or_else(|| site.parse(), Ok)?);
    let value = std::env::var(name).unwrap_or_default();
    // A password manager's output often ends in a line break, which no such field can hold.
    match value.trim_end_matches(['\r', '\n']) {
        "" => Err("the environment variable that it names is not set, or is empty".into()),
        value => Ok(GivenSecret { name: name.into(), origin, value: value.into() }),
    }
}

fn sending(text: &str) -> Result<Sending, &'static str> {
    serde_json::from_value(text.trim().to_lowercase().into()).map_err(|_| "it is one of allow, ask and never")
}

fn whole_site(text: &str) -> Result<Origin, String> {
    let origin: Origin = text.parse()?;
    let rest =
        text.trim().split_once("://").and_then(|(_, rest)| rest.trim_end_matches('/').find(['/', '?', '#']));
    if rest.is_some() {
        terminal::warn(&format!("--allow switches on all of {origin}: a site cannot be limited to a path."));
    }
    Ok(origin)
}

fn allowed_site(text: &str) -> Result<(Origin, Permissions), String> {
    let Some((origin, names)) = text.rsplit_once('=') else {
        return Ok((whole_site(text)?, Permissions::INITIAL));
    };
    let permission = |name: &str| {
        let known = Permission::ALL.map(Permission::name).join(", ");
        Permission::from_name(name).ok_or_else(|| format!("{name:?} is not one of {known}"))
    };
    let names = names.split(',').filter(|name| !name.trim().is_empty());
    Ok((whole_site(origin)?, names.map(permission).collect::<Result<_, _>>()?))
}
