//! Writes files so that none is lost, cut short or opened to more readers than it had.
//!
//! The renaming is `tempfile`'s. What it leaves to its caller is here: links, owners and modes.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// Linux's limit.
const MAX_LINKS: usize = 40;

/// Writes a file so that, whatever happens, `path` has either its old contents or all of `bytes`.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes).map_err(|error| Error::new(format!("cannot write {}: {}", path.display(), error.kind())))
}

/// Where a write to `path` goes, through any links, whether or not there is a file there yet.
pub fn destination(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path = path.parent().unwrap_or(&path).join(target);
    }
    Err(io::Error::other("its links go round in a circle"))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        // A rename would replace the pipe or the device itself.
        return fs::write(path, bytes);
    }
    let path = std::path::absolute(destination(path)?)?;
    // A rename would also replace a file that is protected from writing.
    let old = match File::options().write(true).open(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        opened => Some(opened?),
    };
    let details = old.as_ref().map(File::metadata).transpose()?;
    // The file is opened here, not by `tempfile`, so that a new one gets the usual permissions and not private ones.
    let mut options = File::options();
    #[cfg(unix)]
    if let Some(details) = &details {
        use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
        options.mode(details.mode() & 0o600);
    }
    let mut new = tempfile::Builder::new()
        .prefix(".spirloom-")
        .make_in(path.parent().unwrap_or(&path), |path| options.write(true).create_new(true).open(path))?;
    new.write_all(bytes)?;
    if let Some((mut old, details)) = old.zip(details) {
        if give_to_owner(new.as_file(), &details).is_err() {
            // Only the file itself can keep another user's name. The copy has shown that there is room.
            drop(new);
            old.write_all(bytes)?;
            return old.set_len(bytes.len() as u64).and_then(|()| old.sync_all());
        }
        new.as_file().set_permissions(details.permissions())?;
    }
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

#[cfg(unix)]
fn give_to_owner(file: &File, old: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let new = file.metadata()?;
    if (new.uid(), new.gid()) == (old.uid(), old.gid()) {
        Ok(())
    } else {
        fchown(file, Some(old.uid()), Some(old.gid()))
    }
}

#[cfg(not(unix))]
fn give_to_owner(_: &File, _: &fs::Metadata) -> io::Result<()> {
    Ok(())
}
