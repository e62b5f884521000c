//! What a field takes, as the page said when it was recorded. A run checks a table against this before any row runs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tools::fill::ticked;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Takes {
    #[serde(skip_serializing_if = "ValueKind::is_text")]
    pub kind: ValueKind,
    /// It must not be left empty.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    /// It takes several choices or files.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub many: bool,
    /// It takes no line break.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub one_line: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<u32>,
    /// The labels of a short list. A list may gain others, so these only give a warning.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ValueKind {
    #[default]
    Text,
    Number,
    Date,
    Time,
    DateTime,
    Box,
    List,
    File,
}

impl ValueKind {
    fn is_text(&self) -> bool {
        *self == Self::Text
    }

    /// Whether a value that is not empty can be of this kind.
    pub fn fits(self, value: &str) -> bool {
        let value = value.trim();
        match self {
            Self::Number => value.parse::<f64>().is_ok_and(f64::is_finite),
            Self::Date => is_date(value),
            Self::Time => is_time(value),
            Self::DateTime => value
                .split_once([' ', 'T'])
                .map_or(is_date(value), |(date, time)| is_date(date) && is_time(time)),
            Self::Box => ticked(value).is_some(),
            Self::Text | Self::List | Self::File => true,
        }
    }
}

impl Takes {
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    /// The choices or files in a cell. A comma parts choices only where no line end or semicolon does.
    pub fn parts<'a>(&self, cell: &'a str) -> Vec<&'a str> {
        let is_one = self.kind == ValueKind::File || self.has_choice(cell);
        let marks: &[char] = match () {
            () if !self.many || self.has_choice(cell) => &[],
            () if is_one || cell.contains(['\n', ';']) => &['\n', ';'],
            () => &[','],
        };
        cell.split(marks).map(str::trim).filter(|part| !part.is_empty()).collect()
    }

    pub fn has_choice(&self, label: &str) -> bool {
        self.choices
            .iter()
            .any(|choice| choice == label || choice.to_lowercase() == label.trim().to_lowercase())
    }
}

fn numbers(text: &str, mark: char, widths: &[usize]) -> Option<Vec<u32>> {
    let parts = text.split(mark);
    let number = |(part, width): (&str, &usize)| {
        part.parse().ok().filter(|_| part.len() == *width && part.bytes().all(|digit| digit.is_ascii_digit()))
    };
    (parts.clone().count() <= widths.len()).then(|| parts.zip(widths).map(number).collect())?
}

fn is_date(text: &str) -> bool {
    let Some(&[year, month, day]) = numbers(text, '-', &[4, 2, 2]).as_deref() else { return false };
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    let days = match month {
        2 => 28 + u32::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    (1..=12).contains(&month) && (1..=days).contains(&day)
}

fn is_time(text: &str) -> bool {
    matches!(numbers(text, ':', &[2, 2, 2]).as_deref(), Some([..24, ..60] | [..24, ..60, ..60]))
}
