//! Reads a job file and checks all of it that does not depend on the module.

pub(crate) mod addresses;
pub(crate) mod contents;
pub(crate) mod expect;
mod headers;
pub(crate) mod tree;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use spirloom::Device;

use self::contents::{SOURCES, contents};
use self::expect::{Check, Expectation, expectation};
use self::headers::Headers;
use self::tree::{Entry, Node, Value};
use crate::data::ElementType;
use crate::environment::Environment;
use crate::error::{Error, Place, Result};
use crate::formats::Format;
use crate::plan::{Buffer, Launch, Output};

/// NumPy's limit, which keeps every buffer within reach of a .npy file.
const MAX_AXES: usize = 32;

/// A launch as written. Its kernel and arguments mean something only once the module is built.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub(crate) table: Node,
    /// Everything but the kernel and the arguments. If the table has `groups`, they stand for the global size.
    pub(crate) launch: Launch,
}

/// What a job file says, with its data in memory.
#[derive(Clone, Debug)]
pub(crate) struct JobFile {
    pub(crate) module_path: PathBuf,
    pub(crate) module_place: Place,
    pub(crate) options: String,
    pub(crate) headers: Headers,
    pub(crate) points: u32,
    pub(crate) sub_group_size: Option<usize>,
    pub(crate) constants: Vec<Entry>,
    pub(crate) buffers: Vec<Buffer>,
    pub(crate) requests: Vec<Request>,
    pub(crate) outputs: Vec<Output>,
    pub(crate) expectations: Vec<Expectation>,
    pub(crate) data_files: Vec<PathBuf>,
}

impl JobFile {
    pub(crate) fn expects_build_failure(&self) -> bool {
        self.expectations.iter().any(|expectation| matches!(expectation.check, Check::BuildError(_)))
    }
}

pub(crate) fn job(text: &str, path: &Path, environment: &dyn Environment) -> Result<JobFile> {
    let root = Node::parse(text, path)?;
    // The version comes first, since a later format would have keys that this one does not know.
    if let Some(format) = root.get("format").filter(|format| format.count::<u64>().ok() != Some(1)) {
        return Err(format.expected("format 1").with_help("a later format needs a later release of Spirloom"));
    }
    root.only(&[
        "format",
        "module",
        "options",
        "headers",
        "points",
        "sub_group_size",
        "constants",
        "buffers",
        "launch",
        "output",
        "expect",
    ])?;
    let entries = |key| root.get(key).map_or(Ok(&[][..]), Node::entries);
    let items = |key| root.get(key).map_or(&[][..], Node::items).iter();

    let module = root.require("module")?;
    let mut buffers = entries("buffers")?.iter().map(|entry| buffer(entry, environment)).collect::<Result<Vec<_>>>()?;
    addresses::write(entries("buffers")?, &mut buffers)?;
    let named = Buffers::new(&buffers);
    let with_contents = entries("buffers")?.iter().map(|entry| &entry.node).chain(items("expect"));
    let job = JobFile {
        module_path: module.path()?,
        module_place: module.place.clone(),
        options: root.optional("options", Node::text)?.unwrap_or("").to_owned(),
        headers: root.optional("headers", |list| Headers::read(list, environment))?.unwrap_or_default(),
        points: root.optional("points", Node::count)?.unwrap_or(1),
        sub_group_size: root.optional("sub_group_size", sub_group_size)?,
        constants: entries("constants")?.to_vec(),
        requests: items("launch").map(request).collect::<Result<_>>()?,
        outputs: items("output").map(|table| output(table, &named)).collect::<Result<_>>()?,
        expectations: items("expect").map(|table| expectation(table, &named, environment)).collect::<Result<_>>()?,
        data_files: with_contents.filter_map(|table| table.get("file")).map(Node::path).collect::<Result<_>>()?,
        buffers,
    };
    if job.requests.is_empty() && !job.expects_build_failure() {
        return Err(root
            .error("the job has no launch")
            .with_help("add a [[launch]] with `kernel`, `global` and `args`"));
    }
    Ok(job)
}

fn sub_group_size(node: &Node) -> Result<usize> {
    let device = Device::default();
    let size = node.count().ok().filter(|&size| device.with_sub_group_size(size).is_some());
    size.ok_or_else(|| node.expected(&format!("a power of two up to {}", device.max_sub_group_size())))
}

/// A job's buffers, by index and by name.
pub(crate) struct Buffers<'a> {
    pub(crate) list: &'a [Buffer],
    indices: HashMap<&'a str, usize>,
    addresses: OnceCell<Vec<Option<u64>>>,
}

impl<'a> Buffers<'a> {
    pub(crate) fn new(list: &'a [Buffer]) -> Self {
        Self {
            list,
            indices: list.iter().map(|buffer| buffer.name.as_str()).zip(0..).collect(),
            addresses: OnceCell::new(),
        }
    }

    /// The index of the buffer that `node` names.
    pub(crate) fn find(&self, node: &Node) -> Result<usize> {
        let (name, names) = (node.text()?, self.list.iter().map(|buffer| buffer.name.as_str()));
        self.indices.get(name).copied().ok_or_else(|| Error::unknown("buffer", name, names).at(&node.place))
    }
}

fn element(node: &Node, packed: bool) -> Result<ElementType> {
    let member = |node: &Node| {
        let Value::Text(text) = &node.value else { return Ok((element(node, packed)?, 1)) };
        let (name, count) = text.strip_suffix(']').and_then(|text| text.split_once('[')).unwrap_or((text, "1"));
        let count = count.trim().parse().map_err(|_| node.error(format!("`{count}` is not an array length")))?;
        if name.trim() == "pad" {
            return Ok((ElementType::padding(), count));
        }
        Ok((ElementType::named(name.trim()).map_err(|error| error.at(&node.place))?, count))
    };
    match &node.value {
        Value::List(members) => {
            ElementType::structure(&members.iter().map(member).collect::<Result<Vec<_>>>()?, packed)
        }
        _ => ElementType::named(node.text()?),
    }
    .map_err(|error| error.at(&node.place))
}

fn buffer(entry: &Entry, environment: &dyn Environment) -> Result<Buffer> {
    let table = &entry.node;
    table.only(
        &[
            &["type", "len", "shape", "read_only", "write_only", "unset", "untyped", "packed", "csv", "addresses"],
            &SOURCES[..],
        ]
        .concat(),
    )?;
    let element = element(table.require("type")?, table.is_set("packed")?)?;
    let data = match table.one_of(&["len", "shape"])? {
        Some(Entry { key, node, .. }) => {
            let shape = if key == "len" { vec![node.count()?] } else { node.counts()? };
            if !(1..MAX_AXES).contains(&shape.len()) {
                return Err(node.error(format!("a shape has 1 to {} axes", MAX_AXES - 1)));
            }
            let data = contents(table, &element, Some(&shape), environment)?;
            data.reshape(&shape).map_err(|error| in_source(error, table, &node.place))?
        }
        None => contents(table, &element, None, environment)?,
    };
    let untyped = table.is_set("untyped")? || element.is_bytes();
    let (read_only, write_only) = (table.is_set("read_only")?, table.is_set("write_only")?);
    if read_only && write_only {
        return Err(table.require("write_only")?.error("a buffer cannot be both read-only and write-only"));
    }
    let unset = table.is_set("unset")?;
    if let (true, Some(Entry { key, node, .. })) = (unset, contents::source(table)?) {
        return Err(node.error(format!("a buffer that is `unset` has no contents, so it takes no `{key}`")));
    }
    Ok(Buffer { name: entry.key.clone(), data, read_only, write_only, unset, untyped })
}

/// Places an error about the size of `table`'s contents, and names their file if they have one.
fn in_source(error: Error, table: &Node, place: &Place) -> Error {
    match table.get("file").and_then(|file| file.path().ok()) {
        Some(path) => error.prefixed(path.display()).at(place),
        None => error.at(place),
    }
}

fn request(table: &Node) -> Result<Request> {
    table.only(&["kernel", "global", "groups", "local", "offset", "budget", "args"])?;
    let launch = Launch {
        kernel: table.optional("kernel", Node::text)?.unwrap_or("").to_owned(),
        global: table
            .one_of(&["global", "groups"])?
            .map_or_else(|| table.require("global"), |it| Ok(&it.node))?
            .counts()?,
        local: table.optional("local", Node::counts)?,
        offset: table.optional("offset", Node::counts)?,
        budget: table.optional("budget", Node::count)?,
        args: Vec::new(),
    };
    Ok(Request { table: table.clone(), launch })
}

fn output(table: &Node, buffers: &Buffers) -> Result<Output> {
    let buffer = buffers.find(table.only(&["buffer", "file"])?.require("buffer")?)?;
    let file = table.optional("file", |node| {
        let path = node.path()?;
        let checked = Format::of(&path).and_then(|format| format.check(&buffers.list[buffer].data));
        checked.map(|()| path).map_err(|error| error.at(&node.place))
    })?;
    Ok(Output { buffer, file })
}
