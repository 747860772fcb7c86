//! What kind of race two accesses make, and what would cure it.

use alloc::format;
use alloc::string::String;
use core::ops::Range;

use compiler::probes::{Order, Piece, Placed, Probe, Probed, Reliance, Touch};
use engine::exec::Lanes;
use engine::interface::Space;

use super::access::{Sighting, element_of};
use super::causes::{Links, Tie, Trouble};
use super::clock::{Clock, Stamp};
use super::ledger::{Ledger, Words};
use crate::finding::{Action, Class, Memory, WorkItem};
use crate::scene::{space_name, triple};

pub struct Race<'a> {
    pub seen: &'a Sighting<'a>,
    pub clock: &'a Clock,
    pub lanes: Lanes,
    pub lane: usize,
    /// The offsets in the region that both accesses touch.
    pub bytes: Range<u64>,
    pub earlier: Stamp,
    pub time: u64,
    /// Whether the group has read those bytes since its last barrier.
    pub was_read: bool,
}

/// From the lightest to the gravest.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    SameValue,
    /// Both are atomic, but the scope of one does not reach the other.
    Scope,
    Atomic,
    Plain,
    /// Both read and then write, in the same code.
    LostUpdate,
}

/// How two accesses lie in the code.
struct Layout<'a> {
    first: &'a Placed,
    second: &'a Placed,
    /// The probes of the innermost loop that has both.
    around: Option<Range<usize>>,
    /// A barrier for their memory that lies between them, and whether their loop has any.
    between: Option<&'a Placed>,
    has_barrier: bool,
}

impl<'a> Layout<'a> {
    fn new(probed: &'a Probed, [a, b]: [&'a Placed; 2], is_local: bool) -> Self {
        let (first, second) = if a.index < b.index { (a, b) } else { (b, a) };
        let loops = probed.loops.iter().filter(|all| all.contains(&first.index) && all.contains(&second.index));
        let around = loops.min_by_key(|all| all.len()).cloned();
        let barrier = |among: Range<usize>| {
            probed.probes[among].iter().find(|it| matches!(it.probe, Probe::Barrier(fences) if fences.has(is_local)))
        };
        let has_barrier = around.clone().and_then(barrier).is_some();
        Self { first, second, around, between: barrier(first.index..second.index), has_barrier }
    }

    /// Where a barrier would part them: between them, or if there is one already, at the end of their loop.
    fn gap(&self) -> Range<usize> {
        match (&self.around, self.between) {
            (Some(around), Some(_)) => self.second.index..around.end,
            _ => self.first.index..self.second.index,
        }
    }
}

fn verb(touch: Touch) -> &'static str {
    match touch {
        Touch::Read => "reads",
        Touch::Write => "writes",
        Touch::AtomicRead => "atomically reads",
        Touch::AtomicWrite => "atomically updates",
    }
}

impl Race<'_> {
    /// Whether the lane writes what is there already, or what an earlier lane of this very store is about to write.
    fn writes_same_value(&self) -> bool {
        let Sighting { view, access, region, .. } = *self.seen;
        let (offsets, values) = (self.seen.offsets(), view.operand(2));
        let written = |lane: usize, offset: u64| {
            let within = offset.checked_sub(offsets(lane)).filter(|&within| within < access.size.into())?;
            Some((values.get(lane) >> (8 * within)) as u8)
        };
        let other = self.earlier.item().wrapping_sub(view.first());
        let is_beside = self.earlier == Stamp::new(self.time, self.earlier.item(), access.number)
            && other < self.lane
            && self.lanes.contains(other);
        self.bytes.clone().all(|offset| {
            let before = is_beside.then(|| written(other, offset)).flatten().or_else(|| view.read(region, 0, offset));
            before == written(self.lane, offset)
        })
    }

    fn is_between_groups(&self) -> bool {
        self.clock.group_of(self.earlier) != self.seen.scene.group
    }

    fn is_local(&self) -> bool {
        self.seen.area().info.space == Space::Local
    }

    fn kind(&self, other: Piece) -> Option<Kind> {
        let own = self.seen.access;
        Some(match (own.touch, other.touch) {
            (a, b) if a.is_atomic() && b.is_atomic() => {
                (self.is_between_groups() && (own.order.is_narrow || other.order.is_narrow)).then_some(Kind::Scope)?
            }
            (a, b) if a.is_atomic() || b.is_atomic() => Kind::Atomic,
            (Touch::Write, Touch::Write) if own.is_async || other.is_async => Kind::Plain,
            (Touch::Write, Touch::Write) if self.was_read && own.number == other.number => Kind::LostUpdate,
            (Touch::Write, Touch::Write) if self.writes_same_value() => Kind::SameValue,
            _ => Kind::Plain,
        })
    }

    pub fn report(&self, ledger: &mut Ledger) {
        let Sighting { scene, placed, region, view, .. } = *self.seen;
        let Some((other_placed, other)) = self.seen.earlier(self.earlier) else { return };
        let Some(kind) = self.kind(other) else { return };
        let class = match kind {
            Kind::SameValue => Class::SameValueRace,
            Kind::Scope | Kind::Atomic => Class::AtomicRace,
            Kind::Plain | Kind::LostUpdate => Class::DataRace,
        };
        // A barrier would not cure a race that is between groups too.
        let gravity = 2 * kind as u8 + u8::from(self.is_between_groups());
        let key = (class, [placed.place, other_placed.place], region);
        ledger.note_graded(scene, key, gravity, view.first() + self.lane, || self.words(kind, other_placed, other));
    }

    fn words(&self, kind: Kind, other_placed: &Placed, other: Piece) -> Words {
        let Sighting { scene, placed, access, region, view, .. } = *self.seen;
        let (area, group) = (self.seen.area(), self.clock.group_of(self.earlier));
        let who = |is_async: bool, group: u64, item: usize| match is_async {
            true => format!("the copy of group {}", triple(scene.grid.group_id(group))),
            false => format!("work-item {}", triple(scene.grid.global_id(group, item))),
        };
        let does = |touch| if kind == Kind::LostUpdate { "reads and then writes" } else { verb(touch) };
        let this = format!("{} {}", who(access.is_async, scene.group, view.first() + self.lane), does(access.touch));
        let that = format!("{} {}", who(other.is_async, group, self.earlier.item()), verb(other.touch));
        let what = match kind {
            Kind::SameValue => "work-items race to write the same value to",
            Kind::Scope => "atomic operations with too narrow a scope race on",
            Kind::Atomic => "an atomic and a plain access race on",
            Kind::Plain | Kind::LostUpdate => "data race on",
        };
        let between = if self.is_between_groups() { ", between work-groups" } else { "" };
        let message = format!("{what} {} in {} memory{between}", area.quoted(), space_name(area.info.space));
        let (layout, is_async) =
            (Layout::new(scene.probed, [placed, other_placed], self.is_local()), access.is_async || other.is_async);
        let help = self.cure(kind, &layout, other_placed, other);
        let mut words =
            self.seen.words(self.lane, message, format!("{this} {}", element_of(area, self.bytes.start)), &help);
        words.marks.push((other_placed.place, format!("{that} it, and nothing orders the two")));
        let item = WorkItem::new(scene, group, if other.is_async { 0 } else { self.earlier.item() });
        words.other = Some(WorkItem { action: Some(Action::of(other.touch)), is_copy: other.is_async, ..item });
        words.memory = Some(Memory::new(area, self.bytes.start as i64, (self.bytes.end - self.bytes.start) as u32));

        let mut links = Links::default();
        for place in [placed.place, other_placed.place] {
            links.ties.push(Tie::Access(place, region));
            links.causes.push(Trouble::Race(place, region));
            links.effects.extend([Trouble::Neighbour(place, region), Trouble::Unawaited(place)]);
        }
        if is_async {
            links.effects.extend([Trouble::Copies, Trouble::Events]);
        } else if !self.is_between_groups() && access.touch != other.touch {
            links.gap = Some((layout.gap().start, layout.gap().end, self.is_local()));
        }
        Words { links, ..words }
    }

    /// If an atomic operation lets this access happen, and the other is followed by an atomic write with nothing to
    /// release it, gives the order of that write.
    fn bare_signal(&self, other: &Placed) -> Option<Order> {
        let releases = |order: Order| order.releases && order.fences.has(self.is_local());
        let mut signal = None;
        for placed in &self.seen.scene.probed.probes[other.index + 1..] {
            match placed.probe {
                Probe::Fence(order) | Probe::Memory(Piece { order, .. }) if releases(order) => return None,
                Probe::Memory(Piece { touch: Touch::AtomicWrite, order, .. }) => signal = Some(order),
                _ => {}
            }
        }
        signal.filter(|_| self.seen.access.reliance == Reliance::Control)
    }

    fn cure(&self, kind: Kind, layout: &Layout, other_placed: &Placed, other: Piece) -> String {
        let (own, is_local) = (self.seen.access, self.is_local());
        let (space, flag) =
            if is_local { ("local", "CLK_LOCAL_MEM_FENCE") } else { ("global", "CLK_GLOBAL_MEM_FENCE") };
        let is_shader = self.seen.scene.probed.symbols.is_shader;
        let barrier = match (is_shader, is_local) {
            (false, _) => format!("`barrier({flag})`"),
            (true, true) => "`barrier()`".into(),
            (true, false) => "`memoryBarrierBuffer(); barrier()`".into(),
        };
        let is_in_one_line = layout.first.place.file_line() == layout.second.place.file_line();
        let is_in_bare_loop = layout.around.is_some() && !layout.has_barrier;
        let may_need_fence = matches!(kind, Kind::Plain | Kind::LostUpdate)
            && !(own.is_async || other.is_async || self.clock.is_before_other_barrier(self.earlier));
        if let Some(signal) = self.bare_signal(other_placed).filter(|_| may_need_fence) {
            let remedy = match (is_shader, signal.widens_fences) {
                (true, _) => "put `memoryBarrier()` before the one that signals".into(),
                (false, true) => format!("put `mem_fence({flag})` before the one that signals"),
                (false, false) => "signal with `memory_order_release`, and read with `memory_order_acquire`".into(),
            };
            let otherwise = if self.is_between_groups() { "use two launches".into() } else { format!("use {barrier}") };
            return format!(
                "these atomic operations order no other memory: if they are meant to guard it, as a lock or a flag \
                 does, {remedy}; otherwise {otherwise}"
            );
        }
        let has_passed_between =
            self.clock.last_barrier(is_local).is_some_and(|it| (layout.first.index..layout.second.index).contains(&it));
        let line_between = layout.between.map_or(0, |barrier| barrier.place.line);
        match kind {
            Kind::SameValue => "let one work-item write it; most devices give the right result, but none has to".into(),
            Kind::Scope => "give both operations the scope of the device".into(),
            Kind::LostUpdate => {
                "each overwrites the other's update: use an atomic operation, or give each work-item an element of its own".into()
            }
            Kind::Atomic if self.is_between_groups() => {
                "no barrier orders work-groups: make the plain access from the host, or in a launch of its own".into()
            }
            _ if self.is_between_groups() => {
                "no barrier orders work-groups: write to another buffer, use atomic operations, or use two launches".into()
            }
            _ if other.is_async => "put `wait_group_events` between the copy and any other use of its memory".into(),
            _ if own.is_async => format!("put {barrier} before the copy, and use its memory only after `wait_group_events`"),
            _ if self.clock.is_before_other_barrier(self.earlier) => match is_shader {
                true => format!("the barrier between them does not order {space} memory: make it {barrier}"),
                false => format!("the barrier between them does not order {space} memory: add `{flag}` to it"),
            },
            _ if layout.between.is_some() && !has_passed_between => format!(
                "the barrier on line {line_between} would part them, but the work-group has skipped it: move it out of \
                 its branch or loop"
            ),
            _ if layout.around.is_some() && layout.between.is_some() => format!(
                "the barrier on line {line_between} parts them within one turn of the loop, but a work-item can start the \
                 next turn before the others have ended this one: add a second {barrier} at the end of the loop's body"
            ),
            _ if !is_shader && self.clock.is_before_sub_group_barrier(self.earlier, self.seen.view.first() + self.lane) => {
                format!("the sub-group barrier between them does not order {space} memory: add `{flag}` to it")
            }
            _ if self.clock.is_before_meeting(self.earlier) => {
                format!("the work-group meets between them, but only a barrier orders memory: add {barrier} there")
            }
            Kind::Atomic => "make both accesses atomic, or put a barrier between them".into(),
            _ if own.touch == other.touch => {
                "give each work-item an element of its own, use an atomic operation, or put a barrier between the writes".into()
            }
            _ if is_in_one_line && is_in_bare_loop => {
                format!("put {barrier} at the end of the loop's body, outside any `if`, so that all end a turn before any starts the next")
            }
            _ if is_in_one_line && layout.around.is_some() => {
                format!("split the statement: read into a private variable, then {barrier}, and only then write")
            }
            _ if is_in_bare_loop => format!("put {barrier} between the two accesses, and another at the end of the loop's body"),
            _ if is_local => format!("put {barrier} between the two accesses"),
            _ => format!("write to another buffer, use an atomic operation, or put {barrier} between the two"),
        }
    }
}
