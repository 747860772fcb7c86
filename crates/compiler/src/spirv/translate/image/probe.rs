//! Tells the checker of a pixel that is outside its image, where the language leaves the access undefined.

use engine::interface::{Addressing, Sampler};
use engine::ops::{Op, Width};

use super::{Image, Translator};
use crate::ir::Value;
use crate::probes::{Probe, Touch};

impl Translator<'_> {
    /// Only a sampler takes coordinates that are floats.
    pub(super) fn probe_pixel(
        &mut self,
        image: &Image,
        touch: Touch,
        sampler: Option<Value>,
        at: &[Value],
        is_float: bool,
    ) {
        if !self.is_checked() {
            return;
        }
        let is_inside = match sampler {
            Some(sampler) if is_float => self.is_within_edges(image, sampler, at),
            _ => self.is_inside(image, at),
        };
        let mut is_wrong = self.b.not(is_inside);
        if let Some(sampler) = sampler {
            let is_promised = self.addresses_by(sampler, Addressing::None);
            is_wrong = self.b.binary(Op::And, is_wrong, is_promised);
        }
        let [x, y, z] = [0, 1, 2].map(|axis| at[axis.min(at.len() - 1)]);
        let [width, height, depth] = image.descriptor.size;
        let low = self.b.insert_bits(None, Width::W64, 0, width);
        let both = self.b.insert_bits(Some(low), Width::W64, 32, height);
        let probe = Probe::Pixel { touch, axes: at.len() as u8, is_float };
        self.tell_if(is_wrong, probe, &[image.start[0], x, y, z, both, depth]);
    }

    /// The far edge is in no pixel, but is as good a place to filter at as the near one.
    fn is_within_edges(&mut self, image: &Image, sampler: Value, at: &[Value]) -> Value {
        let [is_normalized, is_linear] = [Sampler::NORMALIZED, Sampler::LINEAR].map(|it| self.has_flag(sampler, it));
        let ([zero, one], mut all) = ([0.0, 1.0].map(|it| self.b.float(Width::W32, it)), self.b.truth(true));
        for (&at, size) in at.iter().zip(image.descriptor.size) {
            let size = self.b.unary(Op::FFromS32, size);
            let end = self.b.select(is_normalized, one, size);
            let [before, up_to] = [Op::FLt, Op::FLe].map(|op| self.b.binary(op, at, end));
            let (above, below) = (self.b.binary(Op::FLe, zero, at), self.b.select(is_linear, up_to, before));
            let both = self.b.binary(Op::And, above, below);
            all = self.b.binary(Op::And, all, both);
        }
        all
    }
}
