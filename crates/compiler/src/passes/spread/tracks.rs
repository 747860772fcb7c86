//! Checks, before a loop runs, that its turns may run side by side.
//!
//! A **track** is the accesses whose offsets differ by constants, such as those to the components of a vector. In a turn they
//! lie within a few bytes, and those move on evenly.

use alloc::vec::Vec;

use engine::ops::{Op, Width};

use crate::ir::{Builder, Function, Kind, Value};
use crate::passes::counted::{Counted, Forecast};

/// The most tracks, if any is written: each of those is compared with all the others.
const MAX_TRACKS: usize = 12;
/// With steps and constants below this, nothing here overflows.
const MAX_STEP: u64 = 1 << 30;

struct Track {
    region: Value,
    offset: Value,
    /// The bytes that a turn touches, from `offset`.
    bytes: core::ops::Range<u64>,
    is_written: bool,
}

fn find(f: &Function, counted: &Counted) -> Vec<Track> {
    let mut tracks: Vec<Track> = Vec::new();
    for (node, access) in counted.nodes(f).filter_map(|node| Some((node, f[node].kind.access()?))) {
        let (region, whole, is_written) = (f.args(node)[0], f.args(node)[1], f[node].kind.has_effect());
        let (offset, start) = f.with_constant(whole, Op::Add).filter(|it| it.1 < MAX_STEP).unwrap_or((whole, 0));
        let end = start + u64::from(access.size);
        match tracks.iter_mut().find(|track| (track.region, track.offset) == (region, offset)) {
            Some(track) => {
                track.bytes = track.bytes.start.min(start)..track.bytes.end.max(end);
                track.is_written |= is_written;
            }
            None => tracks.push(Track { region, offset, bytes: start..end, is_written }),
        }
    }
    tracks
}

pub fn are_few(f: &Function, counted: &Counted) -> bool {
    let tracks = find(f, counted);
    tracks.len() <= MAX_TRACKS || tracks.iter().all(|track| !track.is_written)
}

/// Where a track is in the host's memory, which is where arguments that overlap show it.
#[derive(Clone, Copy)]
struct Placed {
    /// Its start and end over all the turns.
    whole: [Value; 2],
    /// The same for its lowest turn.
    turn: [Value; 2],
    step: Value,
    /// The step without its sign.
    stride: Value,
}

/// Leaves the forecast no turns, unless all are in bounds and none touches what another writes.
pub fn require_apart(forecast: &mut Forecast, counted: &Counted) {
    let (tracks, turns) = (find(&forecast.builder.function, counted), forecast.turns);
    let placed: Vec<Placed> = tracks.iter().map(|track| place(forecast, track, turns)).collect();
    for (index, (track, &one)) in tracks.iter().zip(&placed).enumerate() {
        for (other_track, &other) in tracks.iter().zip(&placed).take(index + 1) {
            if track.is_written || other_track.is_written {
                let are_apart = are_apart(forecast.builder, one, other);
                forecast.require(are_apart);
            }
        }
    }
}

fn place(forecast: &mut Forecast, track: &Track, turns: Value) -> Placed {
    let (offset, step) = (forecast.value(track.offset), forecast.step(track.offset));
    let builder = &mut *forecast.builder;
    let offset = builder.immediate(Op::Add, offset, track.bytes.start);
    let (offset, step) = (builder.resize(offset, Width::W64), builder.resize_signed(step, Width::W64));
    let (stride, last) = (builder.unary(Op::Abs, step), builder.immediate(Op::Sub, turns, 1));
    let last = builder.resize(last, Width::W64);
    let (reach, length) = (builder.binary(Op::Mul, step, last), track.bytes.end - track.bytes.start);
    let (back, distance) = (builder.immediate(Op::MinS, reach, 0), builder.unary(Op::Abs, reach));
    let (lowest, bytes) = (builder.binary(Op::Add, offset, back), builder.immediate(Op::Add, distance, length));
    let start = builder.emit(Kind::Locate(track.is_written), Width::W64, &[track.region, lowest, bytes]);
    let (whole, turn) = (builder.binary(Op::Add, start, bytes), builder.immediate(Op::Add, start, length));
    let (is_within, is_short) = (builder.immediate(Op::Ne, start, 0), builder.immediate(Op::LtU, stride, MAX_STEP));
    forecast.require(is_within);
    forecast.require(is_short);
    Placed { whole: [start, whole], turn: [start, turn], step, stride }
}

/// Whether two tracks have no byte in common, or move in step and lie within one step together.
fn are_apart(builder: &mut Builder, one: Placed, other: Placed) -> Value {
    let [before, after] = [(one, other), (other, one)].map(|(a, b)| builder.binary(Op::LeU, a.whole[1], b.whole[0]));
    let start = builder.binary(Op::MinU, one.turn[0], other.turn[0]);
    let end = builder.binary(Op::MaxU, one.turn[1], other.turn[1]);
    let length = builder.binary(Op::Sub, end, start);
    let (fits, is_in_step) =
        (builder.binary(Op::LeU, length, one.stride), builder.binary(Op::Eq, one.step, other.step));
    let (are_disjoint, interleave) = (builder.binary(Op::Or, before, after), builder.binary(Op::And, fits, is_in_step));
    builder.binary(Op::Or, are_disjoint, interleave)
}
