//! The tabs of a run.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use wu_core::sending::WriteLimit;
use wu_core::step::Terms;
use wu_core::wire::ask::Ask;

use crate::context::Context;
use crate::job::Job;
use crate::state::documents::Document;
use crate::tabs::current;
use crate::waiting;
use crate::writes::hold;

const SEALING_MS: f64 = 1_000.0;

pub struct RowTabs {
    /// The tabs of the running row, in the order in which it came to them. A step names one by its place here.
    pub of_row: Vec<i32>,
    /// The tabs that the run's steps have worked in.
    pub used: Vec<i32>,
}

impl RowTabs {
    pub fn of(job: &Job) -> Self {
        Self { of_row: current::settled(job).into_iter().collect(), used: Vec::new() }
    }

    /// The row's tabs, with any that a step has worked in.
    pub fn all(&self) -> Vec<i32> {
        self.used.iter().chain(&self.of_row).copied().collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Lets the row's pages send nothing more. Gives false if one of them could not be told.
    pub async fn seal(&self, job: &Job) -> bool {
        // The run's own call may have been stopped, or be out of time.
        let sealing =
            Context::new(&Job::new(job.worker, job.caller.clone(), Default::default()), Terms::default());
        self.of_row.iter().for_each(|tab| hold::set_limit(job, *tab, Some(WriteLimit::Sealed)));
        let pages = job.worker.documents.all();
        let seal =
            async |page: &Document| sealing.ask::<()>(page, Ask::Seal).await.is_ok() || !page.is_open();
        let sealed = join_all(pages.iter().filter(|page| self.of_row.contains(&page.tab)).map(seal));
        waiting::at_most(SEALING_MS, sealed).await.is_some_and(|pages| !pages.contains(&false))
    }

    /// Ends a row, which leaves no tab behind but its first.
    pub async fn tidy(&mut self, job: &Job) {
        if let [first, _, ..] = self.of_row[..] {
            current::set(job, first, None).await;
            for tab in self.of_row.drain(1..) {
                // The page may have closed it.
                wasm_bindgen_futures::spawn_local(async move { drop(webext::tabs::remove(tab).await) });
            }
        }
    }
}
