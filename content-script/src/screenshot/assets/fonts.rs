//! Embeds the web fonts that the copy uses. The browser says which faces it has loaded, and only the page's
//! `@font-face` rules say from where.

use js_sys::{Array, JsString, RegExp};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Url;
use webext::js;

use super::download::Downloads;
use crate::screenshot::omitted::Omitted;
use crate::screenshot::style::Computed;

const FONT_FACE_RULE: f64 = 5.0;
const STYLE_RULE: f64 = 1.0;

/// These tell a family's faces apart. Each has its name in a `FontFace`, its name in a rule, and its default.
const TRAITS: [(&str, &str, &str); 4] = [
    ("weight", "font-weight", "normal"),
    ("style", "font-style", "normal"),
    ("stretch", "font-stretch", "normal"),
    ("unicodeRange", "unicode-range", "U+0-10FFFF"),
];
const OTHER_DESCRIPTORS: [&str; 7] = [
    "font-family",
    "font-feature-settings",
    "font-variation-settings",
    "size-adjust",
    "ascent-override",
    "descent-override",
    "line-gap-override",
];

pub struct Face {
    family: String,
    rule: Computed,
    base: String,
}

/// The loaded faces of the families that `css` names.
pub fn used_in(css: &JsString, omitted: &mut Omitted) -> Vec<Face> {
    let css = css.to_lower_case();
    let mut loaded = Array::from(&js::get(&gloo_utils::document(), "fonts")).to_vec();
    loaded.retain(|face| {
        js::get(face, "status") == "loaded" && css.includes(&family_of(face).to_ascii_lowercase(), 0)
    });
    if loaded.is_empty() {
        return Vec::new();
    }
    let mut declared = declared_faces();
    let mut faces = Vec::new();
    for face in &loaded {
        // Of equal rules, the last one counts.
        match declared.iter().rposition(|rule| rule.describes(face)) {
            Some(index) => faces.push(declared.remove(index)),
            None => omitted.named(
                "font",
                &family_of(face),
                "it comes from a script or a cross-origin style sheet",
            ),
        }
    }
    faces
}

fn family_of(face: &JsValue) -> String {
    js::get(face, "family").as_string().unwrap_or_default().trim_matches('"').to_owned()
}

fn declared_faces() -> Vec<Face> {
    let document = gloo_utils::document();
    let page = document.base_uri().ok().flatten().unwrap_or_default();
    let list = |owner: &JsValue, name| {
        Some(js::get(owner, name)).filter(JsValue::is_object).map(|list| Array::from(&list))
    };
    let sheets =
        ["styleSheets", "adoptedStyleSheets"].into_iter().filter_map(|name| list(&document, name)).flatten();
    let mut pending: Vec<_> = sheets.map(|sheet| (sheet, page.clone())).collect();
    pending.reverse();

    let (mut faces, type_key) = (Vec::new(), JsValue::from("type"));
    while let Some((owner, base)) = pending.pop() {
        let base = js::get(&owner, "href").as_string().unwrap_or(base);
        // Reading the rules of a cross-origin sheet throws, which gives none here.
        for rule in list(&owner, "cssRules").into_iter().flatten() {
            match js_sys::Reflect::get(&rule, &type_key).ok().and_then(|kind| kind.as_f64()) {
                Some(STYLE_RULE) => {}
                Some(FONT_FACE_RULE) => {
                    let rule: Computed = js::get(&rule, "style").unchecked_into();
                    let family = rule.get("font-family").trim_matches('"').to_owned();
                    faces.push(Face { family, rule, base: base.clone() });
                }
                _ => {
                    let imported = Some(js::get(&rule, "styleSheet")).filter(JsValue::is_object);
                    pending.push((imported.unwrap_or(rule), base.clone()));
                }
            }
        }
    }
    faces
}

impl Face {
    fn describes(&self, face: &JsValue) -> bool {
        let same = |&(in_face, in_rule, default): &(&str, &str, &str)| {
            let declared = self.rule.get(in_rule);
            js::get(face, in_face) == *if declared.is_empty() { default } else { &declared }
        };
        self.family.eq_ignore_ascii_case(&family_of(face)) && TRAITS.iter().all(same)
    }

    /// Gives the rule with its file inside it, or the family's name as the error. A font from another origin
    /// can be read too, since the page could only load it because its server allows that.
    pub async fn embedded(&self, downloads: &Downloads) -> Result<JsString, &str> {
        let mut rule = JsString::from("@font-face{");
        for name in TRAITS.map(|(_, name, _)| name).into_iter().chain(OTHER_DESCRIPTORS) {
            rule = rule.concat(&format!("{name}:{};", self.rule.get(name)).into());
        }
        let sources = self.rule.js("src");
        let usable_file = RegExp::new(r#"url\("(?!data:)(?![^"]*\.(?:eot|svg)\b)([^"]+)"\)"#, "");
        let source = match sources.match_(&usable_file).and_then(|found| js::get(&found, "1").as_string()) {
            Some(address) => {
                let url = Url::new_with_base(&address, &self.base).map_err(|_| self.family.as_str())?;
                let file = downloads.data_url(&url.href()).await.map_err(|_| self.family.as_str())?;
                Array::of3(&"url(\"".into(), &file, &"\")".into()).join("")
            }
            None => sources,
        };
        Ok(Array::of4(&rule, &"src:".into(), &source, &"}".into()).join(""))
    }
}
