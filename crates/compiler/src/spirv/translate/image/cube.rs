//! From a direction to a place on a cube's face. The faces are +x, -x, +y, -y, +z and -z.

use engine::ops::{Op, Width};

use super::Translator;
use crate::ir::Value;

impl Translator<'_> {
    /// The face that a direction points at, and the coordinates there from 0 to 1. In a tie z wins over y, and y over x.
    pub(super) fn cube_face(&mut self, [x, y, z]: [Value; 3]) -> (Value, [Value; 2]) {
        let b = &mut self.b;
        let ([ax, ay, az], [nx, ny, nz]) = ([x, y, z].map(|r| b.magnitude(r)), [x, y, z].map(|r| b.negate_float(r)));
        let larger = b.binary(Op::Fmax, ax, ay);
        let (is_y, is_z) = (b.binary(Op::FLe, ax, ay), b.binary(Op::FLe, larger, az));
        let mut by_axis = |[of_x, of_y, of_z]: [Value; 3]| {
            let unless_z = b.select(is_y, of_y, of_x);
            b.select(is_z, of_z, unless_z)
        };
        let [major, length] = [[x, y, z], [ax, ay, az]].map(&mut by_axis);
        let [s_up, t_up, s_down, t_down] = [[nz, x, x], [ny, z, ny], [z, x, nx], [ny, nz, ny]].map(&mut by_axis);
        let [of_x, of_y, of_z] = [0, 2, 4].map(|face| b.constant(Width::W32, face));
        let unless_z = b.select(is_y, of_y, of_x);
        let (positive, is_down) = (b.select(is_z, of_z, unless_z), b.with_float(Op::FLt, major, 0.0));
        let on_face = [(s_down, s_up), (t_down, t_up)].map(|(down, up)| {
            let along = b.select(is_down, down, up);
            let share = b.binary(Op::FDiv, along, length);
            let half = b.with_float(Op::FMul, share, 0.5);
            b.with_float(Op::FAdd, half, 0.5)
        });
        // A truth value is -1.
        (b.binary(Op::Sub, positive, is_down), on_face)
    }

    /// The face and the indices of a texel that may lie one step past the edge of a face of `size` texels, so that
    /// filtering has no seams. Past a corner it is one of the three texels there.
    pub(super) fn across_edge(&mut self, face: Value, indices: [Value; 2], size: Value) -> [Value; 3] {
        let size = self.b.unary(Op::FFromS32, size);
        // The texel's centre, on a cube that reaches `size` from its middle.
        let [s, t] = indices.map(|index| {
            let index = self.b.unary(Op::FFromS32, index);
            let twice = self.b.binary(Op::FAdd, index, index);
            let centre = self.b.with_float(Op::FAdd, twice, 1.0);
            self.b.binary(Op::FSub, centre, size)
        });
        let [ns, nt, far] = [s, t, size].map(|value| self.b.negate_float(value));
        let axes = [[size, far, s, s, s, ns], [nt, nt, size, far, nt, nt], [ns, s, t, nt, size, far]];
        let direction = axes.map(|by_face| self.pick(&by_face, face));
        let (face, on_face) = self.cube_face(direction);
        let [x, y] = on_face.map(|share| {
            let at = self.b.binary(Op::FMul, share, size);
            self.b.unary(Op::PixelFloor, at)
        });
        [face, x, y]
    }
}
