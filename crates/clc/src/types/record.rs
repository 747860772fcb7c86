//! Structs and unions: where C puts their members, and the SPIR-V struct that has the same layout.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::table::{Qualified, Shape, Type, Types};
use crate::text::Symbol;

#[derive(Clone, Copy)]
pub struct Member {
    /// `None` for an anonymous struct or union.
    pub name: Option<Symbol>,
    pub ty: Qualified,
    pub offset: u64,
    /// Its index among the fields, if it is one.
    pub field: Option<u32>,
}

/// A member before it has a place.
pub struct Declared {
    pub name: Option<Symbol>,
    pub ty: Qualified,
    pub align: u32,
}

#[derive(Default)]
pub struct Record {
    pub tag: Option<Symbol>,
    /// The first typedef of it, which names one that has no tag.
    pub alias: Option<Symbol>,
    pub is_union: bool,
    pub is_complete: bool,
    pub members: Vec<Member>,
    /// For each name, the index of the member that has it or holds it.
    pub names: HashMap<Symbol, usize>,
    pub size: u64,
    pub align: u32,
    pub depth: u32,
    /// The members of the SPIR-V struct, padding included. A union has only its most aligned member.
    pub fields: Vec<Type>,
    /// Whether the fields follow one another with no alignment.
    pub is_packed: bool,
    /// The alignment that SPIR-V gives the struct.
    field_align: u32,
    /// Whether any member, however deep, is `const`.
    pub has_const: bool,
    /// Something in it that a host cannot pass to a kernel.
    pub unpassable: Option<&'static str>,
    pub has_pointer: bool,
}

impl Types {
    pub fn declare_record(&mut self, tag: Option<Symbol>, is_union: bool) -> Type {
        self.records.push(Record { tag, is_union, align: 1, field_align: 1, ..Record::default() });
        self.intern(Shape::Record(self.records.len() - 1))
    }

    pub fn record(&self, ty: Type) -> Option<&Record> {
        if let Shape::Record(index) = self.shape(ty) { Some(&self.records[index]) } else { None }
    }

    pub fn record_mut(&mut self, ty: Type) -> Option<&mut Record> {
        if let Shape::Record(index) = self.shape(ty) { Some(&mut self.records[index]) } else { None }
    }

    /// The member that has a name, or the anonymous one that holds it, with its index.
    pub fn member(&self, ty: Type, name: Symbol) -> Option<(usize, Member)> {
        let record = self.record(ty)?;
        record.names.get(&name).map(|&index| (index, record.members[index]))
    }

    fn field_align(&self, ty: Type) -> u32 {
        self.record(self.innermost(ty)).map_or(self.align(ty), |record| record.field_align)
    }

    /// Lays a record out. `align` is the least that it must have.
    pub fn complete_record(&mut self, ty: Type, declared: &[Declared], mut align: u32) {
        let Some(mut record) = self.record_mut(ty).map(core::mem::take) else { return };
        for (index, member) in declared.iter().enumerate() {
            let offset = if record.is_union { 0 } else { record.size.next_multiple_of(member.align.into()) };
            record.size = record.size.max(offset + self.size(member.ty.ty));
            align = align.max(member.align);
            record.has_const |=
                member.ty.is_const || self.record(self.innermost(member.ty.ty)).is_some_and(|it| it.has_const);
            record.members.push(Member { name: member.name, ty: member.ty, offset, field: None });
            match (member.name, self.record(member.ty.ty)) {
                (None, Some(inner)) => record.names.extend(inner.names.keys().map(|&name| (name, index))),
                (name, _) => record.names.extend(name.map(|name| (name, index))),
            }
        }
        (record.size, record.align, record.is_complete) = (record.size.next_multiple_of(align.into()), align, true);
        if !self.place_fields(&mut record) {
            record.is_packed = true;
            self.place_fields(&mut record);
        }
        record.depth = 1 + record.fields.iter().map(|&field| self.depth(field)).max().unwrap_or(0);
        let held = declared.iter().filter(|member| self.record(self.innermost(member.ty.ty)).is_some());
        record.depth = held.map(|member| 1 + self.depth(member.ty.ty)).fold(record.depth, u32::max);
        self.record_mut(ty).into_iter().for_each(|place| core::mem::swap(place, &mut record));
    }

    /// Says whether SPIR-V's rules put each field where C's do.
    fn place_fields(&mut self, record: &mut Record) -> bool {
        let sized = (0..record.members.len()).filter(|&index| self.size(record.members[index].ty.ty) > 0);
        let mut chosen: Vec<usize> = sized.collect();
        if record.is_union {
            let key =
                |&index: &usize| (self.align(record.members[index].ty.ty), self.size(record.members[index].ty.ty));
            chosen = chosen.into_iter().rev().max_by_key(key).into_iter().collect();
        }
        (record.fields, record.field_align) = (Vec::new(), 1);
        let mut end = 0u64;
        for index in chosen.into_iter().map(Some).chain([None]) {
            let member = index.map(|index| &mut record.members[index]);
            let align = member.as_ref().map_or(record.field_align, |member| self.field_align(member.ty.ty));
            let align = if record.is_packed { 1 } else { align };
            let offset = member.as_ref().map_or(record.size, |member| member.offset);
            if !offset.is_multiple_of(align.into()) {
                return false;
            } else if end.next_multiple_of(align.into()) < offset || record.is_union && end < offset {
                record.fields.push(self.array(Type::CHAR, Some(offset - end)));
            }
            if let Some(member) = member {
                member.field = Some(record.fields.len() as u32);
                record.fields.push(self.as_field(member.ty.ty));
                (end, record.field_align) = (offset + self.size(member.ty.ty), record.field_align.max(align));
            }
        }
        true
    }
}
