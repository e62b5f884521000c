//! Spells one line of the outline: `role "name" @ref [states] = "value"`, or a quoted text.

use crate::text::push_quoted;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub depth: usize,
    /// The role is empty for a text, which is then in `name`.
    pub role: &'static str,
    pub name: String,
    pub reference: Option<String>,
    pub states: Vec<&'static str>,
    /// What a control with no name may be for.
    pub hint: Option<String>,
    pub value: String,
    /// The ref of a landmark, by which the map of a cut read lists it.
    pub landmark: Option<String>,
    /// Numbers the element that the line comes from, so that `changes` can tell a line that changed
    /// from one that took its place. 0 where nothing is compared.
    pub origin: u32,
}

/// Deeper lines are not indented further, so that a page's depth cannot multiply its cost.
pub const DEEPEST: usize = 24;

impl Line {
    pub fn text(text: impl Into<String>) -> Self {
        Self { name: text.into(), ..Self::default() }
    }

    pub fn is_text(&self) -> bool {
        self.role.is_empty()
    }

    #[inline(never)]
    pub fn write_indented(&self, out: &mut String) {
        out.extend(std::iter::repeat_n(' ', self.depth.min(DEEPEST)));
        self.write(out);
    }

    pub fn spelled(&self) -> String {
        let mut out = String::new();
        self.write(&mut out);
        out
    }

    fn write(&self, out: &mut String) {
        out.push_str(self.role);
        if self.is_text() {
            return push_quoted(out, &self.name);
        }
        if !self.name.is_empty() {
            out.push(' ');
            push_quoted(out, &self.name);
        }
        if let Some(reference) = &self.reference {
            out.push(' ');
            out.push_str(reference);
        }
        if !self.states.is_empty() {
            out.extend([" [", &self.states.join(", "), "]"]);
        }
        if let Some(hint) = self.hint.as_ref().filter(|_| self.name.is_empty()) {
            out.extend([" [hint ", hint, "]"]);
        }
        if !self.value.is_empty() {
            out.push_str(" = ");
            push_quoted(out, &self.value);
        }
    }
}

/// Puts the reason why a frame was not read in place of the ref on its line.
pub fn mark_unread(frame_line: &mut String, reference: &str, why: &str) {
    frame_line.truncate(frame_line.rfind(reference).unwrap_or(frame_line.len()));
    frame_line.extend(["[", why, "]"]);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn has_each_part_only_where_it_applies() {
        let field = Line { role: "textbox", reference: Some("@e4".into()), ..Line::text("Coupon") };
        assert_eq!(field.spelled(), r#"textbox "Coupon" @e4"#);
        let field = Line { states: vec!["required", "invalid"], value: "X".into(), ..field };
        assert_eq!(field.spelled(), r#"textbox "Coupon" @e4 [required, invalid] = "X""#);
        assert_eq!(Line { role: "main", ..Line::default() }.spelled(), "main");
    }

    proptest! {
        #![proptest_config(crate::seeded::seeded())]

        #[test]
        fn a_text_is_json_on_one_line(text in "(\\PC|[\"\\\\\\x00-\\x1f\u{85}\u{a0}\u{2028}\u{2029}…]){0,30}") {
            let line = Line::text(&text).spelled();
            prop_assert!(!line.contains(['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}']), "{}", line);
            prop_assert_eq!(serde_json::from_str::<String>(&line).unwrap(), text);
        }
    }
}
