//! Which of the browser's downloads is a step's own. The browser does not tell which tab made one, so a file goes to a
//! step only if no other step's load can have brought it.

use std::collections::BTreeSet;

use crate::{Origin, limits};

const MOST_LOADS: usize = 200;
/// The browser's clock and the worker's are rounded apart.
const CLOCK_SLACK_MS: f64 = 1.0;

/// What a step has asked for that may come as a file.
#[derive(Clone, Debug)]
pub struct Load {
    pub step: u32,
    pub aim: Aim,
    /// The address of the page that began it, where that is known.
    pub page: Option<String>,
    pub began: f64,
    /// No file of it begins later. It is infinite while an answer may still come.
    pub until: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Aim {
    /// One that ends in `?` stands for any query.
    Address(String),
    /// The browser has not told the address.
    Site(Origin),
    /// The step's action in a page of this site has not ended yet.
    Untold(Origin),
}

impl Aim {
    /// An empty `url` is an unknown one.
    pub fn of(url: &str, site: Option<&Origin>) -> Self {
        match site.filter(|_| url.is_empty()) {
            Some(site) => Self::Site(site.clone()),
            None => Self::Address(without_fragment(url).into()),
        }
    }
}

/// A download as the browser lists it.
#[derive(Clone, Debug)]
pub struct File {
    pub id: u32,
    pub url: String,
    pub referrer: Option<String>,
    pub began: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    Nothing,
    /// Files have come from that address, but from other pages.
    OnlyOthers,
    /// It is this one, unless an action that is still going on has asked for it too.
    Likely(u32),
    Own(u32),
    Ambiguous,
}

/// The loads whose file, if they have one, no step has taken. They outlive their steps and their tabs.
#[derive(Default)]
pub struct Loads {
    open: Vec<Load>,
    taken: BTreeSet<u32>,
}

impl Loads {
    pub fn add(&mut self, load: Load) {
        if self.open.iter().all(|other| other.until + limits::LONG_CALL_MS < load.began) {
            self.open.clear();
        }
        self.open.drain(..self.open.len().saturating_sub(MOST_LOADS));
        self.open.push(load);
    }

    pub fn of_step(&mut self, step: u32) -> impl Iterator<Item = &mut Load> {
        self.open.iter_mut().filter(move |load| load.step == step)
    }

    /// For loads that have brought a page, or whose file has been taken.
    pub fn forget(&mut self, step: u32, is_it: impl Fn(&Aim) -> bool) {
        self.open.retain(|load| load.step != step || !is_it(&load.aim));
    }

    /// An answer that the step has stopped waiting for may still come, for about as long as a call lasts.
    pub fn end_step(&mut self, step: u32, now: f64) {
        self.forget(step, |aim| matches!(aim, Aim::Untold(_)));
        self.of_step(step).for_each(|load| load.until = load.until.min(now + limits::LONG_CALL_MS));
    }

    pub fn take(&mut self, step: u32, aim: &Aim, file: u32) {
        self.forget(step, |other| other == aim);
        self.taken.insert(file);
    }

    /// `find` needs the files that began at this time or later.
    pub fn earliest(&self) -> f64 {
        self.open.iter().map(|load| load.began).fold(f64::INFINITY, f64::min) - CLOCK_SLACK_MS
    }

    /// `files` are in the order of their beginning, and `tabs` are the addresses of the open tabs.
    pub fn find(&self, step: u32, aim: &Aim, files: &[File], tabs: &[String]) -> Finding {
        let Some(own) = self.open.iter().find(|load| load.step == step && load.aim == *aim) else {
            return Finding::Ambiguous;
        };
        let pages = self.open.iter().flat_map(|load| &load.page).chain(tabs);
        let pages: Vec<_> = pages.map(|page| without_fragment(page)).collect();
        let fits = |load: &Load, file: &File| load.asks_for(file) && !load.rules_out(file, &pages);
        let files = files.iter().filter(|file| !self.taken.contains(&file.id));
        let file = match files.clone().filter(|file| fits(own, file)).collect::<Vec<_>>()[..] {
            [] if files.clone().any(|file| own.asks_for(file)) => return Finding::OnlyOthers,
            [] => return Finding::Nothing,
            [file] => file,
            _ => return Finding::Ambiguous,
        };
        let (untold, mut rivals): (Vec<_>, Vec<_>) = self
            .open
            .iter()
            .filter(|load| load.step != step)
            .partition(|load| matches!(load.aim, Aim::Untold(_)));
        // Each file that was left before answers one load. Those that stay open longest are kept, which errs towards doubt.
        rivals.sort_by(|one, other| one.until.total_cmp(&other.until));
        for left in files.filter(|left| left.began < own.began - CLOCK_SLACK_MS) {
            if let Some(answered) = rivals.iter().position(|load| fits(load, left)) {
                rivals.remove(answered);
            }
        }
        match () {
            () if rivals.iter().any(|load| fits(load, file)) => Finding::Ambiguous,
            () if untold.iter().any(|load| fits(load, file)) => Finding::Likely(file.id),
            () => Finding::Own(file.id),
        }
    }
}

impl Load {
    fn asks_for(&self, file: &File) -> bool {
        (self.began - CLOCK_SLACK_MS..=self.until).contains(&file.began)
            && match &self.aim {
                Aim::Address(url) => {
                    url == without_fragment(&file.url) || (url.ends_with('?') && file.url.starts_with(url))
                }
                Aim::Site(site) => Origin::of(&file.url).as_ref() == Some(site),
                Aim::Untold(site) => {
                    file.referrer.iter().chain([&file.url]).any(|url| Origin::of(url).as_ref() == Some(site))
                }
            }
    }

    /// Whether the file's referrer is another of `pages`. A site may cut every referrer down to its front page.
    fn rules_out(&self, file: &File, pages: &[&str]) -> bool {
        self.page.as_ref().zip(file.referrer.as_deref()).is_some_and(|(own, referrer)| {
            referrer != without_fragment(own)
                && pages.contains(&referrer)
                && Origin::of(referrer).is_none_or(|site| format!("{site}/") != referrer)
        })
    }
}

fn without_fragment(url: &str) -> &str {
    url.split_once('#').map_or(url, |(address, _)| address)
}
