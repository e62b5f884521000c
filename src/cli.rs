//! Defines the command line and its help.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueHint};
use clap_complete::Shell;
use wu_core::Tool;

use crate::family::Family;
use crate::install::Targets;
use crate::options::{BrowserChoice, Connection, path};

const EXAMPLES: &str = "\
Examples:
  wu-browser install                 set up the browsers on this computer
  wu-browser doctor                  check each link from here to the page
  wu-browser call browser_read       print the current page as an outline
  wu-browser mcp                     what an MCP client runs

WU_BROWSER_HOME moves the command's own files. Commands with one home reach the same browser.";

const MCP_EXAMPLES: &str = "\
Examples:
  wu-browser mcp --files ~/Documents/to-upload
  wu-browser mcp --launch --headless --allow http://localhost:3000
  wu-browser mcp --launch --allow https://example.com=readStore -- --lang=es";

const CALL_EXAMPLES: &str = r#"Examples:
  wu-browser call browser_tabs '{"op": "open", "url": "https://example.com"}'
  wu-browser call browser_click '{"text": "Sign in"}'
  wu-browser call browser_screenshot --out page.png
  wu-browser call browser_batch - < steps.json"#;

const RUN_EXAMPLES: &str = "\
Examples:
  wu-browser run add-user --set username=ada --set-env password=ADA_PASSWORD
  wu-browser run add-user --csv people.xlsx --dry-run
  wu-browser run add-user --csv people.csv --report done.csv
  wu-browser run add-user --csv people.csv --report done.csv --resume
  wu-browser run add-user.json --csv people.csv --origin https://staging.example.com
  wu-browser run import.js --csv people.csv --report done.csv";

#[derive(Parser)]
#[command(version, about, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write the extension, and register the native host with each browser found
    Install(Targets),
    /// Remove what install wrote
    Uninstall,
    /// Serve MCP on standard input and output
    #[command(after_help = MCP_EXAMPLES)]
    Mcp(Connection),
    /// Call one tool and print its result
    #[command(after_help = call_help())]
    Call(CallArgs),
    /// Run a recipe or a script, once or for each row of a table
    #[command(after_help = RUN_EXAMPLES)]
    Run(RunArgs),
    /// List the stored recipes, or print one as JSON
    Recipes(RecipesArgs),
    /// Print the tool list as JSON
    Tools {
        /// Print the reference page instead
        #[arg(long)]
        markdown: bool,
        /// Print TypeScript declarations of a script's functions instead
        #[arg(long, conflicts_with = "markdown")]
        types: bool,
    },
    /// List the connected browser profiles by name, each with the socket to forward
    Browsers,
    /// Print the audit log as JSON Lines, oldest first
    Audit(BrowserChoice),
    /// Check each link from command to page, and say how to mend the first broken one
    Doctor(BrowserChoice),
    /// Write the unpacked extension into a folder
    Unpack {
        #[arg(value_hint = ValueHint::DirPath)]
        dir: PathBuf,
        #[arg(long, value_enum, ignore_case = true, default_value = "chromium")]
        browser: Family,
    },
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(wu-browser completions bash)")]
    Completions {
        #[arg(ignore_case = true)]
        shell: Shell,
    },
    /// The engine of one script, which the command starts
    #[command(hide = true)]
    Engine,
    /// The native host, which the browser starts
    #[command(hide = true)]
    Host {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        from_browser: Vec<OsString>,
    },
}

#[derive(Args)]
pub struct CallArgs {
    /// The tool
    pub name: String,
    /// Its parameters, or - to read them from standard input
    pub json: Option<String>,
    /// Save the result instead of printing it; a screenshot as PNG
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub connection: Connection,
}

#[derive(Args)]
pub struct RunArgs {
    /// A stored recipe, a file that holds one, or a script that ends in .js
    #[arg(value_name = "NAME|FILE")]
    pub recipe: String,
    /// Give a parameter this value in every row (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// The same from an environment variable, for a secret (repeatable)
    #[arg(long, value_name = "NAME=VARIABLE", value_parser = assignment)]
    pub set_env: Vec<(String, String)>,
    /// Run once for each row of this CSV, .xlsx, .xls or .ods file, whose header names the parameters
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, value_parser = path())]
    pub csv: Option<PathBuf>,
    /// The workbook's sheet, if several have the columns
    #[arg(long, value_name = "NAME", requires = "csv")]
    pub sheet: Option<String>,
    /// The CSV file's encoding if it is not UTF-8, such as windows-1252
    #[arg(long, value_name = "NAME", requires = "csv")]
    pub encoding: Option<String>,
    /// Take a parameter from the column with this heading (repeatable)
    #[arg(long, value_name = "PARAM=HEADER", value_parser = assignment, requires = "csv")]
    pub column: Vec<(String, String)>,
    /// Rehearse: show what each row would change, and save nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Run on another deployment of the site, which must be on
    #[arg(long)]
    pub origin: Option<String>,
    /// Go on with the next row after one has stopped
    #[arg(long)]
    pub keep_going: bool,
    /// Write each row's status to this CSV file as it goes: done, failed or unknown
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, value_parser = path())]
    pub report: Option<PathBuf>,
    /// Run just the rows that the report has as failed, or lacks. It knows them by their values
    #[arg(long, requires = "report")]
    pub resume: bool,
    #[command(flatten)]
    pub connection: Connection,
}

#[derive(Args)]
pub struct RecipesArgs {
    /// The one to print
    pub name: Option<String>,
    /// Print the JSON Schema of the recipe format instead
    #[arg(long, conflicts_with = "name")]
    pub schema: bool,
    #[command(flatten)]
    pub connection: Connection,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.trim().into(), value.into()))
        .ok_or("it needs an = after the parameter's name")
}

fn call_help() -> String {
    let line = |tool: &Tool| {
        let summary = tool.facts().description.split_inclusive(". ").next().unwrap_or_default();
        format!("  {:<20}{}\n", tool.name(), summary.trim_end())
    };
    format!("Tools:\n{}\n{CALL_EXAMPLES}", Tool::ALL.iter().map(line).collect::<String>())
}

pub fn completions(shell: Shell) -> String {
    // Only completion lists the names. `call` takes any, so that the browser refuses and logs a wrong one.
    let tools: Vec<_> = Tool::ALL.iter().map(|tool| tool.name()).collect();
    let mut command = Cli::command().mut_subcommand("call", |call| {
        call.mut_args(|arg| if arg.get_id() == "name" { arg.value_parser(tools.clone()) } else { arg })
    });
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "wu-browser", &mut script);
    // clap_complete's bash script spells a hyphenated name in two ways, and so matches no subcommand.
    String::from_utf8_lossy(&script).replace("wu__subcmd__browser", "wu__browser")
}
