//! The loads of steps that may come as downloads.

use std::cell::{Cell, RefCell};

use wu_core::Origin;
use wu_core::downloads::{Aim, Load, Loads};

use crate::waiting::now;

/// A download that is not listed this long after its load has ended has been held back.
pub const LISTING_MS: f64 = 700.0;

#[derive(Default)]
pub struct AllLoads {
    pub list: RefCell<Loads>,
    last_step: Cell<u32>,
}

/// One step's part of the list. What it has not forgotten or taken by its end stays there.
pub struct StepLoads {
    pub all: &'static AllLoads,
    pub step: u32,
    pub began: f64,
    site: Option<Origin>,
}

impl AllLoads {
    /// `site` is that of the page in which the step is about to act.
    pub fn begin(&'static self, site: Option<&Origin>) -> StepLoads {
        let step = self.last_step.replace(self.last_step.get().wrapping_add(1));
        let loads = StepLoads { all: self, step, began: now(), site: site.cloned() };
        loads.site.iter().for_each(|site| loads.add_aim(Aim::Untold(site.clone())));
        loads
    }
}

impl StepLoads {
    pub fn aim(&self, url: &str) -> Aim {
        Aim::of(url, self.site.as_ref())
    }

    /// Says what the step has asked for, whether or not it will see the answer.
    pub fn tell(&self, urls: &[&str]) {
        urls.iter().for_each(|url| self.add_aim(self.aim(url)));
        self.all.list.borrow_mut().forget(self.step, |aim| matches!(aim, Aim::Untold(_)));
    }

    pub fn note_page(&self, url: &str, page: Option<&str>) {
        self.change(url, |load| load.page = page.map(str::to_owned));
    }

    /// A load that has ended with no page may have brought a file, which is listed by now or very soon.
    pub fn end(&self, url: &str, has_page: bool) {
        if has_page {
            self.all.list.borrow_mut().forget(self.step, |aim| *aim == self.aim(url));
        } else {
            self.change(url, |load| load.until = now() + LISTING_MS);
        }
    }

    fn change(&self, url: &str, change: impl FnMut(&mut Load)) {
        let aim = self.aim(url);
        self.all.list.borrow_mut().of_step(self.step).filter(|load| load.aim == aim).for_each(change);
    }

    fn add_aim(&self, aim: Aim) {
        let load = Load { step: self.step, aim, page: None, began: self.began, until: f64::INFINITY };
        self.all.list.borrow_mut().add(load);
    }
}

impl Drop for StepLoads {
    fn drop(&mut self) {
        self.all.list.borrow_mut().end_step(self.step, now());
    }
}
