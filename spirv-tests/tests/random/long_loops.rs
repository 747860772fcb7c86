//! Straight loops of many turns, which the engine runs several turns at a time wherever that changes nothing.

use crate::generate::Generator;

/// The words of the private array that such loops work on.
pub const SPAN: usize = 256;
/// A counter is never outside 0 to this.
const MOST: u32 = 60;

impl Generator {
    /// A loop around `body`, with the counter `k`.
    fn around(&mut self, body: &str) -> String {
        let (ty, step) = (self.pick(&["int", "uint", "size_t", "long"]), self.pick(&[1, 1, 1, 2, 3]));
        let end = match self.rng.u8(..4) {
            0 => self.rng.u32(3..MOST - 3).to_string(),
            1 => format!("(uint){} % {}", self.uniform(), MOST - 3),
            _ => format!("{} + (uint){} % 24", MOST - 27, self.uniform()),
        };
        let control = match self.rng.u8(..7) {
            0 => format!("k = end + 2; k > 2; k -= {step}"),
            1 => "k = 0; k != end; k++".into(),
            2 => format!("k = 1; k <= end; k += {step}"),
            3 => format!("k = end + 3; !(k < 3); k -= {step}"),
            4 => {
                return format!("{{ {ty} k = 0, end = {end}; do {{ {body} }} while ((k += {step}) < end); v7 += k; }}");
            }
            _ => format!("k = 0; k < end; k += {step}"),
        };
        format!("{{ {ty} k, end = {end}; for ({control}) {{ {body} }} v7 += k; }}")
    }

    fn term(&mut self, element: &str) -> String {
        let lane = self.pick(&["id", "id", "id", "0", "0", "id % 16", "id / 16", "id / 8", "id % 8", "2 * id"]);
        let turn =
            self.pick(&["k", "k", "k * 16", "k * (first % 9)", "100 - k", "(size_t)(uint)k * 3", "(uchar)(k + 220)"]);
        let index =
            if self.rng.bool() { format!("({lane}) + ({turn})") } else { format!("(int)({turn}) + (int)({lane})") };
        format!("(uint)((global const {element} *)in)[{index}]")
    }

    /// One that adds up what it loads.
    pub fn summing_loop(&mut self) -> String {
        let element = self.pick(&["uint", "uint", "uchar", "char", "short", "ushort"]);
        let (a, b) = (self.term(element), self.term(element));
        let other = self.pick(&[&b[..], &b, &b, &a, "second", "1"]);
        let around = self.around(&format!("total += {a} * {other};"));
        format!("{{ uint total = {}; {around} {} += total; }}", self.expression(1), self.slot(0))
    }

    fn element(&mut self) -> String {
        let turn = self.pick(&["k", "k", "k", "2 * k", "60 - k", "k * (first % 3)"]);
        let start = self.pick(&["0", "0", "1", "64", "128", "first % 2", "first % 2 * 128"]);
        match self.rng.u8(..6) {
            0 => format!("((uchar *)span)[{start} + {turn}]"),
            _ => format!("span[{start} + {turn}]"),
        }
    }

    /// One that works along the private array, where a turn may or may not need what an earlier one wrote.
    pub fn sweeping_loop(&mut self) -> String {
        let mut body = String::new();
        for _ in 0..self.rng.u8(1..4) {
            let (a, b) = (self.element(), if self.rng.bool() { self.term("uint") } else { "(uint)k * second".into() });
            let operator = self.pick(&["+", "^", "*"]);
            body += &match self.rng.u8(..6) {
                0 => format!("total {operator}= {a} + {b};"),
                1 => format!("most = max(most, {a} {operator} {b});"),
                2 => format!("{a} += {b};"),
                _ => format!("{} = {a} {operator} {b};", self.element()),
            };
        }
        let (around, slot) = (self.around(&body), self.slot(0));
        let digest = format!("for (uint k = 0; k < {SPAN}; k++) total += span[k] * (k | 1);");
        format!("{{ uint total = 1, most = 0; {around} {digest} {slot} += total ^ most; }}")
    }
}
