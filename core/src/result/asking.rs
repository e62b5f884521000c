//! Knows the message with which a form that was saved and emptied at once asks for its next value.

const ASKING: [&str; 7] =
    ["required", "blank", "empty", "obligatorio", "obligatoria", "requerido", "requerida"];
const FILLING: &str =
    "a an the this field value is be can t cannot may must not should el la un una este campo es";

/// Any other word may give a reason for a refusal. A page may put the message inside its field's label.
pub fn only_asks(message: &str, label: &str) -> bool {
    let words = |text: &str| -> Vec<_> {
        let parts = text.split(|letter: char| !letter.is_alphanumeric());
        parts.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    let (said, usual) = (words(message), [words(&label.replace(message, "")), words(FILLING)].concat());
    let asks = |word: &String| ASKING.contains(&word.as_str());
    said.iter().any(asks) && said.iter().all(|word| asks(word) || usual.contains(word))
}

#[cfg(test)]
mod tests {
    use super::only_asks;

    #[test]
    fn a_message_that_says_anything_more_may_be_a_refusal() {
        for plain in ["Required", "First name can't be blank", "Este campo es obligatorio."] {
            assert!(only_asks(plain, "First name *"), "{plain}");
        }
        for more in ["A unique name is required.", "Not a name", "Taken. This field is required."] {
            assert!(!only_asks(more, "Name") && !only_asks(more, &format!("Name {more}")), "{more}");
        }
    }
}
