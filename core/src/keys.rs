//! Parses key chords such as `Control+a`, and knows what a US keyboard reports for each key.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Failure;
use crate::text::{cut, quote};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum Modifier {
    Alt,
    Control,
    Meta,
    Shift,
}

/// Each key with a name: its `key`, its `keyCode`, and other spellings.
const NAMED: [(&str, u32, &[&str]); 21] = [
    ("Backspace", 8, &[]),
    ("Tab", 9, &["\t"]),
    ("Enter", 13, &["Return", "NumpadEnter", "\n", "\r"]),
    ("Shift", 16, &["ShiftLeft"]),
    ("Control", 17, &["Ctrl", "ControlLeft", "ControlOrMeta", "Mod"]),
    ("Alt", 18, &["Option", "AltLeft"]),
    ("CapsLock", 20, &[]),
    ("Escape", 27, &["Esc"]),
    ("PageUp", 33, &["PgUp"]),
    ("PageDown", 34, &["PgDn"]),
    ("End", 35, &[]),
    ("Home", 36, &[]),
    ("ArrowLeft", 37, &["Left"]),
    ("ArrowUp", 38, &["Up"]),
    ("ArrowRight", 39, &["Right"]),
    ("ArrowDown", 40, &["Down"]),
    ("Insert", 45, &["Ins"]),
    ("Delete", 46, &["Del"]),
    ("Meta", 91, &["Cmd", "Command", "Win", "Super", "MetaLeft"]),
    ("ContextMenu", 93, &[]),
    ("Pause", 19, &[]),
];

/// Each key that types a sign: what it types, the same with Shift, its `code` and its `keyCode`.
const SIGNS: [(char, char, &str, u32); 12] = [
    (' ', ' ', "Space", 32),
    (';', ':', "Semicolon", 186),
    ('=', '+', "Equal", 187),
    (',', '<', "Comma", 188),
    ('-', '_', "Minus", 189),
    ('.', '>', "Period", 190),
    ('/', '?', "Slash", 191),
    ('`', '~', "Backquote", 192),
    ('[', '{', "BracketLeft", 219),
    ('\\', '|', "Backslash", 220),
    (']', '}', "BracketRight", 221),
    ('\'', '"', "Quote", 222),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Modifiers {
    pub alt: bool,
    pub control: bool,
    pub meta: bool,
    pub shift: bool,
}

impl Modifiers {
    pub fn of(held: &[Modifier]) -> Self {
        Self {
            alt: held.contains(&Modifier::Alt),
            control: held.contains(&Modifier::Control),
            meta: held.contains(&Modifier::Meta),
            shift: held.contains(&Modifier::Shift),
        }
    }

    /// Whether the key of shortcuts is down, which is Meta on macOS and Control elsewhere.
    pub fn command(self) -> bool {
        self.control || self.meta
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub name: String,
    pub code: String,
    pub key_code: u32,
}

impl Key {
    /// The key that types this character. One that is not on a US keyboard has no codes.
    pub fn typing(character: char) -> Self {
        let upper = character.to_ascii_uppercase();
        let digit = SHIFTED_DIGITS.find(character).map_or(character, |place| char::from(b'0' + place as u8));
        let (code, key_code) = match SIGNS.iter().find(|sign| sign.0 == character || sign.1 == character) {
            Some(&(.., code, key_code)) => (code.into(), key_code),
            None if upper.is_ascii_uppercase() => (format!("Key{upper}"), upper as u32),
            None if digit.is_ascii_digit() => (format!("Digit{digit}"), digit as u32),
            None => (String::new(), 0),
        };
        Self { name: character.into(), code, key_code }
    }

    pub fn of_modifier(modifier: Modifier) -> Self {
        match modifier {
            Modifier::Shift => Self::named("Shift", 16),
            Modifier::Control => Self::named("Control", 17),
            Modifier::Alt => Self::named("Alt", 18),
            Modifier::Meta => Self::named("Meta", 91),
        }
    }

    pub fn character(&self) -> Option<char> {
        only_character(&self.name)
    }

    pub fn modifier(&self) -> Option<Modifier> {
        match self.name.as_str() {
            "Shift" => Some(Modifier::Shift),
            "Control" => Some(Modifier::Control),
            "Alt" => Some(Modifier::Alt),
            "Meta" => Some(Modifier::Meta),
            _ => None,
        }
    }

    /// Whether a US keyboard needs Shift for this character.
    pub fn is_shifted(&self) -> bool {
        self.character().is_some_and(|typed| {
            let is_upper_sign = SIGNS.iter().any(|sign| sign.1 == typed && sign.0 != typed);
            typed.is_ascii_uppercase() || SHIFTED_DIGITS.contains(typed) || is_upper_sign
        })
    }

    fn named(name: &str, key_code: u32) -> Self {
        let key = Self { name: name.into(), code: name.into(), key_code };
        if key.modifier().is_some() { Self { code: format!("{name}Left"), ..key } } else { key }
    }

    fn parse(spelling: &str) -> Option<Self> {
        if let Some(character) = only_character(spelling).filter(|character| !character.is_control()) {
            return Some(Self::typing(character));
        }
        let word = spelling.replace([' ', '_', '-'], "").to_ascii_lowercase();
        let spells = |name: &&str| name.eq_ignore_ascii_case(&word);
        if let Some((name, key_code, _)) = NAMED.iter().find(|key| spells(&key.0) || key.2.iter().any(spells))
        {
            return Some(Self::named(name, *key_code));
        }
        if let Some(number @ 1..=24) = word.strip_prefix('f').and_then(|number| number.parse::<u32>().ok()) {
            return Some(Self::named(&format!("F{number}"), 111 + number));
        }
        let by_code = word.strip_prefix("key").or(word.strip_prefix("digit")).and_then(only_character);
        let sign = SIGNS.iter().find(|sign| spells(&sign.2)).map(|sign| sign.0);
        let nicknamed = [("plus", '+'), ("spacebar", ' ')].into_iter().find(|(name, _)| spells(name));
        by_code
            .filter(char::is_ascii_alphanumeric)
            .or(sign)
            .or(nicknamed.map(|(_, sign)| sign))
            .map(Self::typing)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chord {
    pub held: Vec<Modifier>,
    pub key: Key,
}

impl Chord {
    /// Names ignore letter case, and so does a letter in a shortcut: `CTRL+A` is `Control+a`.
    pub fn parse(chord: &str) -> Result<Self, Failure> {
        let unknown = || {
            Failure::invalid_params(format_args!(
                "'key' must be one key or chord, such as Enter, ArrowDown, a or Control+a, got {}. \
                 Use browser_type for text",
                quote(&cut(chord, 60))
            ))
        };
        let mut held = Vec::new();
        let mut rest = chord;
        while let Some((modifier, after)) = leading_modifier(rest) {
            if !held.contains(&modifier) {
                held.push(modifier);
            }
            rest = after;
        }
        let key = Key::parse(trimmed(rest)).ok_or_else(unknown)?;
        let key = match key.character() {
            Some(character) if held.contains(&Modifier::Shift) => Key::typing(shifted(character)),
            Some(character) if !held.is_empty() => Key::typing(character.to_ascii_lowercase()),
            _ => key,
        };
        Ok(Self { held, key })
    }
}

fn leading_modifier(chord: &str) -> Option<(Modifier, &str)> {
    let (name, after) = chord.split_once(['+', '-']).filter(|(_, after)| !after.is_empty())?;
    Some((Key::parse(name.trim())?.modifier()?, after))
}

/// Trims the spelling, unless it is only white space, which is a key itself.
fn trimmed(spelling: &str) -> &str {
    Some(spelling.trim()).filter(|trimmed| !trimmed.is_empty()).unwrap_or(spelling)
}

fn shifted(character: char) -> char {
    let above_digit = character.to_digit(10).and_then(|digit| SHIFTED_DIGITS.chars().nth(digit as usize));
    let above_sign = SIGNS.iter().find(|sign| sign.0 == character).map(|sign| sign.1);
    above_digit.or(above_sign).unwrap_or(character.to_ascii_uppercase())
}

fn only_character(text: &str) -> Option<char> {
    let mut characters = text.chars();
    characters.next().filter(|_| characters.next().is_none())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use Modifier::{Alt, Control, Meta, Shift};

    #[test]
    fn reads_chords_as_people_spell_them() {
        let cases: [(&str, &[Modifier], &str, &str, u32); 16] = [
            ("Enter", &[], "Enter", "Enter", 13),
            (" return ", &[], "Enter", "Enter", 13),
            ("\n", &[], "Enter", "Enter", 13),
            ("page_down", &[], "PageDown", "PageDown", 34),
            ("A", &[], "A", "KeyA", 65),
            (" ", &[], " ", "Space", 32),
            ("Space", &[], " ", "Space", 32),
            ("+", &[], "+", "Equal", 187),
            ("é", &[], "é", "", 0),
            ("f12", &[], "F12", "F12", 123),
            ("Shift", &[], "Shift", "ShiftLeft", 16),
            ("CTRL + A", &[Control], "a", "KeyA", 65),
            ("ctrl-k", &[Control], "k", "KeyK", 75),
            ("Control++", &[Control], "+", "Equal", 187),
            ("Shift+Digit1", &[Shift], "!", "Digit1", 49),
            ("cmd+shift+KeyZ", &[Meta, Shift], "Z", "KeyZ", 90),
        ];
        for (spelling, held, name, code, key_code) in cases {
            let key = Key { name: name.into(), code: code.into(), key_code };
            assert_eq!(Chord::parse(spelling), Ok(Chord { held: held.into(), key }), "{spelling:?}");
        }
    }

    #[test]
    fn refuses_what_is_no_key() {
        for spelling in ["", "hello", "Control+", "a+b", "Hyper+a", "F0", "F25", "Enter Enter", "\u{0}"] {
            let failure = Chord::parse(spelling).unwrap_err();
            assert!(failure.reason.starts_with("Invalid params: 'key' must be"), "{spelling:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_chord_reads_the_same_once_it_is_spelled_out(text in "((ctrl|Shift|ALT|cmd) ?[+-]){0,3}(\\PC{0,2}|esc|F[0-9]{1,2})") {
            if let Ok(chord) = Chord::parse(&text) {
                let held: String = chord.held.iter().map(|&held| Key::of_modifier(held).name + "+").collect();
                prop_assert_eq!(Chord::parse(&(held + &chord.key.name)), Ok(chord));
            }
        }

        #[test]
        fn any_text_gives_a_key_or_a_short_refusal(text in any::<String>()) {
            match Chord::parse(&text) {
                Ok(chord) => prop_assert!(!chord.key.name.is_empty()),
                Err(failure) => prop_assert!(failure.reason.chars().count() < 600),
            }
        }

        #[test]
        fn modifiers_keep_their_order_and_the_physical_key(
            held in Just(vec![Alt, Control, Meta, Shift]).prop_shuffle(),
            count in 0..=4usize,
            character in proptest::char::range(' ', '~'),
        ) {
            let held = &held[..count];
            let names: String = held.iter().map(|&held| Key::of_modifier(held).name + "+").collect();
            let chord = Chord::parse(&format!("{names}{character}")).unwrap();
            prop_assert_eq!(chord.held, held);
            prop_assert_eq!(chord.key.code, Key::typing(character).code);
            prop_assert_ne!(chord.key.key_code, 0);
        }
    }
}
