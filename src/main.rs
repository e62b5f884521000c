//! The `wu-browser` command. It carries calls between agents and the extension, and decides no
//! permission.

mod cli;
mod client;
mod commands;
mod extension;
mod family;
mod gauge;
mod home;
mod host;
mod install;
mod launch;
mod mcp;
mod options;
mod script;
mod socket;
mod terminal;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::cli::{Cli, Command};
use crate::home::Home;

fn main() -> ExitCode {
    match start(Cli::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if terminal::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::warn(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn start(command: Command) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(run(command));
    // A read of standard input cannot be cancelled, so waiting for it could take for ever.
    runtime.shutdown_background();
    outcome
}

async fn run(command: Command) -> Result<()> {
    match command {
        Command::Install(targets) => install::install(&Home::find()?, &targets),
        Command::Uninstall => install::uninstall(&Home::find()?),
        Command::Mcp(connection) => mcp::serve(connection).await,
        Command::Call(call) => commands::call::run(call).await,
        Command::Tools { types: true, .. } => terminal::print(&script::declarations::all()),
        Command::Tools { markdown, .. } => commands::tools::run(markdown),
        Command::Run(args) => commands::run::run(args).await,
        Command::Recipes(args) => commands::recipes::run(args).await,
        Command::Browsers => commands::browsers::run(&Home::find()?).await,
        Command::Audit(choice) => commands::audit::run(choice.into()).await,
        Command::Doctor(choice) => commands::doctor::run(&Home::find()?, choice.into()).await,
        Command::Unpack { dir, browser } => extension::unpack(&dir, browser),
        Command::Completions { shell } => terminal::print(&cli::completions(shell)),
        Command::Engine => script::engine::serve(),
        Command::Host { .. } => host::serve(&Home::find()?).await,
    }
}
