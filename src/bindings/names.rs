//! What the writers of bindings for Rust and for C both need. It is not a stable interface.

use alloc::collections::BTreeSet;
use alloc::string::String;

use crate::Param;

/// Hands out identifiers that are plain ASCII and differ from one another, whatever a module calls things.
pub struct Names(BTreeSet<String>);

impl Names {
    /// With these words taken, which spaces part.
    pub fn without(reserved: &str) -> Self {
        Self(reserved.split_ascii_whitespace().map(String::from).collect())
    }

    /// `name`, with `_` for each character that may not be in it, and followed by as many as make it new.
    pub fn claim(&mut self, name: &str) -> String {
        let mut name: String = name.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect();
        if name.bytes().next().is_none_or(|first| first.is_ascii_digit()) {
            name.insert(0, '_');
        }
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}

/// Whether a parameter's integers are signed, unless a `typedef` hides it. Only the spelling of its type says.
pub fn is_signed(param: &Param) -> Option<bool> {
    let spelling = param.type_name()?.trim_end_matches('*');
    let lengths = ["", "2", "3", "4", "8", "16"];
    let is_built_in = |spelling: &str| {
        let mut lengths_given = ["char", "short", "int", "long"].into_iter().filter_map(|it| spelling.strip_prefix(it));
        lengths_given.any(|length| lengths.contains(&length))
    };
    match spelling.strip_prefix('u') {
        Some(rest) => is_built_in(rest).then_some(false),
        None => is_built_in(spelling).then_some(true),
    }
}

/// The kernel as its source declares it, fit for one line of a comment in either language.
pub fn declaration(kernel: &crate::KernelInfo) -> String {
    let params: alloc::vec::Vec<_> = kernel.params().iter().map(|param| alloc::format!("{param}")).collect();
    let text = alloc::format!("kernel void {}({})", kernel.name(), params.join(", "));
    text.replace(|it: char| !it.is_ascii_alphanumeric() && !" *,()[]_".contains(it), "_")
}
