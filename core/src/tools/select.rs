use std::fmt;

use schemars::JsonSchema;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts,
};
use crate::Permission;
use crate::tools::element::ElementQuery;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Select {
    pub selector: Option<String>,
    pub value: OneOrMany,
    pub within: Option<String>,
    pub role: Option<String>,
    pub label: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Selected {
    pub selected: OneOrMany,
    pub text: OneOrMany,
}

impl Select {
    pub fn of(selector: String, value: OneOrMany) -> Self {
        Self { selector: Some(selector), value, within: None, role: None, label: None }
    }
    pub fn query(&self) -> ElementQuery {
        ElementQuery::new(&self.selector, &self.within, &self.role).with_label(&self.label)
    }
}

impl Definition for Select {
    type Output = Selected;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_select",
        description: "Pick from any list. value is an option's value or \"text:Its label\".",
        effect: Effect::Acts,
        needs: &[Permission::EmitEvents],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::Everything,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Step,
    };

    fn check(&self) -> Result<(), &'static str> {
        self.query().require_selector()
    }

    fn destination(&self) -> Destination<'_> {
        Destination::element(self.query())
    }
}

impl OneOrMany {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(only) => std::slice::from_ref(only),
            Self::Many(all) => all,
        }
    }
}

/// This is written by hand, since serde's reading of an untagged enum would add much to the content script.
impl<'de> Deserialize<'de> for OneOrMany {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneOrManyVisitor)
    }
}

struct OneOrManyVisitor;

impl<'de> Visitor<'de> for OneOrManyVisitor {
    type Value = OneOrMany;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string or a list of strings")
    }

    fn visit_str<E>(self, only: &str) -> Result<OneOrMany, E> {
        Ok(OneOrMany::One(only.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<OneOrMany, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(OneOrMany::Many)
    }
}
