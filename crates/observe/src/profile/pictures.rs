//! The page's pictures, in SVG.

use alloc::string::String;
use alloc::{format, vec::Vec};

use super::data::{Access, Profile};
use super::html::escape;
use super::model::{self, BANK_BYTES, BANKS, BLOCK_BYTES, Span, WARP};
use crate::scene::triple;

const WIDTH: f64 = 1000.0;

/// In the picture of an access: where its rows start, the tops of the two, and the size of a box in them.
const MARGIN: f64 = 96.0;
const ITEMS: f64 = 4.0;
const MEMORY: f64 = 76.0;
const BOX: f64 = 20.0;
const CELL: f64 = (WIDTH - MARGIN) / WARP as f64;

fn picture(label: &str, height: f64, body: &str) -> String {
    format!("<svg viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" aria-label=\"{label}\">\n{body}</svg>")
}

fn rectangle(class: &str, [x, y]: [f64; 2], [width, height]: [f64; 2]) -> String {
    format!("<rect class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\"/>")
}

fn line(class: &str, [x1, y1]: [f64; 2], [x2, y2]: [f64; 2]) -> String {
    format!("<line class=\"{class}\" x1=\"{x1:.1}\" y1=\"{y1:.1}\" x2=\"{x2:.1}\" y2=\"{y2:.1}\"/>")
}

fn text(class: &str, [x, y]: [f64; 2], words: &str) -> String {
    format!("<text class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\">{}</text>\n", escape(words))
}

/// A row for each moment of a group, with its source line and its active lanes.
pub fn timeline(profile: &Profile) -> String {
    const LEFT: f64 = 400.0;
    const TOP: f64 = 38.0;
    const ROW: f64 = 16.0;
    const SOURCE_CHARACTERS: usize = 48;
    let timeline = &profile.timeline;
    let (lane, height) =
        ((WIDTH - LEFT) / timeline.work_items.max(1) as f64, TOP + ROW * timeline.moments.len() as f64);
    let mut body = text("faint", [LEFT, 12.0], "work-items by local id, with a white line between warps");
    body += &text("faint", [0.0, TOP - 7.0], "line");
    for (index, moment) in timeline.moments.iter().enumerate() {
        let (y, source) = (TOP + ROW * index as f64, profile.source(moment.file, moment.line).trim());
        let source = source.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut shown: String = source.chars().take(SOURCE_CHARACTERS).collect();
        shown.extend((shown.len() < source.len()).then_some('\u{2026}'));
        body += &text("faint end", [26.0, y + 12.0], &format!("{}", moment.line));
        body += &text(if moment.is_barrier { "code barrier" } else { "code" }, [36.0, y + 12.0], &shown);
        body += &rectangle("wait", [LEFT, y + 1.0], [WIDTH - LEFT, ROW - 2.0]);
        for run in &moment.active {
            let (corner, size) = ([LEFT + lane * run.start as f64, y + 1.0], lane * run.len() as f64);
            body += &rectangle(if moment.is_barrier { "barrier" } else { "run" }, corner, [size, ROW - 2.0]);
        }
    }
    let labelled = if timeline.work_items <= WARP { 4 } else { WARP * timeline.work_items.div_ceil(16 * WARP) };
    for item in 0..timeline.work_items {
        let x = LEFT + lane * item as f64;
        body.extend(item.is_multiple_of(labelled).then(|| text("faint", [x, TOP - 7.0], &format!("{item}"))));
        body.extend((item > 0 && item.is_multiple_of(WARP)).then(|| line("warp", [x, TOP], [x, height])));
    }
    picture("The lanes of one work-group over time", height, &body)
}

fn spans(access: &Access) -> impl Iterator<Item = Span> {
    access.sample.offsets.iter().map(|&(item, offset)| Span { item, offset, size: access.size.into() })
}

/// A work-item's box, and a line from it to a place in the row below.
fn work_item(item: usize, target: f64) -> String {
    let x = MARGIN + CELL * (item % WARP) as f64;
    rectangle("run", [x + 1.0, ITEMS], [CELL - 2.0, BOX])
        + &text("inside middle", [x + CELL / 2.0, ITEMS + 14.0], &format!("{item}"))
        + &line("link", [x + CELL / 2.0, ITEMS + BOX], [target, MEMORY])
}

/// The picture of an access, with the names of its lower row and of what stands under that.
fn warp(access: &Access, [row, under]: [&str; 2], body: &str) -> String {
    let names = [(ITEMS + 14.0, "work-item"), (MEMORY + 14.0, row), (MEMORY + BOX + 15.0, under)];
    let names = names.map(|(y, name)| text("faint end", [MARGIN - 10.0, y], name)).concat();
    let label = format!("The addresses of one warp of group {}", triple(access.sample.group));
    picture(&label, MEMORY + BOX + 20.0, &(names + body))
}

/// A warp's work-items above the blocks of memory that they touch, each joined to its bytes.
pub fn blocks(access: &Access) -> String {
    let mut blocks: Vec<u64> = spans(access).flat_map(|span| span.units(BLOCK_BYTES)).collect();
    blocks.sort_unstable();
    blocks.dedup();
    let pitch = (WIDTH - MARGIN) / blocks.len().max(1) as f64;
    let gap = (pitch / 4.0).min(24.0);
    let byte = (pitch - gap) / BLOCK_BYTES as f64;
    let x_of = |offset: u64| {
        let index = blocks.partition_point(|&block| block < offset / BLOCK_BYTES);
        MARGIN + pitch * index as f64 + gap / 2.0 + byte * (offset % BLOCK_BYTES) as f64
    };

    let mut body = String::new();
    for (index, &block) in blocks.iter().enumerate() {
        let x = x_of(block * BLOCK_BYTES);
        body += &rectangle("block", [x, MEMORY], [pitch - gap, BOX]);
        if index > 0 && blocks[index - 1] + 1 != block && gap >= 12.0 {
            body += &text("faint middle", [x - gap / 2.0, MEMORY + 14.0], "\u{2026}");
        }
    }
    let mut marks = Vec::new();
    for span in spans(access) {
        let (start, end) = (x_of(span.offset), x_of(*span.units(1).end()) + byte);
        body += &rectangle("run", [start, MEMORY], [(end - start - 1.0).max(2.0), BOX]);
        body += &work_item(span.item, f64::midpoint(start, end));
        marks.push((span.offset, f64::midpoint(start, end)));
    }
    marks.sort_by_key(|mark| mark.0);
    let mut free = 0.0;
    for (offset, x) in marks {
        let label = format!("{}", offset / u64::from(access.element_size.max(1)));
        let half = 4.0 * label.len() as f64;
        if x - half >= free && x + half <= WIDTH {
            body += &text("faint middle", [x, MEMORY + BOX + 15.0], &label);
            free = x + half + 4.0;
        }
    }
    warp(access, ["memory", if access.element_size == 0 { "byte" } else { "element" }], &body)
}

/// A warp's work-items above the banks of local memory, each joined to the bank of its first word.
pub fn banks(access: &Access) -> String {
    let x_of = |bank: u64| MARGIN + CELL * bank as f64;
    let words = model::words_in_banks(&mut spans(access).flat_map(|span| span.units(BANK_BYTES)).collect());
    let mut body = String::new();
    for (bank, count) in (0..).zip(words) {
        let (class, ink) = match count {
            0 => ("wait", "faint middle"),
            2.. if access.sample.bank_conflicts > 0 => ("barrier", "inside middle"),
            _ => ("run", "inside middle"),
        };
        let middle = x_of(bank) + CELL / 2.0;
        body += &rectangle(class, [x_of(bank) + 1.0, MEMORY], [CELL - 2.0, BOX]);
        body += &text(ink, [middle, MEMORY + 14.0], &format!("{bank}"));
        body.extend((count > 0).then(|| text("middle", [middle, MEMORY + BOX + 15.0], &format!("{count}"))));
    }
    body.extend(spans(access).map(|span| work_item(span.item, x_of(span.offset / BANK_BYTES % BANKS) + CELL / 2.0)));
    warp(access, ["bank", "words wanted"], &body)
}
