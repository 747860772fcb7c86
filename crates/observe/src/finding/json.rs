//! A finding for other programs to read.

use serde_json::{Value, json};

use super::{Action, Finding, Mark, Memory, WorkItem};

impl Finding {
    /// All of it as JSON, as the command's `--json` gives it.
    pub fn json(&self) -> Value {
        let mark =
            |mark: &Mark| json!({ "file": mark.file, "line": mark.line, "column": mark.column, "label": mark.label });
        let work_item = |item: &WorkItem| {
            json!({
                "global": item.global,
                "local": item.local,
                "group": item.group,
                "action": item.action.map(Action::name),
                "copy": item.is_copy,
            })
        };
        let memory = |memory: &Memory| {
            json!({
                "name": memory.name,
                "space": memory.space,
                "offset": memory.offset,
                "size": memory.size,
                "region_size": memory.len,
                "element": memory.element(),
                "elements": memory.elements(),
                "element_size": memory.element_size,
            })
        };
        json!({
            "class": self.class.name(),
            "severity": self.severity(),
            "message": self.message,
            "help": self.help,
            "kernel": self.kernel,
            "variable": self.variable,
            "work_item": self.work_item(),
            "group": self.group(),
            "count": self.count,
            "marks": Value::from_iter(self.marks.iter().map(mark)),
            "work_items": Value::from_iter(self.work_items.iter().map(work_item)),
            "memory": self.memory.as_ref().map(memory),
        })
    }
}
