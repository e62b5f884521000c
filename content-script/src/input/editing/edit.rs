//! Describes one edit of a field, in the names that events and the browser's editor use.

use wasm_bindgen::prelude::*;

use crate::dom::event::Synthetic;

#[wasm_bindgen]
extern "C" {
    /// `execCommand` obeys `maxlength`, can be undone, and sends a trusted `input`, but no `beforeinput`.
    #[wasm_bindgen(catch, js_namespace = document, js_name = execCommand)]
    pub fn exec_command(command: &str, shows_interface: bool, value: &str) -> Result<bool, JsValue>;
}

#[derive(Clone, Copy)]
pub enum Edit<'a> {
    Text(&'a str),
    Paste(&'a str),
    Paragraph,
    LineBreak,
    Delete { forwards: bool, word: bool },
    Command { input_type: &'static str, command: &'static str },
}

impl Edit<'_> {
    fn input_type(self) -> &'static str {
        match self {
            Self::Text(_) => "insertText",
            Self::Paste(_) => "insertFromPaste",
            Self::Paragraph => "insertParagraph",
            Self::LineBreak => "insertLineBreak",
            Self::Delete { forwards: false, word: false } => "deleteContentBackward",
            Self::Delete { forwards: true, word: false } => "deleteContentForward",
            Self::Delete { forwards: false, word: true } => "deleteWordBackward",
            Self::Delete { forwards: true, word: true } => "deleteWordForward",
            Self::Command { input_type, .. } => input_type,
        }
    }

    pub fn command(self) -> &'static str {
        match self {
            Self::Delete { forwards: true, .. } => "forwardDelete",
            Self::Delete { forwards: false, .. } => "delete",
            Self::Command { command, .. } => command,
            Self::Paste(_) => "insertText",
            Self::Text(_) | Self::Paragraph | Self::LineBreak => self.input_type(),
        }
    }

    pub fn event(self, name: &str) -> Synthetic<'_> {
        let data = if let Self::Text(text) | Self::Paste(text) = self { text.into() } else { JsValue::NULL };
        Synthetic::input("InputEvent", name).with("inputType", self.input_type()).with("data", data)
    }
}
