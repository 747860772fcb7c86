//! Which bytes of memory are unset, and where each came from.
//!
//! Local and private memory is followed here. A buffer may keep a record of what nobody has written, and whatever is
//! stored to it counts as set, since storing an unset value there is reported.

use alloc::vec::Vec;
use core::ops::Range;

use compiler::probes::{Origin, Placed, Probe};
use engine::exec::{Lanes, MAX_WIDTH, View};
use engine::interface::Space;

use super::scene::{Area, Scene};
use crate::events::TooLarge;

/// The origin of a byte that nothing has written.
const FRESH: Origin = Origin::MAX;

/// One region's bytes: once if it is local, and for each work-item if it is private. Otherwise there are none.
#[derive(Default)]
struct Bytes {
    origins: Vec<Origin>,
    len: usize,
    /// The distance between work-items' copies.
    stride: usize,
    /// How many bytes are unset. Once none is, loads and stores have nothing to do.
    unset: usize,
    /// In a buffer, which bytes of each element are padding. It is empty if none is.
    padding: Vec<bool>,
}

#[inline(always)]
fn are_set(origins: &[Origin]) -> bool {
    origins.iter().fold(0, |all, origin| all | origin) == 0
}

/// Marks what the lanes store to as written.
pub fn note_written(area: &Area, offsets: impl Fn(usize) -> u64, size: u8, lanes: Lanes) {
    let Some(tracked) = area.unwritten.filter(|_| area.has_unwritten()) else { return };
    let inside = lanes.runs().flatten().map(offsets).filter(|&offset| area.holds(offset, size));
    tracked.write_each(inside.map(|offset| offset as usize), size);
}

/// Where a load first found memory that nothing had written.
#[derive(Clone, Copy)]
pub struct FirstRead {
    pub region: usize,
    pub offset: u64,
    pub size: u8,
}

impl Bytes {
    /// The indices of an access, unless it is out of bounds.
    #[inline(always)]
    fn span(&self, item: usize, offset: u64, size: u8) -> Option<Range<usize>> {
        let is_inside = offset < self.len as u64 && offset as usize + usize::from(size) <= self.len;
        is_inside.then(|| item * self.stride + offset as usize).map(|start| start..start + usize::from(size))
    }

    #[inline(always)]
    fn origins(&self, item: usize, offset: u64, size: u8) -> Option<&[Origin]> {
        self.span(item, offset, size).map(|span| &self.origins[span])
    }

    #[inline(always)]
    fn clear(&mut self, item: usize, offset: u64, size: u8) {
        if let Some(span) = self.span(item, offset, size) {
            self.unset -= self.origins[span].iter_mut().map(core::mem::take).filter(|&origin| origin != 0).count();
        }
    }

    /// Whether every lane's bytes are set, or out of bounds.
    #[inline(always)]
    fn are_all_set(&self, view: &View, size: u8) -> bool {
        let (first, offsets) = (view.first(), view.operand(1));
        view.lanes()
            .runs()
            .all(|mut run| run.all(|lane| self.origins(first + lane, offsets.get(lane), size).is_none_or(are_set)))
    }

    #[inline]
    fn set(&mut self, index: usize, origin: Origin) {
        let old = core::mem::replace(&mut self.origins[index], origin);
        self.unset = self.unset + usize::from(origin != 0) - usize::from(old != 0);
    }
}

#[derive(Default)]
pub struct Shadow {
    regions: Vec<Bytes>,
    /// For the origin of each load.
    pub first_read: Vec<Option<FirstRead>>,
    answers: Vec<u64>,
}

impl Shadow {
    pub fn new(scene: &Scene) -> Result<Self, TooLarge> {
        let items: usize = scene.grid.local.iter().product();
        let mut regions = Vec::new();
        for area in &scene.areas {
            let (len, stride) = match area.info.space {
                Space::Local => (area.len, 0),
                Space::Private => (area.len, area.len),
                Space::Global | Space::Constant => (0, 0),
            };
            let count = len.max(stride.saturating_mul(items));
            let refused = TooLarge { what: "tracking unset values", needed: 2 * count as u64, limit: None };
            let origins = bytemuck::allocation::try_zeroed_vec(count).map_err(|()| refused)?;
            regions.push(Bytes { origins, len, stride, ..Bytes::default() });
        }
        let first_read = alloc::vec![None; scene.probed.origins.len()];
        Ok(Self { regions, first_read, answers: alloc::vec![0; MAX_WIDTH] })
    }

    pub fn begin_group(&mut self, scene: &Scene) {
        for bytes in &mut self.regions {
            bytes.unset = bytes.len.max(bytes.stride * scene.items);
            bytes.origins[..bytes.unset].fill(FRESH);
        }
    }

    pub fn is_set(&self, region: usize, item: usize, offset: u64) -> bool {
        self.regions[region].origins(item, offset, 1).is_none_or(are_set)
    }

    /// Which of some bytes of a buffer nobody has written, a bit for each. Padding counts as written.
    #[inline]
    pub fn unwritten(&self, area: &Area, region: usize, offset: u64, size: u8) -> u8 {
        let Some(tracked) = area.unwritten.filter(|_| area.holds(offset, size)) else { return 0 };
        let (bits, padding) = (tracked.bits(offset as usize, size), &self.regions[region].padding);
        if bits == 0 || padding.is_empty() {
            return bits;
        }
        let is_padding = |&byte: &u8| padding[(offset as usize + usize::from(byte)) % padding.len()];
        (0..size).filter(is_padding).fold(bits, |bits, byte| bits & !(1 << byte))
    }

    /// A debugger has written this byte.
    pub fn mark_set(&mut self, region: usize, item: usize, offset: u64) {
        let bytes = &mut self.regions[region];
        bytes.clear(item, offset, 1);
    }

    /// Does its part at any probe.
    pub fn probe(&mut self, scene: &Scene, placed: &Placed, view: &mut View) {
        match placed.probe {
            Probe::Memory(access) if access.touch.writes() => {
                scene.each_region(view, |region, lanes| self.store(region, lanes, access.size, access.replaces, view));
            }
            Probe::OriginOf { size, fresh } => self.load(scene, view, size, |origins, read, first_read| {
                let origin = origins.iter().copied().max().unwrap_or(0);
                if origin != FRESH {
                    return origin.into();
                }
                first_read[usize::from(fresh)].get_or_insert(read);
                fresh.into()
            }),
            Probe::UnsetBitsOf { .. } if view.operand(2).union(view.lanes(), |origin| origin) == 0 => {
                view.answer(|_| 0)
            }
            Probe::UnsetBitsOf { size } => self.load(scene, view, size, |origins, _, _| {
                origins.iter().rev().fold(0, |bits, &origin| bits << 8 | if origin == 0 { 0 } else { 0xff })
            }),
            Probe::Padding(ref is_padding) => scene.each_region(view, |region, lanes| {
                let bytes = &mut self.regions[region];
                // A shader's block is not a row of elements, and it never reads the padding.
                if scene.areas[region].unwritten.is_some()
                    && bytes.padding.is_empty()
                    && !scene.probed.symbols.is_shader
                {
                    bytes.padding = is_padding.to_vec();
                }
                for lane in lanes.iter().take(if bytes.stride == 0 { 1 } else { usize::MAX }) {
                    let start = (view.first() + lane) * bytes.stride;
                    let padding = (start..start + bytes.len).zip(is_padding.iter().cycle()).filter(|byte| *byte.1);
                    padding.for_each(|(index, _)| bytes.set(index, 0));
                }
            }),
            _ => {}
        }
    }

    fn store(&mut self, region: usize, lanes: Lanes, size: u8, replaces: bool, view: &View) {
        let (bytes, [offsets, origins, unset_bits]) = (&mut self.regions[region], [1, 3, 4].map(|i| view.operand(i)));
        if bytes.len == 0 || (bytes.unset == 0 || !replaces) && origins.union(lanes, |origin| origin) == 0 {
            return;
        }
        let (first, is_all_set) = (view.first(), origins.union(lanes, |origin| origin) == 0);
        for run in lanes.runs() {
            match (is_all_set, size) {
                // Nearly every access has four bytes, and with that known each takes a few instructions.
                (true, 4) => run.for_each(|lane| bytes.clear(first + lane, offsets.get(lane), 4)),
                (true, _) => run.for_each(|lane| bytes.clear(first + lane, offsets.get(lane), size)),
                (false, _) => run.filter(|&lane| replaces || origins.get(lane) != 0).for_each(|lane| {
                    let (origin, bits) = (origins.get(lane) as Origin, unset_bits.get(lane));
                    for (byte, index) in
                        bytes.span(first + lane, offsets.get(lane), size).into_iter().flatten().enumerate()
                    {
                        bytes.set(index, if bits >> (8 * byte) & 0xff == 0 { 0 } else { origin });
                    }
                }),
            }
        }
    }

    /// Answers with `f` of the origins of each lane's bytes, or with 0 if those are all set.
    fn load(
        &mut self,
        scene: &Scene,
        view: &mut View,
        size: u8,
        f: impl Fn(&[Origin], FirstRead, &mut [Option<FirstRead>]) -> u64,
    ) {
        let all_set = |region: u64| {
            let found = self.regions.get(region as usize).zip(scene.areas.get(region as usize));
            found.is_none_or(|(bytes, area)| {
                !area.has_unwritten() && (bytes.unset == 0 || size == 4 && bytes.are_all_set(view, 4))
            })
        };
        if view.operand(0).uniform().is_some_and(all_set) {
            return view.answer(|_| 0);
        }
        scene.each_region(view, |region, lanes| {
            let (area, bytes, offsets, first) =
                (&scene.areas[region], &self.regions[region], view.operand(1), view.first());
            for lane in lanes.runs().flatten() {
                let read = FirstRead { region, offset: offsets.get(lane), size };
                self.answers[lane] = if area.unwritten.is_none() {
                    let origins = bytes.origins(first + lane, read.offset, size).unwrap_or_default();
                    if are_set(origins) { 0 } else { f(origins, read, &mut self.first_read) }
                } else if let bits @ 1.. = self.unwritten(area, region, read.offset, size) {
                    let origins: [Origin; 8] = core::array::from_fn(|byte| FRESH * Origin::from(bits >> byte & 1));
                    f(&origins, read, &mut self.first_read)
                } else {
                    0
                };
            }
        });
        view.answer(|lane| self.answers[lane]);
    }
}
