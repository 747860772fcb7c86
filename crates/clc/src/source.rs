//! Source text, the headers that come with it, and the way to other files.

use alloc::string::String;
use alloc::vec::Vec;

/// OpenCL C, with the name that messages and line information give it.
///
/// `#include "name"` looks beside the file that it is in, and then where `#include <name>` does: among the embedded
/// headers, in each `-I` folder, and in the current folder. The embedded headers count as lying beside the source.
#[derive(Clone, Debug)]
pub struct Source<'a> {
    pub(crate) name: &'a str,
    pub(crate) text: &'a [u8],
    pub(crate) is_file: bool,
    pub(crate) headers: Vec<(&'a str, &'a [u8])>,
}

impl<'a> Source<'a> {
    /// Source that lies in no folder. It is UTF-8, unless a byte order mark says UTF-16.
    pub fn new(name: &'a str, text: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Source { name, text: text.as_ref(), is_file: false, headers: Vec::new() }
    }

    /// The text of the file at `path`, beside which its quoted includes are looked for.
    pub fn of_file(path: &'a str, text: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Source { is_file: true, ..Source::new(path, text) }
    }

    /// Embeds a header that `#include` finds under `name` before any file. Of two with one name, the first counts.
    #[must_use]
    pub fn with_header(mut self, name: &'a str, text: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        self.headers.push((name, text.as_ref()));
        self
    }
}

/// The files that `#include` may read. The compiler reaches nothing else, so this is also where to confine it.
pub trait Files {
    /// The bytes of a file, or `None` if there is none at `path`. That is the name in the directive, behind the folder
    /// being searched and a `/`. No path is asked for twice in one compilation.
    ///
    /// # Errors
    ///
    /// Why a file cannot or may not be read. It ends the search and the compilation, and becomes part of the message.
    fn read(&mut self, path: &str) -> Result<Option<Vec<u8>>, String>;

    /// What to do about a header that is nowhere.
    fn advice(&self) -> &str {
        "add its folder to the build options with `-I FOLDER`"
    }
}

impl<F: FnMut(&str) -> Result<Option<Vec<u8>>, String>> Files for F {
    fn read(&mut self, path: &str) -> Result<Option<Vec<u8>>, String> {
        self(path)
    }
}

/// No file system: only embedded headers can be included.
#[derive(Clone, Copy, Debug)]
pub struct NoFiles;

impl Files for NoFiles {
    fn read(&mut self, _: &str) -> Result<Option<Vec<u8>>, String> {
        Ok(None)
    }

    fn advice(&self) -> &str {
        "this source may read no files: give it the header, or the file system"
    }
}
