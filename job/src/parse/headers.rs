//! The headers that a job hands to its module, whoever wrote that.

use std::path::{Component, Path, PathBuf};

use spirloom::Source;
use spirloom::check::SourceFile;

use super::tree::Node;
use crate::environment::{Environment, Reading};
use crate::error::Result;

#[derive(Clone, Debug, Default)]
pub(crate) struct Headers(Vec<Header>);

#[derive(Clone, Debug)]
struct Header {
    path: PathBuf,
    /// Each end of the path as the job wrote it: `a.h`, `lib/a.h` and `include/lib/a.h`.
    names: Vec<String>,
    text: Vec<u8>,
}

impl Headers {
    pub(super) fn read(list: &Node, environment: &dyn Environment) -> Result<Self> {
        let header = |node: &Node| {
            let (path, written) = (node.path()?, node.text()?.replace('\\', "/"));
            let text = environment.read_bytes(&path).map_err(|error| error.at(&node.place))?;
            let parts: Vec<_> = Path::new(&written).components().filter(|part| *part != Component::CurDir).collect();
            let end = |start| parts[start..].iter().collect::<PathBuf>().to_string_lossy().into_owned();
            Ok(Header { path, names: (0..parts.len()).map(end).collect(), text })
        };
        list.items().iter().map(header).collect::<Result<_>>().map(Self)
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|header| header.path.as_path())
    }

    fn by_name(&self) -> impl Iterator<Item = (&String, &Header)> {
        // A whole path comes before the same end of a longer one.
        let whole = self.0.iter().flat_map(|header| header.names.iter().take(1).map(move |name| (name, header)));
        whole.chain(self.0.iter().flat_map(|header| header.names.iter().skip(1).map(move |name| (name, header))))
    }

    /// Lets `source` include them, in preference to any file.
    pub(crate) fn give_to<'a>(&self, source: Source<'a>) -> Source<'a> {
        self.by_name().fold(source, |source, (name, header)| source.with_header(name, &*header.text))
    }

    /// The one that a module knows by this name.
    pub(crate) fn source(&self, name: &str) -> Option<SourceFile> {
        let (_, header) = self.by_name().find(|(known, _)| *known == name)?;
        Some(SourceFile::new(name, clc::decode(&header.text)))
    }
}
