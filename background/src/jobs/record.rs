//! Hands the report of an agent's call to its recording.

use wu_core::recorder::by_agent;
use wu_core::step::Report;

use crate::job::Job;
use crate::tabs::current;
use crate::writes::list;

pub async fn note(job: &Job, report: Report) -> Report {
    if report.recorded.is_some() {
        let (page, worker) = (current::address(job).await, job.worker);
        if let Some(recording) =
            worker.recipes.recordings.borrow_mut().get_mut(job.session().unwrap_or_default())
        {
            recording.note_writes(list::of_actions(worker, report.tab.as_slice(), recording.began));
            by_agent::add(recording, &report, page, &worker.policy.get());
        }
    }
    report
}
