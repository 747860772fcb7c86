//! Finds what a launch's `args` give to each parameter. They are a list or a table, and in either an array of a
//! shader's descriptors can be one list, and its push constants one block.

use spirloom::{KernelInfo, Param, ParamKind};

use super::resolve::signature;
use crate::error::{Error, Result, counted};
use crate::parse::contents::hex;
use crate::parse::tree::{Entry, Node, Value};

/// What a table calls the block of push constants, whatever the shader does.
const PUSH_CONSTANTS: &str = "push_constants";

struct Matching<'k> {
    kernel: &'k KernelInfo,
    given: Vec<Option<Node>>,
}

/// For each parameter, its value; or `None` if it is left out, and may be.
pub(crate) fn in_order(launch: &Node, kernel: &KernelInfo) -> Result<Vec<Option<Node>>> {
    let (params, args) = (kernel.params(), launch.get("args"));
    let declared = |error: Error| error.with_help(format!("the kernel is {}", signature(kernel)));
    let mut matching = Matching { kernel, given: vec![None; params.len()] };
    match args {
        Some(args @ Node { value: Value::Table(entries), .. }) => {
            if params.iter().any(|param| param.name().is_none()) {
                return Err(declared(args.error("the module does not name its parameters; give a list")));
            }
            matching.by_name("", entries)?;
        }
        None if params.iter().all(Param::is_optional) => {}
        _ => {
            let listed = args.map_or(&[][..], Node::items);
            if !matching.by_position(listed)? {
                let (name, takes) = (kernel.name(), counted(params.len(), "argument"));
                return Err(declared(
                    args.unwrap_or(launch).error(format!("`{name}` takes {takes}, not {}", listed.len())),
                ));
            }
        }
    }
    match params.iter().zip(&matching.given).find(|(param, given)| given.is_none() && !param.is_optional()) {
        Some((param, _)) => {
            let message = format!("no argument is given for `{}`", param.name().unwrap_or_default());
            Err(declared(args.unwrap_or(launch).error(message)))
        }
        None => Ok(matching.given),
    }
}

impl Matching<'_> {
    fn give(&mut self, index: usize, node: &Node) -> Result<()> {
        match self.given[index].replace(node.clone()) {
            Some(_) => Err(node.error(format!("`{}` is given twice", self.kernel.params()[index]))),
            None => Ok(()),
        }
    }

    /// Gives whether there are as many values as parameters.
    fn by_position(&mut self, mut listed: &[Node]) -> Result<bool> {
        let (params, mut index) = (self.kernel.params(), 0);
        while let ([node, rest @ ..], Some(param)) = (listed, params.get(index)) {
            let starts_block = params.iter().position(|param| param.push_constant_offset().is_some()) == Some(index);
            let is_list = matches!(node.value, Value::List(_));
            if starts_block && rest.is_empty() && (is_list && index + 1 < params.len() || node.get("hex").is_some()) {
                return self.as_block(node).map(|()| true);
            } else if is_list && param.binding().is_some_and(|binding| binding.element == Some(0)) {
                index = self.as_array(index, node)?;
            } else {
                self.give(index, node)?;
                index += 1;
            }
            listed = rest;
        }
        Ok(listed.is_empty() && index == params.len())
    }

    /// A dotted key such as `pc.count` is a table within the table.
    fn by_name(&mut self, prefix: &str, entries: &[Entry]) -> Result<()> {
        let kernel = self.kernel;
        for Entry { key, place, node } in entries {
            let (name, params) = (format!("{prefix}{key}"), kernel.params().iter());
            let inner = format!("{name}.");
            let mut within = params.clone().filter(|param| param.aliases().any(|alias| alias.starts_with(&inner)));
            let holds_pushed = within.clone().any(|param| param.push_constant_offset().is_some())
                || name == PUSH_CONSTANTS && kernel.push_constant_size() > 0;
            match (kernel.position_of(&name), kernel.position_of(&format!("{name}[0]")), &node.value) {
                (Some(index), ..) => self.give(index, node)?,
                (_, Some(first), Value::List(_)) => self.as_array(first, node).map(drop)?,
                (_, Some(_), _) => return Err(node.expected("a list, with a value for each descriptor of the array")),
                (.., Value::Table(entries)) if holds_pushed && node.get("hex").is_none() => {
                    self.by_name("", entries)?
                }
                _ if holds_pushed => self.as_block(node)?,
                (.., Value::Table(entries)) if within.next().is_some() => self.by_name(&inner, entries)?,
                _ => return Err(Error::unknown("parameter", &name, params.filter_map(Param::name)).at(place)),
            }
        }
        Ok(())
    }

    /// Gives the index of the parameter after the array. A combined image and sampler takes two items.
    fn as_array(&mut self, first: usize, list: &Node) -> Result<usize> {
        let place = |param: &Param| param.binding().map(|binding| (binding.set, binding.binding));
        let params = &self.kernel.params()[first..];
        let count = params.iter().take_while(|param| place(param) == place(&params[0])).count();
        if list.items().len() > count {
            return Err(list.error(format!("the array takes at most {count}, not {}", list.items().len())));
        }
        (first..).zip(list.items()).try_for_each(|(index, node)| self.give(index, node)).map(|()| first + count)
    }

    /// Shares out the bytes of the block, or a list of all its numbers.
    fn as_block(&mut self, block: &Node) -> Result<()> {
        let (kernel, leaves) = (self.kernel, block.leaves());
        let pushed = || {
            kernel.params().iter().enumerate().filter_map(|(index, it)| Some((index, it, it.push_constant_offset()?)))
        };
        let part = |value: Value| Node { place: block.place.clone(), value };
        if let Some(digits) = block.get("hex") {
            let (bytes, size) = (block.only(&["hex"]).and_then(|_| hex(digits))?, kernel.push_constant_size());
            if bytes.len() < size {
                return Err(digits.error(format!("the push constants take {size} bytes, not {}", bytes.len())));
            }
            return pushed().try_for_each(|(index, param, offset)| {
                let size = if let ParamKind::Value(value) = param.kind() { value.size() } else { size_of::<u64>() };
                let node = part(Value::Text(::hex::encode(&bytes[offset..][..size])));
                self.give(
                    index,
                    &part(Value::Table(vec![Entry { key: "hex".into(), place: block.place.clone(), node }])),
                )
            });
        }
        let count = |param: &Param| match param.kind() {
            ParamKind::Value(value) => value.scalar().map_or(param.fields().len(), |_| value.components()),
            _ => 1,
        };
        let wanted = pushed().map(|(_, param, _)| count(param)).sum();
        if leaves.len() != wanted {
            return Err(block.error(format!(
                "the push constants are {}, not {}",
                counted(wanted, "number"),
                leaves.len()
            )));
        }
        let mut leaves = leaves.into_iter().cloned();
        pushed().try_for_each(|(index, param, _)| {
            match <[Node; 1]>::try_from(Vec::from_iter(leaves.by_ref().take(count(param)))) {
                Ok([only]) => self.give(index, &only),
                Err(several) => self.give(index, &part(Value::List(several))),
            }
        })
    }
}
