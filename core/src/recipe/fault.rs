//! Why a row cannot run, as far as that is known before any row does.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::takes::ValueKind;
use crate::{mask, text};

const VALUE_CHARS: usize = 60;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub why: Why,
    /// Both are empty where the fault is of the whole row.
    pub param: String,
    pub value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Why {
    Total,
    /// It is the file's last line, and the only one with too few cells.
    CutShort,
    AllEmpty,
    Spoilt,
    Empty,
    Unfit(ValueKind),
    TooLong(u32),
    SeveralLines,
    /// It has `{{name}`, with a brace missing.
    HalfPlaceholder,
    NoFile,
    /// This one only warns, since the list may have gained the choice.
    NoChoice,
}

impl Fault {
    pub fn of_row(why: Why) -> Self {
        Self { why, param: String::new(), value: String::new() }
    }

    pub fn of_value(param: &str, value: &str, why: Why) -> Self {
        let value =
            if mask::is_card_number(value) { mask::FILLED.into() } else { text::cut(value, VALUE_CHARS) };
        Self { why, param: param.into(), value: value.into() }
    }
}

impl Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [param, value] = [&self.param, &self.value].map(|words| text::quote(words));
        match self.why {
            Why::Total => write!(out, "it seems to be a total. Remove it, or move it up if it is to run"),
            Why::CutShort => write!(out, "it has too few cells, so the file may have been cut off"),
            Why::AllEmpty => write!(out, "every value that it would save is empty"),
            Why::Spoilt => {
                write!(out, "{param} is {value}, which a spreadsheet has put in place of the real value")
            }
            Why::Empty => write!(out, "{param} is empty, and the job needs it"),
            Why::Unfit(kind) => {
                let form = match kind {
                    ValueKind::Number => "a number such as 1250.5",
                    ValueKind::Date => "a date such as 2031-02-28",
                    ValueKind::Time => "a time such as 17:45",
                    ValueKind::DateTime => "a date and time such as 2031-02-28 17:45",
                    ValueKind::Box | ValueKind::Text | ValueKind::List | ValueKind::File => "yes or no",
                };
                write!(out, "{param} is {value}, and must be {form}")
            }
            Why::TooLong(most) => {
                write!(out, "{param} is longer than the {most} characters that its field takes")
            }
            Why::SeveralLines => write!(out, "{param} has a line break, and its field holds one line"),
            Why::HalfPlaceholder => write!(out, "{value} has a brace missing around {param}"),
            Why::NoFile => write!(out, "the file {value} is not there"),
            Why::NoChoice => {
                write!(out, "{param} is {value}, which its list did not have when it was recorded")
            }
        }
    }
}
