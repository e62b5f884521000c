//! The tabs of a run.

use crate::job::Job;
use crate::tabs::current;
use crate::writes::hold;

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

    /// Ends a row, which leaves no tab behind but its first. That one may send what it likes again.
    pub async fn tidy(&mut self, job: &Job) {
        current::settled(job).into_iter().for_each(|tab| hold::set_limit(job, tab, None));
        if let [first, _, ..] = self.of_row[..] {
            current::set(job, first, None).await;
            for tab in self.of_row.drain(1..) {
                // The page may have closed it.
                wasm_bindgen_futures::spawn_local(async move { drop(webext::tabs::remove(tab).await) });
            }
        }
    }
}
