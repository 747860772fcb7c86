//! Judges values: those that were never set, and those for which an operation has no result.

use alloc::{format, string::String, vec};

use compiler::probes::{Hazard, Placed, Use};
use engine::exec::{Column, Lanes, View};
use engine::interface::Space;

use super::Checker;
use super::access::{Sighting, element_of};
use super::causes::{Links, Tie, Trouble};
use super::ledger::{Ledger, Words};
use crate::finding::{Action, Class, Memory};
use crate::scene::{Area, Scene};
use crate::shadow::FirstRead;

/// The lanes in which a column is not zero. There are hardly ever any.
fn flagged(column: Column, lanes: Lanes) -> impl Iterator<Item = usize> {
    let lanes = if column.union(lanes, |value| value) == 0 { Lanes::default() } else { lanes };
    lanes.iter().filter(move |&lane| column.get(lane) != 0)
}

fn cure_for_fresh(space: Space) -> &'static str {
    match space {
        Space::Local => "local memory does not start as zeros: write it, then `barrier`, then read it",
        Space::Private => "private memory does not start as zeros: give every element a value before it is read",
        Space::Global | Space::Constant => {
            "a new buffer does not start as zeros: write or fill all that the kernel reads, from the host or in an earlier launch"
        }
    }
}

impl Checker {
    /// Notes the lanes whose origins are not zero. A value that is stored has its target.
    pub(super) fn unset(
        &mut self,
        scene: &Scene,
        placed: &Placed,
        view: &View,
        (how, target): (Use, Option<&Area>),
        origins: Column,
        lanes: Lanes,
    ) {
        for lane in flagged(origins, lanes) {
            let origin = (origins.get(lane) as usize).min(scene.probed.origins.len() - 1);
            let unset = &scene.probed.origins[origin];
            self.ledger.note(scene, (Class::UnsetValue, [placed.place, unset.place], 0), view.first() + lane, || {
                let read = self.shadow.first_read[origin].filter(|_| unset.is_load);
                let variable = read.map_or(&*unset.name, |read| &*scene.areas[read.region].info.name);
                let what = match how {
                    Use::Branch => "decides a branch".into(),
                    Use::Address => "is used in an address".into(),
                    Use::Print => "is printed".into(),
                    Use::Store => format!("is stored to {}", target.map(Area::quoted).unwrap_or_default()),
                };
                let from = if variable.is_empty() { String::new() } else { format!(" from `{variable}`") };
                let (label, help) = match read.map(|read| (&scene.areas[read.region], read.offset)) {
                    Some((area, offset)) => (
                        format!(
                            "{} of {} is read before anything is written to it",
                            element_of(area, offset),
                            area.quoted()
                        ),
                        cure_for_fresh(area.info.space),
                    ),
                    None if variable.is_empty() && !scene.probed.symbols.variables.is_empty() => (
                        "it comes from no variable, but perhaps from a function that ends without `return`".into(),
                        "make every function return a value on every path, and give every variable a first value",
                    ),
                    None if variable.is_empty() => (
                        "it comes from a variable that the module does not name".into(),
                        "give every variable a first value; compile with `-O0 -g` to be told which it is",
                    ),
                    None => (
                        format!("`{variable}` is declared without a value"),
                        "give the variable a value where it is declared, or on every path that leads here",
                    ),
                };
                let mut words = Words::at(
                    placed.place,
                    format!("an unset value{from} {what}"),
                    "the value matters here".into(),
                    help,
                );
                words.marks.push((unset.place, label));
                words.variable = (!variable.is_empty()).then(|| variable.into());
                words.links.ties = vec![Tie::Source(unset.place)];
                if let Some(FirstRead { region, offset, size }) = read {
                    let area = &scene.areas[region];
                    (words.action, words.memory) =
                        (Some(Action::Read), Some(Memory::new(area, offset as i64, size.into())));
                    let mut effects = vec![Trouble::Neighbour(unset.place, region), Trouble::Race(unset.place, region)];
                    effects.push(Trouble::LostWrite(region));
                    effects.extend((area.info.space == Space::Local).then_some(Trouble::Copies));
                    words.links = Links { ties: vec![Tie::Region(region)], effects, ..Links::default() };
                }
                words
            });
        }
    }

    /// An atomic operation on a buffer stores what it makes of the old value, which must therefore be set.
    pub(super) fn update(&mut self, seen: &Sighting, lanes: Lanes) {
        let (area, offsets) = (seen.area(), seen.offsets());
        let is_unset = |&lane: &usize| self.shadow.unwritten(area, seen.region, offsets(lane), seen.access.size) != 0;
        for lane in lanes.iter().take_while(|_| area.has_unwritten()).filter(is_unset) {
            seen.note(&mut self.ledger, Class::UnsetValue, lane, || {
                let message = format!("an atomic operation updates an unset value in {}", area.quoted());
                let label = format!("nothing has been written to {}", element_of(area, offsets(lane)));
                let mut words = seen.words(lane, message, label, cure_for_fresh(area.info.space));
                words.links.effects = vec![Trouble::Race(seen.placed.place, seen.region)];
                words
            });
        }
    }
}

pub fn hazard(ledger: &mut Ledger, scene: &Scene, placed: &Placed, view: &View, hazard: Hazard) {
    let class = if hazard == Hazard::DivisionByZero { Class::DivisionByZero } else { Class::ConversionRange };
    for lane in flagged(view.operand(0), view.lanes()) {
        ledger.note(scene, (class, [placed.place; 2], 0), view.first() + lane, || {
            let (message, label, help) = match hazard {
                Hazard::DivisionByZero => (
                    "integer division by zero",
                    "the result differs from device to device".into(),
                    "test the divisor first",
                ),
                Hazard::Conversion { is_single, bits, signed } => {
                    let raw = view.operand(1).get(lane);
                    let value = match is_single {
                        true => format!("{:?}", f32::from_bits(raw as u32)),
                        false => format!("{:?}", f64::from_bits(raw)),
                    };
                    let sign = if signed { "a signed" } else { "an unsigned" };
                    (
                        "conversion to an integer is out of range",
                        format!("{value} does not fit {sign} integer of {bits} bits"),
                        "clamp the value first, or use a saturating conversion such as `convert_uchar_sat`",
                    )
                }
            };
            let links = Links { ties: vec![Tie::Line(placed.place.file_line())], ..Links::default() };
            Words { links, ..Words::at(placed.place, message.into(), label, help) }
        });
    }
}
