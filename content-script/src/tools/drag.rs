//! Runs `browser_drag`: a press, moves and a release, which become HTML drag and drop on a draggable element.

use web_sys::Element;
use webext::js;
use wu_core::Failure;
use wu_core::keys::Modifiers;
use wu_core::tools::click::Button;
use wu_core::tools::drag::{Drag, DragKind, Dragged};
use wu_core::tools::element::ElementQuery;

use crate::aria::describe::mention;
use crate::call::Call;
use crate::dom::control::tag_and_id;
use crate::dom::layout::{self, Point};
use crate::dom::tree::lineage;
use crate::find::{actionable, aim, locator};
use crate::input::approach::{approach, reveal};
use crate::input::device::keyboard;
use crate::input::device::pointer::Pointer;
use crate::input::device::transfer::Transfer;
use crate::waits;

const STEPS: u32 = 10;
/// The first move passes the distance that pages and browsers ask for before they call it a drag.
const THRESHOLD_PX: f64 = 6.0;
/// Pages sample a drag on timers, so the pointer rests on its goal for a few of their ticks.
const RESTS: u32 = 3;

pub async fn run(call: &Call, params: Drag) -> Result<Dragged, Failure> {
    let destination = match &params.to {
        Some(to) => {
            let is_usable =
                |goal: &Element| actionable::ensure_not_inert(call, goal).and_then(|()| reveal(call, goal));
            Some(locator::when_ready(call, &ElementQuery::of_selector(to), &is_usable).await?.0.element)
        }
        None => None,
    };
    let (query, mut pointer) = (params.query(), Pointer::take(call, Modifiers::of(&params.modifiers)));
    let (found, _) = approach(call, &mut pointer, &query).await?;
    let [x, y] = query.position.unwrap_or_default();
    let corner = Point { x: pointer.point.x - x, y: pointer.point.y - y };
    let path = params
        .path
        .iter()
        .filter_map(|point| Some(Point { x: corner.x + point.first()?, y: corner.y + point.get(1)? }));
    let path: Vec<_> = path.skip_while(|point| *point == pointer.point).collect();
    let (neighbours, start) =
        (neighbours_of(&found.element), layout::centre(&found.element.get_bounding_client_rect()));
    call.checkpoint()?;
    keyboard::hold(call, &params.modifiers).await;
    let may_drag = pointer.down(Button::Left, 1).await;
    call.clock.next_frame().await;
    let mut gesture = Gesture { pointer, transfer: None };
    let carried = gesture.carry(call, may_drag, &path, destination.as_ref(), &params).await;
    let is_html = gesture.transfer.is_some();
    let is_taken = gesture.let_go(carried.is_ok()).await;
    keyboard::release(call, &params.modifiers).await;
    carried.map_err(|failure| failure.and("The drag had begun, and was let go where it was."))?;
    // Some lists reorder themselves as the drag passes over, and have no use for the drop.
    if !is_taken && neighbours_of(&found.element) == neighbours {
        let goal = destination.as_ref().map_or("that place".into(), |goal| mention(call, goal));
        return Err(Failure::not_actionable(format_args!(
            "{goal} does not take the drop. {} was dragged there and let go",
            mention(call, &found.element)
        )));
    }
    let dragged = found.element.clone();
    call.when_settled(move |call, changes| {
        let has_moved = layout::centre(&dragged.get_bounding_client_rect()) != start
            || neighbours_of(&dragged) != neighbours;
        let is_seen = has_moved || call.has_sent() || !changes.is_empty();
        call.effects.borrow_mut().unverified = !is_seen;
        Ok(())
    });
    let by = if is_html { DragKind::DragAndDrop } else { DragKind::Pointer };
    Ok(Dragged { dragged: tag_and_id(&found.element), by, to: destination.as_ref().map(tag_and_id) })
}

fn neighbours_of(element: &Element) -> [Option<Element>; 2] {
    [element.parent_element(), element.previous_element_sibling()]
}

struct Gesture<'a> {
    pointer: Pointer<'a>,
    transfer: Option<Transfer>,
}

impl Gesture<'_> {
    async fn carry(
        &mut self,
        call: &Call,
        may_drag: bool,
        path: &[Point],
        destination: Option<&Element>,
        params: &Drag,
    ) -> Result<(), Failure> {
        let start = self.pointer.point;
        let offset = |from: Point| Point {
            x: from.x + params.dx.unwrap_or(0.0),
            y: from.y + params.dy.unwrap_or(0.0),
        };
        let centre = |element: &Element| layout::centre(&element.get_bounding_client_rect());
        let heading = path.first().copied().unwrap_or_else(|| offset(destination.map_or(start, centre)));
        let in_view = destination.and_then(|goal| aim::point_on(goal).ok());
        let length = (heading.x - start.x).abs().max((heading.y - start.y).abs());
        self.step(between(start, heading, (THRESHOLD_PX / length).min(1.0))).await;
        let source = self
            .pointer
            .pressed()
            .and_then(|pressed| lineage(&pressed).find(|outer| js::get(outer, "draggable") == true));
        if let Some(source) = source.filter(|_| may_drag) {
            self.transfer = Transfer::start(&self.pointer, source).await;
            if self.transfer.is_some() {
                self.pointer.cancel().await;
                call.clock.next_frame().await;
            }
        }
        for point in path {
            call.checkpoint()?;
            self.step(*point).await;
        }
        let start = path.last().copied().unwrap_or(start);
        let goal = match destination {
            Some(goal) if in_view.is_none() => reveal(call, goal)?.0.point,
            // The page may have made room for the drag. If the dragged thing is in the way, the goal is where it was.
            Some(goal) => aim::point_on(goal).ok().or(in_view).unwrap_or(start),
            None => start,
        };
        let (from, goal) = (self.pointer.point, offset(goal));
        for step in (1..=STEPS).filter(|_| from != goal) {
            call.checkpoint()?;
            self.step(between(from, goal, f64::from(step) / f64::from(STEPS))).await;
        }
        for _ in 0..RESTS {
            call.clock.sleep(waits::DRAG_REST_MS).await;
            call.checkpoint()?;
            self.step(goal).await;
        }
        Ok(())
    }

    async fn step(&mut self, point: Point) {
        match &mut self.transfer {
            Some(transfer) => {
                self.pointer.point = point;
                transfer.hover(&self.pointer).await;
            }
            None => self.pointer.move_to(point).await,
        }
        self.pointer.call.clock.next_frame().await;
    }

    /// Returns false for a drop that the page did not take.
    async fn let_go(mut self, may_drop: bool) -> bool {
        match self.transfer.take() {
            Some(transfer) => transfer.finish(&self.pointer, may_drop).await,
            None => {
                self.pointer.up(1).await;
                true
            }
        }
    }
}

fn between(from: Point, to: Point, fraction: f64) -> Point {
    Point { x: from.x + (to.x - from.x) * fraction, y: from.y + (to.y - from.y) * fraction }
}
