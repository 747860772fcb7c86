//! Random kernels that are free of races, always end, and mean the same in OpenCL C and in C.
//!
//! A work-item writes only its own slots of the output, and local memory only between barriers. Every loop has a
//! counter of its own that nothing else assigns.

use std::fmt::Write;

use crate::expressions::TYPES;
use crate::long_loops::SPAN;
use crate::{MAX_GROUP, SLOTS};

/// The sizes of a range and of its work-groups.
const RANGES: [([usize; 3], [usize; 3]); 12] = [
    ([1, 1, 1], [1, 1, 1]),
    ([7, 1, 1], [7, 1, 1]),
    ([90, 1, 1], [30, 1, 1]),
    ([37, 1, 1], [37, 1, 1]),
    ([45, 1, 1], [3, 1, 1]),
    ([96, 1, 1], [32, 1, 1]),
    ([256, 1, 1], [64, 1, 1]),
    ([600, 1, 1], [600, 1, 1]),
    ([16, 16, 1], [8, 8, 1]),
    ([32, 8, 1], [16, 4, 1]),
    ([70, 3, 1], [35, 1, 1]),
    ([6, 5, 4], [3, 5, 2]),
];
/// The most times that any statement runs in a work-item.
const MAX_TURNS: u32 = 130;

pub struct Kernel {
    pub name: String,
    pub source: String,
    pub global: [usize; 3],
    pub local: [usize; 3],
    pub arguments: [u32; 2],
    pub has_barriers: bool,
}

pub struct Generator {
    pub rng: fastrand::Rng,
    /// Those of the loops around the statement at hand.
    pub counters: Vec<String>,
    /// Of the next expression's leaves, how many in four are uniform at the least.
    pub uniform_leaves: u8,
    /// Of eight statements, how many are formulas.
    formulas: u8,
    text: String,
    names: u32,
    statements_left: u32,
    /// Whether a work-item's slots lie together.
    has_rows: bool,
    has_barriers: bool,
}

/// What holds at a statement.
#[derive(Clone, Copy)]
struct Scope {
    depth: u32,
    turns: u32,
    /// Whether all of a work-group's work-items come here together, and have to go on together.
    is_converged: bool,
    can_break: bool,
    /// The label of a point further on that may be jumped to.
    escape: Option<u32>,
}

pub fn kernel(seed: u64) -> Kernel {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (global, local) = RANGES[rng.usize(..RANGES.len())];
    let (has_rows, has_barriers, arguments) = (rng.bool(), rng.u8(..3) == 0, [rng.u32(..40), rng.u32(..)]);
    let statements_left = rng.u32(4..40);
    let formulas = [0, 1, 1, 6][rng.usize(..4)];
    let mut generator = Generator {
        rng,
        counters: Vec::new(),
        uniform_leaves: 0,
        formulas,
        text: String::new(),
        names: 0,
        statements_left,
        has_rows,
        has_barriers,
    };
    let name = format!("k{seed}");
    generator.function(&name);
    Kernel { name, source: generator.text, global, local, arguments, has_barriers }
}

/// Appends a line, whose arguments may use the generator.
macro_rules! line {
    ($generator:ident, $($format:tt)*) => {{
        let line = format!($($format)*);
        writeln!($generator.text, "{line}").unwrap();
    }};
}

impl Generator {
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn output(&self, slot: &str) -> String {
        if self.has_rows { format!("out[id * {SLOTS} + {slot}]") } else { format!("out[({slot}) * count + id]") }
    }

    fn name(&mut self) -> u32 {
        self.names += 1;
        self.names
    }

    fn function(&mut self, name: &str) {
        line!(self, "kernel void {name}(global const uint *in, global uint *out, uint first, uint second) {{");
        let linear = |kind: &str| {
            format!(
                "(get_{kind}_id(2) * get_{kind}_size(1) + get_{kind}_id(1)) * get_{kind}_size(0) + get_{kind}_id(0)"
            )
        };
        let volume = |kind: &str| format!("get_{kind}_size(0) * get_{kind}_size(1) * get_{kind}_size(2)");
        line!(
            self,
            "{} id = {}, count = {};",
            self.pick(&["int", "uint", "size_t"]),
            linear("global"),
            volume("global")
        );
        if self.has_barriers {
            line!(self, "local uint shared[{MAX_GROUP}];\nuint me = {}, peers = {};", linear("local"), volume("local"));
        }
        for (number, ty) in TYPES.iter().enumerate() {
            let value = if self.rng.bool() { self.uniform() } else { format!("in[id + {number}]") };
            line!(self, "{ty} v{number} = {value};");
        }
        line!(self, "uint words[8] = {{1, first, id, 4}}, *cell = words + 3;\nuchar bytes[11] = {{v1, 2, v0}};");
        line!(self, "uint span[{SPAN}] = {{id, first, second}};");
        line!(self, "Record r = {{v1, second, {{1, v2, 3}}, v7}}, s = r;");
        line!(self, "uint4 quad = {{id, 2, v5, first}};\nushort4 halves = {{v3, 6, id, 8}};");
        let scope = Scope { depth: 0, turns: 1, is_converged: self.has_barriers, can_break: false, escape: None };
        while self.statements_left > 0 {
            self.statement(scope);
        }
        // Some of the state is left out, so that what computes it is dead.
        let state = ["v0 ^ v1 << 8", "v2 ^ (uint)v3 << 16", "v4", "v5", "v6 ^ v6 >> 32", "v7 ^ v7 >> 32"];
        let aggregates = ["words[0] + words[3] * 3 + words[7] * 5", "bytes[0] + bytes[10] * 3", "r.b + s.d + r.c[1]"];
        let vectors = ["quad.x + quad.y * 3 + quad.z * 5 + quad.w * 7", "halves.x + halves.y * 3 + halves.w * 5"];
        for (slot, value) in state.iter().chain(&aggregates).chain(&vectors).enumerate() {
            if self.rng.u8(..5) != 0 {
                line!(self, "{} += {value};", self.output(&slot.to_string()));
            }
        }
        line!(self, "}}");
    }

    fn block(&mut self, scope: Scope) {
        line!(self, "{{");
        for _ in 0..self.rng.u8(1..4) {
            self.statement(Scope { depth: scope.depth + 1, ..scope });
        }
        line!(self, "}}");
    }

    fn statement(&mut self, scope: Scope) {
        self.statements_left = self.statements_left.saturating_sub(1);
        if self.rng.u8(..8) < self.formulas {
            return self.formula();
        }
        let can_nest = scope.depth < 4 && self.statements_left > 0;
        let apart = Scope { is_converged: false, ..scope };
        match self.rng.u8(..23) {
            0..=2 if can_nest => {
                line!(self, "if ({})", self.condition(2));
                self.block(apart);
                if self.rng.bool() {
                    line!(self, "else");
                    self.block(apart);
                }
            }
            3..=5 if can_nest && scope.turns * 3 <= MAX_TURNS => self.counted_loop(scope),
            6 if can_nest && scope.is_converged && scope.turns * 6 <= MAX_TURNS => self.loops_with_one_top(scope),
            6 if can_nest => self.tangle(apart),
            7 if can_nest => self.switch(apart),
            8 => self.leave(scope),
            9 | 10 if scope.is_converged => self.exchange(),
            11 | 12 => self.aggregate(),
            14 | 15 if scope.turns <= 5 => line!(self, "{}", self.summing_loop()),
            16 | 17 if scope.turns <= 3 => line!(self, "{}", self.sweeping_loop()),
            13 => line!(self, "{} {} {};", self.slot(1), self.pick(&["=", "+=", "^="]), self.expression(2)),
            _ => line!(self, "{} = {};", self.place(1), self.expression(3)),
        }
    }

    fn exchange(&mut self) {
        line!(self, "barrier(CLK_LOCAL_MEM_FENCE);\nshared[me] = {};", self.expression(2));
        let other = if self.rng.bool() { self.expression(1) } else { format!("(me + {})", self.rng.u8(..9)) };
        line!(self, "barrier(CLK_LOCAL_MEM_FENCE);\n{} = shared[(uint){other} % peers];", self.scalar());
    }

    /// Arithmetic of which every bit reaches the output. The engine treats uniform values apart, so some has only those.
    fn formula(&mut self) {
        self.uniform_leaves = self.pick(&[0, 2, 4, 4]);
        let (a, operator, b) = (self.expression(2), self.pick(&["+", "+", "-", "*", "^"]), self.expression(2));
        self.uniform_leaves = 0;
        line!(self, "{{ ulong all = (ulong){a} {operator} (ulong){b}; {} += all + (all >> 32) * 3; }}", self.slot(0));
    }

    fn aggregate(&mut self) {
        match self.rng.u8(..9) {
            0 => line!(self, "cell = {} ? words + {} : &r.b;", self.condition(1), self.index(1, 8)),
            1 => line!(self, "{{ uint by = {}, got = stir(cell, by); {} = got; }}", self.expression(1), self.scalar()),
            2 => line!(self, "{{ Record t = swapped(r, {}); r = s; s = t; }}", self.expression(1)),
            3 => line!(self, "quad = quad.yzwx * (uint){} + (quad >> 3);", self.expression(1)),
            4 => line!(self, "quad ^= ((global const uint4 *)in)[({}) / 4];", self.input_index(1)),
            5 => line!(self, "halves += ((global const ushort4 *)in)[id].wxyz;"),
            6 => {
                let (element, at) = (self.pick(&["uint", "uchar", "short"]), self.input_index(1));
                line!(self, "{{ global const {element} *at = (global const {element} *)in + ({at});");
                line!(self, "{} = (uint)at[1] - at[0] * 3u + at[2] * 5u; }}", self.scalar());
            }
            7 if self.has_rows => line!(self, "((global uint4 *)out)[id * 4 + 3] += quad;"),
            _ if self.has_rows => line!(self, "((global ushort4 *)out)[id * 8 + {}] = halves;", self.rng.u8(..8)),
            _ => line!(self, "quad.xy = quad.wz;"),
        }
    }

    fn counted_loop(&mut self, scope: Scope) {
        let (counter, most) = (format!("i{}", self.name()), (MAX_TURNS / scope.turns).min(self.pick(&[3, 5, 9, 60])));
        let kind = self.rng.u8(..5);
        let end = match kind {
            0 => most.to_string(),
            1 => format!("(uint){} % {most}", self.uniform()),
            2 => format!("((uint){} % 29 == 1 ? {most} : (uint)id % 3)", self.expression(1)),
            _ => format!("(uint){} % {most}", self.expression(1)),
        };
        let is_converged = scope.is_converged && kind < 2 && self.rng.bool();
        let (ty, step) = (self.pick(&["int", "uint", "size_t", "uchar"]), self.pick(&[1, 1, 1, 2]));
        let is_tested_last = self.rng.u8(..4) == 0;
        line!(self, "{{ {ty} {counter} = 0, {counter}_end = {end};");
        let test = format!("{counter} < {counter}_end");
        if is_tested_last {
            line!(self, "do");
        } else {
            line!(self, "for (; {test}; {counter} += {step})");
        }
        self.counters.push(counter.clone());
        self.block(Scope { turns: scope.turns * most, is_converged, can_break: !is_converged, ..scope });
        self.counters.pop();
        line!(
            self,
            "{}}}",
            if is_tested_last { format!("while (({counter} += {step}), {test});") } else { String::new() }
        );
    }

    /// A loop whose length varies, at the very start of one with barriers.
    fn loops_with_one_top(&mut self, scope: Scope) {
        let label = self.name();
        line!(self, "{{ uint turns{label} = 0, rounds{label} = 0;\ntop{label}:");
        self.block(Scope { turns: scope.turns * 6, is_converged: false, ..scope });
        let back = self.pick(&["top", "latch"]);
        line!(self, "if (++turns{label} < 3 && {}) goto {back}{label};\nturns{label} = 0;", self.condition(1));
        self.exchange();
        self.block(Scope { turns: scope.turns * 2, ..scope });
        line!(self, "if (++rounds{label} < 2) {{ latch{label}: goto top{label}; }} }}");
    }

    /// A loop with two entries, or a stretch that can be left by a jump.
    fn tangle(&mut self, scope: Scope) {
        let label = self.name();
        if self.rng.bool() || scope.turns * 3 > MAX_TURNS {
            self.block(Scope { escape: Some(label), ..scope });
            return line!(self, "after{label}:;");
        }
        let inside = Scope { turns: scope.turns * 3, ..scope };
        line!(self, "{{ uint turns{label} = 0;\nif ({}) goto middle{label};\ntop{label}:", self.condition(1));
        self.block(inside);
        line!(self, "middle{label}:");
        self.block(inside);
        line!(self, "if (++turns{label} < 3 && {}) goto top{label}; }}", self.condition(1));
    }

    fn switch(&mut self, scope: Scope) {
        line!(self, "switch ((uint){} % 5) {{", self.expression(1));
        for case in ["case 0:", "case 3: case 1:", "default:"] {
            line!(self, "{case}");
            self.block(scope);
            line!(self, "{}", self.pick(&["break;", "break;", ""]));
        }
        line!(self, "}}");
    }

    fn leave(&mut self, scope: Scope) {
        let jump = match (self.rng.u8(..4), scope.escape) {
            (0, Some(label)) => format!("goto after{label};"),
            (0..=2, _) if scope.can_break => self.pick(&["break;", "continue;"]).into(),
            _ if self.has_barriers => return,
            _ => format!("{{ {} = {}; return; }}", self.slot(0), self.expression(1)),
        };
        line!(self, "if ({}) {jump}", self.condition(1));
    }
}
