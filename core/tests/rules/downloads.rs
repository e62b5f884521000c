use proptest::prelude::*;
use wu_core::Origin;
use wu_core::downloads::{Aim, File, Finding, Load, Loads};

const EXPORT: &str = "https://a.test/export";

fn aim() -> Aim {
    Aim::of(EXPORT, None)
}

fn page(number: u32) -> String {
    format!("https://a.test/page/{number}")
}

fn load(step: u32, began: f64) -> Load {
    Load { step, aim: aim(), page: Some(page(0)), began, until: f64::INFINITY }
}

fn file(id: u32, began: f64) -> File {
    File { id, url: format!("{EXPORT}#top"), referrer: Some(page(0)), began }
}

fn all(loads: impl IntoIterator<Item = Load>) -> Loads {
    let mut all = Loads::default();
    loads.into_iter().for_each(|load| all.add(load));
    all
}

#[test]
fn a_load_stays_a_rival_after_its_step_until_a_file_has_answered_it() {
    let mut loads = all([load(1, 0.0), load(2, 100.0)]);
    loads.end_step(1, 50.0);
    assert_eq!(loads.find(2, &aim(), &[file(7, 200.0)], &[]), Finding::Ambiguous);
    assert_eq!(loads.find(2, &aim(), &[file(6, 60.0), file(7, 200.0)], &[]), Finding::Own(7));
    assert_eq!(loads.find(2, &aim(), &[file(7, 60_000.0)], &[]), Finding::Own(7));
}

#[test]
fn a_load_that_has_taken_its_file_is_no_rival() {
    let mut loads = all([load(1, 0.0), load(2, 10.0)]);
    loads.take(1, &aim(), 6);
    assert_eq!(loads.find(2, &aim(), &[file(6, 20.0)], &[]), Finding::Nothing);
    assert_eq!(loads.find(2, &aim(), &[file(6, 20.0), file(7, 30.0)], &[]), Finding::Own(7));
}

#[test]
fn an_action_on_the_site_that_has_not_ended_may_be_a_rival() {
    let acting = |site| Load { aim: Aim::Untold(Origin::of(site).unwrap()), ..load(1, 0.0) };
    let found = |site| all([acting(site), load(2, 10.0)]).find(2, &aim(), &[file(7, 20.0)], &[]);
    assert_eq!([found(EXPORT), found("https://b.test")], [Finding::Likely(7), Finding::Own(7)]);
}

proptest! {
    #![proptest_config(super::seeded())]

    /// Each step has its page, a start, a time at which it looks, and perhaps a file that comes a while after the start.
    #[test]
    fn no_step_gets_the_file_of_another(
        steps in prop::collection::vec((0..3u32, 0..50u32, 1..50u32, prop::option::of(1..50u32)), 1..6),
    ) {
        let time = |tenths: u32| f64::from(tenths) * 100.0;
        let (mut loads, mut files) = (Loads::default(), Vec::new());
        for (step, (number, began, _, answer)) in (0..).zip(&steps) {
            loads.add(Load { page: Some(page(*number)), ..load(step, time(*began)) });
            files.extend(answer.map(|wait| File { referrer: Some(page(*number)), ..file(step, time(began + wait)) }));
        }
        files.sort_by(|one, other| one.began.total_cmp(&other.began));
        let mut looks: Vec<_> = (0..).zip(&steps).map(|(step, (_, began, wait, _))| (began + wait, step)).collect();
        looks.sort_unstable();
        for (now, step) in looks {
            let listed: Vec<_> = files.iter().filter(|file| file.began <= time(now)).cloned().collect();
            if let Finding::Own(id) = loads.find(step, &aim(), &listed, &[]) {
                prop_assert_eq!(id, step);
                loads.take(step, &aim(), id);
            }
            loads.end_step(step, time(now));
        }
    }
}
