//! Types as a programmer writes them.

use alloc::format;
use alloc::string::String;

use super::table::{Access, Qualified, Shape, Space, Type, Types};
use crate::text::Symbols;

impl Space {
    pub fn name(self) -> &'static str {
        match self {
            Space::Unstated | Space::Private => "private",
            Space::Global => "global",
            Space::Constant => "constant",
            Space::Local => "local",
            Space::Generic => "generic",
        }
    }
}

impl Types {
    pub fn name(&self, ty: Type, symbols: &Symbols) -> String {
        match self.shape(ty) {
            Shape::Error => "?".into(),
            Shape::Void => "void".into(),
            Shape::Sampler => "sampler_t".into(),
            Shape::Event => "event_t".into(),
            Shape::AtomicFlag => "atomic_flag".into(),
            Shape::Atomic(scalar) => format!("atomic_{}", scalar.name()),
            Shape::Number(scalar, 1) => scalar.name().into(),
            Shape::Number(scalar, width) => format!("{}{width}", scalar.name()),
            Shape::Image(image, Access::Read) => format!("read_only {}", image.name()),
            Shape::Image(image, Access::Write) => format!("write_only {}", image.name()),
            Shape::Image(image, Access::ReadWrite) => format!("read_write {}", image.name()),
            Shape::SampledImage(image) => image.name().into(),
            Shape::Pointer(to) => self.pointer_name(to, symbols),
            Shape::Array(element, length) => {
                let (whole, start) = (self.name(element, symbols), self.name(self.innermost(element), symbols));
                let length = length.map_or(String::new(), |length| format!("{length}"));
                format!("{start}[{length}]{}", &whole[start.len()..])
            }
            Shape::Record(index) => {
                let record = &self.records[index];
                let keyword = if record.is_union { "union" } else { "struct" };
                match (record.tag, record.alias) {
                    (Some(tag), _) => format!("{keyword} {}", symbols.text(tag)),
                    (None, Some(alias)) => symbols.text(alias).into(),
                    (None, None) => format!("{keyword} {{...}}"),
                }
            }
        }
    }

    fn pointer_name(&self, to: Qualified, symbols: &Symbols) -> String {
        let (name, space) = (self.name(to.ty, symbols), to.space.name());
        let others =
            ["", " const", " volatile", " const volatile"][usize::from(to.is_const) + 2 * usize::from(to.is_volatile)];
        if self.pointee(to.ty).is_some() {
            format!("{name}{space}{others} *")
        } else {
            format!("{space}{others} {name} *")
        }
    }
}
