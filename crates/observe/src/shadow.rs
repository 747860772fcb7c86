//! Which bytes of local and private memory are unset, and where each came from. Global memory counts as set, since
//! storing an unset value there is reported.

use alloc::vec::Vec;
use core::ops::Range;

use compiler::probes::{Origin, Placed, Probe};
use engine::exec::{Lanes, MAX_WIDTH, View};
use engine::interface::Space;

use super::scene::Scene;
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
}

impl Bytes {
    /// Empty if the access is out of bounds.
    #[inline]
    fn span(&self, item: usize, offset: u64, size: u8) -> Range<usize> {
        let is_inside = offset < self.len as u64 && offset as usize + usize::from(size) <= self.len;
        let start = item * self.stride + offset as usize * usize::from(is_inside);
        if is_inside { start..start + usize::from(size) } else { 0..0 }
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
    /// For the origin of each load, the region and offset at which it first found fresh memory.
    pub first_read: Vec<Option<(usize, u64)>>,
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
            regions.push(Bytes { origins, len, stride, unset: 0 });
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
        let bytes = &self.regions[region];
        bytes.origins[bytes.span(item, offset, 1)].iter().all(|&origin| origin == 0)
    }

    /// A debugger has written this byte.
    pub fn mark_set(&mut self, region: usize, item: usize, offset: u64) {
        let bytes = &mut self.regions[region];
        bytes.span(item, offset, 1).for_each(|index| bytes.set(index, 0));
    }

    /// Does its part at any probe.
    pub fn probe(&mut self, scene: &Scene, placed: &Placed, view: &mut View) {
        match placed.probe {
            Probe::Memory(access) if access.touch.writes() => {
                scene.each_region(view, |region, lanes| self.store(region, lanes, access.size, access.replaces, view));
            }
            Probe::OriginOf { size, fresh } => self.load(scene, view, size, |origins, place, first_read| {
                let origin = origins.iter().copied().max().unwrap_or(0);
                if origin != FRESH {
                    return origin.into();
                }
                first_read[usize::from(fresh)].get_or_insert(place);
                fresh.into()
            }),
            Probe::UnsetBitsOf { size } => self.load(scene, view, size, |origins, _, _| {
                origins.iter().rev().fold(0, |bits, &origin| bits << 8 | if origin == 0 { 0 } else { 0xff })
            }),
            Probe::Padding(ref is_padding) => scene.each_region(view, |region, lanes| {
                let bytes = &mut self.regions[region];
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
        lanes.iter().filter(|&lane| replaces || origins.get(lane) != 0).for_each(|lane| {
            let span = bytes.span(view.first() + lane, offsets.get(lane), size);
            if origins.get(lane) == 0 {
                let old = bytes.origins[span].iter_mut().map(core::mem::take);
                return bytes.unset -= old.filter(|&origin| origin != 0).count();
            }
            let (origin, bits) = (origins.get(lane) as Origin, unset_bits.get(lane));
            for (byte, index) in span.enumerate() {
                bytes.set(index, if bits >> (8 * byte) & 0xff == 0 { 0 } else { origin });
            }
        });
    }

    /// Answers with `f` of the origins of each lane's bytes.
    fn load(
        &mut self,
        scene: &Scene,
        view: &mut View,
        size: u8,
        f: impl Fn(&[Origin], (usize, u64), &mut [Option<(usize, u64)>]) -> u64,
    ) {
        let all_set = |region: u64| self.regions.get(region as usize).is_none_or(|bytes| bytes.unset == 0);
        if view.operand(0).uniform().is_some_and(all_set) {
            return view.answer(|_| 0);
        }
        scene.each_region(view, |region, lanes| {
            let (bytes, offsets) = (&self.regions[region], view.operand(1));
            lanes.iter().for_each(|lane| {
                let origins = &bytes.origins[bytes.span(view.first() + lane, offsets.get(lane), size)];
                self.answers[lane] = f(origins, (region, offsets.get(lane)), &mut self.first_read);
            });
        });
        view.answer(|lane| self.answers[lane]);
    }
}
