//! Profiles as JSON. Totals have every count by its name; a line and an access have those that are not zero.

use alloc::string::String;

use serde_json::{Value, json};

use super::Profiler;
use super::counts::{Count, Counts};
use super::data::{Access, Line, Moment, Profile};
use crate::scene::space_name;

impl Profiler {
    /// The totals and the profiles as JSON, as the command's `--json` gives them.
    pub fn json(&self) -> Value {
        Self::json_of_parts(&[self.json_part()])
    }

    /// What the driver in one process passes on to `spirloom exec`. It is not a stable interface.
    #[doc(hidden)]
    pub fn json_part(&self) -> Value {
        let profiles = self.profiles();
        let all = profiles.iter().map(|profile| profile.totals).sum();
        json!({
            "terms": Value::from_iter(Count::ALL.iter().map(|count| (String::from(count.name()), count.terms(&all)))),
            "kernels": Value::from_iter(profiles.iter().map(kernel)),
        })
    }

    /// As [`json`](Self::json), for the profilers of several processes.
    #[doc(hidden)]
    pub fn json_of_parts(parts: &[Value]) -> Value {
        let sum = |count: Count, term: usize| {
            parts.iter().filter_map(|part| part["terms"][count.name()][term].as_u64()).fold(0, u64::saturating_add)
        };
        let kernels = parts.iter().filter_map(|part| part["kernels"].as_array()).flatten();
        json!({
            "totals": Value::from_iter(Count::ALL.iter().map(|&count| entry(count, [sum(count, 0), sum(count, 1)]))),
            "kernels": Value::from_iter(kernels.cloned()),
        })
    }
}

fn entry(count: Count, terms: [u64; 2]) -> (String, Value) {
    (count.name().into(), if count.is_whole() { json!(terms[0]) } else { json!(count.of_terms(terms)) })
}

fn counts(counts: &Counts, wanted: impl Iterator<Item = Count>) -> Value {
    wanted.map(|count| entry(count, count.terms(counts))).collect()
}

fn kernel(profile: &Profile) -> Value {
    let timeline = &profile.timeline;
    json!({
        "name": profile.name,
        "launches": profile.launches,
        "work_items": profile.work_items,
        "group_size": profile.group_size,
        "totals": counts(&profile.totals, Count::ALL.iter().copied()),
        "lines": Value::from_iter(profile.lines.iter().map(|it| line(profile, it))),
        "accesses": Value::from_iter(profile.accesses.iter().map(|it| access(profile, it))),
        "timeline": {
            "group": timeline.group,
            "work_items": timeline.work_items,
            "moments": Value::from_iter(timeline.moments.iter().map(|it| moment(profile, it))),
            "cut_short": timeline.is_cut_short,
        },
    })
}

fn line(profile: &Profile, line: &Line) -> Value {
    json!({
        "file": profile.file_name(line.file),
        "line": line.line,
        "counts": counts(&line.counts, Count::notable(&line.counts)),
    })
}

fn access(profile: &Profile, access: &Access) -> Value {
    let sample = &access.sample;
    json!({
        "file": profile.file_name(access.place.file),
        "line": access.place.line,
        "column": access.place.column,
        "variable": access.variable,
        "space": space_name(access.space),
        "direction": access.direction.name(),
        "size": access.size,
        "element_size": access.element_size,
        "pattern": access.pattern.name(),
        "mixed": access.is_mixed,
        "strides": access.strides,
        "warps": access.warps,
        "blocks_per_warp": access.blocks_per_warp(),
        "counts": counts(&access.counts, Count::notable(&access.counts)),
        "sample": {
            "group": sample.group,
            "items": Value::from_iter(sample.offsets.iter().map(|&(item, _)| item)),
            "offsets": Value::from_iter(sample.offsets.iter().map(|&(_, offset)| offset as i64)),
            "bank_conflicts": sample.bank_conflicts,
        },
    })
}

fn moment(profile: &Profile, moment: &Moment) -> Value {
    json!({
        "file": profile.file_name(moment.file),
        "line": moment.line,
        "active": Value::from_iter(moment.active.iter().map(|run| [run.start, run.end])),
        "barrier": moment.is_barrier,
    })
}
