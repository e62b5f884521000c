//! Builds the copy's style sheet. Equal declarations share a class, so an image is embedded once.

use js_sys::{Array, JsString, Map};
use wasm_bindgen::JsValue;

use super::computed::Computed;
use super::properties;
use super::properties::{Gated, Group};

#[derive(Clone)]
pub struct Values {
    pub each: Array,
    joined: JsString,
}

impl Values {
    pub fn read(group: &Group, style: &Computed) -> Self {
        let each = group.read(style);
        Self { joined: each.join(";"), each }
    }

    pub fn inherited(style: &Computed) -> Self {
        let each = properties::with(|groups| groups.inherited.read(style));
        // Computed values hide `currentcolor`, and a fixed fill would override a marker's own colour.
        let colour = each.get(2);
        (0..2)
            .filter(|&index| each.get(index) == colour)
            .for_each(|index| each.set(index, "currentcolor".into()));
        Self { joined: each.join(";"), each }
    }
}

/// Each method gives class names, ready to be joined, or nothing if no declaration is needed.
#[derive(Default)]
pub struct Sheet {
    rules: Array,
    /// Maps a pseudo-element and the values that were compared to a class's number.
    classes: Map,
}

impl Sheet {
    /// Gives the classes for the box's own look. `parent` is None where nothing can be inherited.
    pub fn look(&self, style: &Computed, inherited: &Values, parent: Option<&Values>) -> String {
        properties::with(|groups| {
            let mut classes = self.inherited(inherited, parent, "") + &self.group(&groups.own_box, style, "");
            for gated in groups.decorations.iter().chain([&groups.background, &groups.transform]) {
                classes += &self.gated(gated, style);
            }
            classes
        })
    }

    pub fn inherited(&self, own: &Values, parent: Option<&Values>, pseudo: &str) -> String {
        properties::with(|groups| match parent {
            Some(parent) => self.class(&groups.inherited, own, (&parent.each, &parent.joined), pseudo),
            None => self.against_defaults(&groups.inherited, own, pseudo),
        })
    }

    pub fn gated(&self, gated: &Gated, style: &Computed) -> String {
        if gated.is_set(style) { self.group(&gated.group, style, "") } else { String::new() }
    }

    pub fn group(&self, group: &Group, style: &Computed, pseudo: &str) -> String {
        self.against_defaults(group, &Values::read(group, style), pseudo)
    }

    pub fn text(&self) -> JsString {
        self.rules.join("")
    }

    fn against_defaults(&self, group: &Group, values: &Values, pseudo: &str) -> String {
        self.class(group, values, (&group.defaults, &group.joined_defaults), pseudo)
    }

    fn class(&self, group: &Group, values: &Values, baseline: (&Array, &JsString), pseudo: &str) -> String {
        if values.joined == *baseline.1 {
            return String::new();
        }
        let key = Array::of4(&pseudo.into(), &group.names.get(0), &values.joined, baseline.1).join("|");
        let number = self.classes.get(&key).as_f64().map_or_else(
            || {
                let number = self.classes.size();
                self.classes.set(&key, &number.into());
                self.write_rule(&format!(".c{number}{pseudo}{{"), group, &values.each, baseline.0);
                number
            },
            |number| number as u32,
        );
        format!(" c{number}")
    }

    fn write_rule(&self, opening: &str, group: &Group, values: &Array, baseline: &Array) {
        let (colon, semicolon) = (JsValue::from(":"), JsValue::from(";"));
        self.rules.push(&opening.into());
        for index in 0..values.length() {
            let value = values.get(index);
            // A property that this browser lacks reads as empty.
            if value != baseline.get(index) && value.is_truthy() {
                self.rules.push(&Array::of4(&group.names.get(index), &colon, &value, &semicolon).join(""));
            }
        }
        self.rules.push(&"}".into());
    }
}
