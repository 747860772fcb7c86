//! Random expressions. None has a side effect or a result that C leaves open, and each may be of any integer type.

use crate::generate::Generator;
use crate::{INPUT_WORDS, SLOTS};

pub const TYPES: [&str; 8] = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"];
const EDGES: [u64; 12] =
    [0, 1, 2, 7, 16, 255, 0x8000, 0xffff, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff, 0x8000_0000_0000_0000];

impl Generator {
    /// The same for all the work-items of a group.
    pub fn uniform(&mut self) -> String {
        match self.rng.u8(..8) {
            0 => "first".into(),
            1 | 6 => "second".into(),
            7 => format!("((global const long *)in)[{}]", self.rng.u8(..)),
            2 => format!("get_group_id({})", self.rng.u8(..2)),
            3 => format!("in[{}]", self.rng.u8(..)),
            _ => self.constant(),
        }
    }

    fn constant(&mut self) -> String {
        match self.rng.u8(..4) {
            0 => format!("{:#x}UL", self.pick(&EDGES)),
            1 => format!("{}u", self.rng.u32(..)),
            _ => self.rng.i32(0..40).to_string(),
        }
    }

    /// One of the counters of the loops around, each of which is below 64.
    fn counter(&mut self) -> String {
        if self.counters.is_empty() {
            return self.rng.u8(..64).to_string();
        }
        self.counters[self.counters.len() - 1 - self.rng.usize(..self.counters.len()) / 2].clone()
    }

    fn leaf(&mut self) -> String {
        if self.rng.u8(..4) < self.uniform_leaves {
            return self.uniform();
        }
        match self.rng.u8(..12) {
            0..=4 => self.scalar(),
            5 => "id".into(),
            6 => format!("{}({})", self.pick(&["get_global_id", "get_local_id"]), self.rng.u8(..5) / 3),
            7 => self.counter(),
            8 => self.uniform(),
            _ => self.constant(),
        }
    }

    pub fn scalar(&mut self) -> String {
        format!("v{}", self.rng.usize(..TYPES.len()))
    }

    /// Something private that can be assigned.
    pub fn place(&mut self, depth: u32) -> String {
        match self.rng.u8(..16) {
            0 => format!("words[{}]", self.index(depth, 8)),
            1 => format!("bytes[{}]", self.index(depth, 11)),
            2 => format!("{}.{}", self.pick(&["r", "s"]), self.pick(&["a", "b", "d"])),
            3 => format!("r.c[{}]", self.index(depth, 3)),
            4 => format!("{}.s{}", self.pick(&["quad", "halves"]), self.rng.u8(..4)),
            5 => "(*cell)".into(),
            _ => self.scalar(),
        }
    }

    pub fn index(&mut self, depth: u32, len: usize) -> String {
        match self.rng.u8(..4) {
            0 => format!("(uint){} % {len}", self.expression(depth)),
            1 => format!("{} % {len}", self.counter()),
            _ => self.rng.usize(..len).to_string(),
        }
    }

    /// An index into the input that leaves room for four elements, in a shape that the engine may treat specially.
    pub fn input_index(&mut self, depth: u32) -> String {
        let (id, near) = (format!("({})id", self.pick(&["int", "uint", "size_t"])), self.rng.u8(..20));
        match self.rng.u8(..9) {
            0 => format!("{id} + {near}"),
            1 => format!("{id} + {}", self.counter()),
            2 | 3 => format!("{id} * {} + {}", self.pick(&[2, 3, 4, 5, 12]), self.counter()),
            4 => format!("(uchar)({id} * {} + {near})", self.rng.u8(1..4)),
            5 => format!("(uint)({id} - {near}) % 1000"),
            6 => format!("min(max((int)id - {near}, 0), 300)"),
            7 => format!("2000 - {id} * {}", self.rng.u8(..3)),
            _ => format!("(uint){} % {}", self.expression(depth), INPUT_WORDS - 4),
        }
    }

    /// One of the work-item's own elements of the output.
    pub fn slot(&mut self, depth: u32) -> String {
        let slot = self.index(depth, SLOTS);
        self.output(&slot)
    }

    pub fn condition(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        match self.rng.u8(..8) {
            0 | 1 if depth > 0 => {
                format!("({} {} {})", self.condition(inner), self.pick(&["&&", "||", "&", "|"]), self.condition(inner))
            }
            2 => format!("((uint){} % {} == 0)", self.expression(inner), self.rng.u8(2..9)),
            3 => {
                let (ty, test) = (self.pick(&["int", "uint", "size_t"]), self.pick(&["<", "<=", "==", ">"]));
                format!("(({ty})get_{}_id(0) {test} ({ty})({} % 70))", self.pick(&["global", "local"]), self.uniform())
            }
            4 => format!("(({} & 2) != 0)", self.uniform()),
            _ => {
                let (ty, test) = (self.pick(&TYPES), self.pick(&["<", "<=", ">", ">=", "!="]));
                format!("(({ty}){} {test} ({ty}){})", self.expression(inner), self.expression(inner))
            }
        }
    }

    pub fn expression(&mut self, depth: u32) -> String {
        let Some(inner) = depth.checked_sub(1).filter(|_| self.rng.u8(..6) != 0) else { return self.leaf() };
        let (unsigned, bits) = self.pick(&[("uint", 32), ("uint", 32), ("ulong", 64)]);
        let any = self.pick(&["int", "uint", "int", "uint", "long", "ulong"]);
        let a = self.expression(inner);
        match self.rng.u8(..25) {
            0..=5 => {
                let operator = self.pick(&["+", "+", "-", "*", "&", "|", "^"]);
                format!("(({unsigned}){a} {operator} ({unsigned}){})", self.expression(inner))
            }
            6 => format!("(({unsigned}){a} << ({} & {}))", self.leaf(), bits - 1),
            7 => format!("(({any}){a} >> ({} & 31))", self.leaf()),
            8 => format!("{}_{any}({a}, {})", self.pick(&["div", "rem"]), self.leaf()),
            9 => format!("(({any}){a} {} {})", self.pick(&["/", "%"]), self.rng.u32(1..700)),
            10 | 11 => format!("(({}){a})", self.pick(&TYPES)),
            12 => format!("({} ? ({any}){a} : ({any}){})", self.condition(inner), self.expression(inner)),
            13 => format!("{}(({any}){a}, ({any}){})", self.pick(&["min", "max"]), self.leaf()),
            14 => format!("{}((uint){a}, (uint){})", self.pick(&["rotate", "mul_hi"]), self.leaf()),
            15 => format!("({}((uint){a}) + {})", self.pick(&["popcount", "clz"]), self.condition(inner)),
            16 => {
                let (b, c, sum) = (self.leaf(), self.leaf(), self.pick(&["+", "-"]));
                format!("((int)(((float)(short){a} {sum} (float)(uchar){b}) * 0.37f {sum} (float)(char){c}))")
            }
            17 => self.place(inner),
            20 => format!("(({}){a} >> {})", self.pick(&["long", "ulong"]), self.rng.u8(..64)),
            21 => format!("(({unsigned}){a} << {})", self.rng.u8(..bits)),
            22 => format!("(({unsigned}){a} & {:#x}UL)", u64::MAX >> self.rng.u8(..64) << self.pick(&[0, 0, 1, 4])),
            // A rotation and a choice of bits, as C spells them, and what only looks like one.
            23 => {
                let (x, join) = (self.leaf(), self.pick(&["|", "|", "^", "+"]));
                let count = if self.rng.bool() { self.rng.u8(..bits).to_string() } else { self.leaf() };
                let whole = self.pick(&[0, bits, bits, bits - 1]);
                let [up, down] = [format!("(uint){count}"), format!("{whole}u - (uint){count}")];
                format!("((({unsigned}){x} << (({up}) % {bits})) {join} (({unsigned}){x} >> (({down}) % {bits})))")
            }
            24 => {
                let (mask, b, join) = (self.leaf(), self.leaf(), self.pick(&["|", "^", "+"]));
                let other = if self.rng.u8(..4) == 0 { self.leaf() } else { mask.clone() };
                format!("((({unsigned}){a} & ({unsigned}){mask}) {join} (({unsigned}){b} & ~({unsigned}){other}))")
            }
            _ => {
                let element = self.pick(&["uint", "uint", "int", "uchar", "char", "short", "ushort"]);
                format!("((global const {element} *)in)[{}]", self.input_index(inner))
            }
        }
    }
}
