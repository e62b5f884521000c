use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::facts::{
    Bulk, Definition, Destination, Effect, InRecipe, PageHears, Sensitive, SiteSource, ToolFacts, number,
};
use crate::{Permissions, limits, mask, text};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Network {
    pub method: Option<String>,
    pub status: Option<StatusClass>,
    /// A part
    pub url: Option<String>,
    #[serde(default = "number::<30>")]
    pub limit: u32,
    #[serde(default)]
    pub bodies: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum StatusClass {
    #[serde(rename = "2")]
    Success,
    #[serde(rename = "3")]
    Redirect,
    #[serde(rename = "4")]
    ClientError,
    #[serde(rename = "5")]
    ServerError,
    #[serde(rename = "error")]
    AnyError,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Requests {
    pub requests: Vec<NetworkRequest>,
    pub total: usize,
    pub showing: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NetworkRequest {
    #[serde(rename = "type")]
    pub kind: String,
    pub method: String,
    pub url: String,
    /// The status is 0 when there was no answer.
    pub status: u16,
    pub status_text: String,
    pub duration: u32,
    pub size: u64,
    pub timestamp: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redirected_to: Option<String>,
    /// A request from an earlier page has that page's address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
}

impl Definition for Network {
    type Output = Requests;

    const FACTS: ToolFacts = ToolFacts {
        name: "browser_network",
        description: "Latest requests. bodies adds their answers.",
        effect: Effect::Looks,
        needs: &[],
        site: SiteSource::CurrentPage,
        is_open_to_pages: true,
        sensitive: Sensitive::PromptText,
        page_hears: PageHears::NoResult,
        bulk: Bulk::Changes,
        in_recipe: InRecipe::Never,
    };

    fn check(&self) -> Result<(), &'static str> {
        Ok(())
    }

    fn destination(&self) -> Destination<'_> {
        Destination::Page
    }
}

impl Network {
    /// Picks the last matches, oldest first. Showing a good answer's body needs `readStore`.
    pub fn pick(&self, mut requests: Vec<NetworkRequest>, permissions: Permissions) -> Requests {
        let total = requests.len();
        let part = self.url.as_ref().map(|part| part.trim().to_ascii_lowercase());
        requests.retain_mut(|request| {
            request.url = text::brief(&mask::urls(&request.url));
            let is_shown = self.bodies && (permissions.read_store || request.status >= 400);
            let bytes = if request.status >= 400 { limits::FAILED_BODY_BYTES } else { limits::BODY_BYTES };
            request.body = request
                .body
                .take()
                .filter(|_| is_shown)
                .map(|body| start_of(mask::named_values(&body), bytes));
            self.method.as_ref().is_none_or(|method| method.trim().eq_ignore_ascii_case(&request.method))
                && self.status.is_none_or(|class| request.is_in(class))
                && part.as_ref().is_none_or(|part| request.url.to_ascii_lowercase().contains(part))
        });
        requests.drain(..requests.len().saturating_sub(self.limit as usize));
        Requests { showing: requests.len(), requests, total }
    }
}

impl NetworkRequest {
    fn is_in(&self, class: StatusClass) -> bool {
        match class {
            StatusClass::Success => self.status / 100 == 2,
            StatusClass::Redirect => self.status / 100 == 3,
            StatusClass::ClientError => self.status / 100 == 4,
            StatusClass::ServerError => self.status / 100 == 5,
            StatusClass::AnyError => self.error.is_some() || self.status >= 400,
        }
    }
}

fn start_of(mut body: String, bytes: usize) -> String {
    body.truncate((0..=bytes).rev().find(|&end| body.is_char_boundary(end)).unwrap_or_default());
    body
}
