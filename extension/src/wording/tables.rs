//! What is wrong with a table, or with one of its rows, for a person.

use wu_core::recipe::fault::{Fault, Why};
use wu_core::recipe::table::{TableError, listed};
use wu_core::recipe::takes::ValueKind;

use super::elements::quoted;
use crate::entry::legible;
use crate::i18n::{say, say_with};

pub fn of_error(error: &TableError) -> String {
    legible(&match error {
        TableError::TooLarge | TableError::TooManyRows => say("tableTooLarge"),
        TableError::NotText | TableError::NoSuchEncoding(_) => say("tableNotText"),
        TableError::Damaged(_) => say("tableDamaged"),
        TableError::Empty | TableError::NoRows => say("tableEmpty"),
        TableError::NoSuchSheet { .. } | TableError::SeveralSheets(_) => say("tableWhichSheet"),
        TableError::NoColumn { missing, .. } => say_with("tableNoColumn", &[&listed(missing)]),
        TableError::DoubledColumn(name) => say_with("tableDoubled", &[&quoted(name)]),
        TableError::GivenTwice(name) => say_with("tableGivenTwice", &[&quoted(name)]),
        TableError::OpenQuote(line) => say_with("tableOpenQuote", &[&line.to_string()]),
        TableError::ExtraCells(line) => say_with("tableExtraCells", &[&line.to_string()]),
    })
}

pub fn of_fault(Fault { why, param, value }: &Fault) -> String {
    let [param, value] = [param, value].map(|words| quoted(words));
    let about = |key: &str| say_with(key, &[&param, &value]);
    legible(&match why {
        Why::Total => say("faultTotal"),
        Why::CutShort => say("faultCutShort"),
        Why::AllEmpty => say("faultAllEmpty"),
        Why::Spoilt => about("faultSpoilt"),
        Why::Empty => about("faultEmpty"),
        Why::Unfit(ValueKind::Number) => about("faultNumber"),
        Why::Unfit(ValueKind::Date) => about("faultDate"),
        Why::Unfit(ValueKind::Time) => about("faultTime"),
        Why::Unfit(ValueKind::DateTime) => about("faultDateTime"),
        Why::Unfit(_) => about("faultBox"),
        Why::SeveralLines => say_with("faultSeveralLines", &[&param]),
        Why::TooLong(most) => say_with("faultTooLong", &[&param, &most.to_string()]),
        Why::HalfPlaceholder => about("faultBrace"),
        Why::NoFile => say_with("faultNoFile", &[&value]),
        Why::NoChoice => about("faultNoChoice"),
    })
}
