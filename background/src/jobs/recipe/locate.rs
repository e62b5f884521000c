//! Finds a step's elements in the tab, and waits for the first of them.

use wu_core::recipe::choose::{self, Choice};
use wu_core::recipe::document::RecipeStep;
use wu_core::recipe::signs::{Candidate, Gathered, SignIn, Signs};
use wu_core::recipe::template::{self, Values};
use wu_core::wire::ask::Ask;
use wu_core::{Failure, text};

use crate::context::Context;
use crate::documents::frames;
use crate::documents::search::{MOST_FRAMES, Pace};
use crate::state::documents::Document;
use crate::tabs::{current, loading};
use crate::waiting::now;

/// An application may take long to draw its first view.
const APPEARING_MS: f64 = 8_000.0;
/// How long a page that may still be drawing has to show a better match than a renamed one, or than several.
const BETTER_MS: f64 = 300.0;
const CLEARING_MS: f64 = 2_000.0;
/// How long an optional step's element has to appear, and a page that asks to sign in has to find its session.
const BRIEFLY_MS: f64 = 2_000.0;
const LISTED: usize = 5;

pub struct Located {
    pub reference: String,
    pub signs: Signs,
    pub has_moved: bool,
    pub is_renamed: bool,
    pub is_open: bool,
}

/// The first of `wanted`, and as many of those right after it as are there now under their own names.
pub async fn leading(
    context: &Context,
    step: &RecipeStep,
    wanted: &[&Signs],
    values: &Values,
) -> Result<Vec<Located>, Failure> {
    let commits = |signs: &Signs| {
        !step.expect.sent.is_empty() && step.fields.iter().all(|field| field.target != *signs)
    };
    let (began, mut pace, mut is_wide, mut renamed_since) = (now(), Pace::default(), false, None);
    loop {
        context.ensure_live("the step's element")?;
        let top = loading::top_document(context, current::tab(context).await?).await?.usable()?;
        context.admit_to(&top)?;
        let (candidates, sign_in) =
            match gather(context, &top, wanted, values, [is_wide, step.expect.signed_in]).await {
                Err(_) if !top.is_open() => continue,
                gathered => gathered?,
            };
        if sign_in != SignIn::No && now() - began >= BRIEFLY_MS {
            return Err(Failure::signed_out("the site asks to sign in"));
        } else if sign_in != SignIn::No {
            pace.rest(context).await;
            continue;
        }
        let mut choices = wanted
            .iter()
            .zip(&candidates)
            .map(|(signs, candidates)| choose::choose(signs, values, commits(signs), candidates));
        let located = |choice: &Choice| match choice {
            Choice::One { candidate, has_moved, is_renamed } => Some(Located {
                reference: candidate.reference.clone(),
                signs: candidate.signs.clone(),
                has_moved: *has_moved,
                is_renamed: *is_renamed,
                is_open: candidate.is_open == Some(true),
            }),
            Choice::None | Choice::Several(_) => None,
        };
        let (first, waited) = (choices.next().unwrap_or(Choice::None), now() - began);
        // An element that may be absent is not to be taken for another of a like name.
        let first = if step.optional && located(&first).is_some_and(|own| own.is_renamed) {
            Choice::None
        } else {
            first
        };
        match (located(&first), first) {
            (Some(own), _)
                if !own.is_renamed
                    || (is_wide && now() - *renamed_since.get_or_insert(now()) >= BETTER_MS) =>
            {
                return Ok([own]
                    .into_iter()
                    .chain(choices.map_while(|choice| located(&choice).filter(|later| !later.is_renamed)))
                    .collect());
            }
            (_, Choice::Several(alike)) if waited >= CLEARING_MS => {
                return Err(Failure::ambiguous(format!(
                    "{} fits several elements.{}",
                    describe(wanted[0], values),
                    lines(alike)
                )));
            }
            (_, Choice::None) if waited >= if step.optional { BRIEFLY_MS } else { APPEARING_MS } => {
                return Err(not_found(wanted[0], values, &candidates[0]));
            }
            _ if is_wide => pace.rest(context).await,
            _ => is_wide = true,
        }
    }
}

/// The candidates for each, from the frames too where an element was in one.
async fn gather(
    context: &Context,
    top: &Document,
    wanted: &[&Signs],
    values: &Values,
    [is_wide, minds_sign_in]: [bool; 2],
) -> Result<(Vec<Vec<Candidate>>, SignIn), Failure> {
    let filled = |signs: &&Signs| {
        // The page narrows rows by text, and only a cell's values are sure to stand in it.
        let needles = signs.row.iter().flat_map(|cell| {
            template::params_of(cell)
                .filter_map(|name| values.get(name).cloned())
                .chain((!template::has_params(cell)).then(|| template::fill(cell, values)))
                .collect::<Vec<_>>()
        });
        let name = choose::sought_name(&signs.name, values);
        Signs { name, row: needles.collect(), ..signs.map(|text| template::fill(text, values)) }
    };
    let filled: Vec<_> = wanted.iter().map(filled).collect();
    let (mut all, mut pending) = (vec![Vec::new(); wanted.len()], vec![top.clone()]);
    let mut sign_in = None;
    for _ in 0..MOST_FRAMES {
        let Some(document) = pending.pop() else { break };
        let ask = Ask::Gather {
            wanted: filled.clone(),
            is_wide,
            minds_sign_in: minds_sign_in && sign_in.is_none(),
        };
        let gathered: Vec<Gathered> = context.ask(&document, ask).await?;
        sign_in = sign_in.or(gathered.first().map(|first| first.sign_in));
        for frame in gathered
            .iter()
            .take(1)
            .flat_map(|first| &first.frames)
            .filter(|_| wanted.iter().any(|signs| signs.in_frame))
        {
            pending.extend(frames::inside(context, &document, frame).await);
        }
        for ((candidates, gathered), signs) in all.iter_mut().zip(gathered).zip(wanted) {
            candidates.extend(
                gathered
                    .candidates
                    .into_iter()
                    .filter(|candidate| candidate.signs.in_frame == signs.in_frame),
            );
        }
    }
    Ok((all, sign_in.unwrap_or_default()))
}

pub fn describe(wanted: &Signs, values: &Values) -> String {
    line(&wanted.map(|text| template::fill(text, values)))
}

/// In the page's present words, since the recipe's may be those of the record that it was made on.
pub fn signs_found(wanted: &Signs, values: &Values, found: &Located) -> Signs {
    let (mut row, present) = (wanted.map(|text| template::fill(text, values)).row, found.signs.row.join(" "));
    row.retain(|cell| present.to_lowercase().contains(&cell.to_lowercase()));
    Signs { row, ..found.signs.clone() }
}

pub fn line(signs: &Signs) -> String {
    let row =
        (!signs.row.is_empty()).then(|| format!(" in {}", text::quote(&text::cut(&signs.row.join(" "), 80))));
    format!("{} {}{}", signs.role, text::quote(&signs.name), row.unwrap_or_default())
}

fn lines<'a>(candidates: impl IntoIterator<Item = &'a Candidate>) -> String {
    candidates
        .into_iter()
        .take(LISTED)
        .map(|candidate| format!("\n{} {}", line(&candidate.signs), candidate.reference))
        .collect()
}

fn not_found(wanted: &Signs, values: &Values, candidates: &[Candidate]) -> Failure {
    let phrase = |text: String| wu_core::matching::Phrase { lower_case: text.to_lowercase(), text };
    let sought = phrase(describe(wanted, values));
    let mut near: Vec<_> = candidates.iter().filter(|candidate| wanted.is_kin(&candidate.signs)).collect();
    near.sort_by_cached_key(|candidate| {
        std::cmp::Reverse((1000.0 * sought.likeness(&phrase(line(&candidate.signs)))) as u32)
    });
    let failure = Failure::not_found(sought.text);
    if near.is_empty() { failure } else { failure.with_hint(format!("Near matches:{}", lines(near))) }
}
