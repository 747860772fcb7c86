//! Finds the cases of the corpus, for runners on this machine and on others.
//!
//! A job is `cases/TOPIC/SOURCE[.KERNEL][.VARIANT].toml`, and holds for every `cases/TOPIC/spv/SOURCE.ROUTE.spv`.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Marks a job that says something about lines, names or behaviour that an optimising compiler does not keep.
const UNOPTIMISED_ONLY: &str = "# unoptimised only:";

/// One job, with one build of its source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Case {
    /// The topic and the job, such as `control/loops.collatz`.
    pub name: String,
    /// How the module was made, such as `clang15-O2-64`.
    pub route: String,
    /// The job file.
    pub job: PathBuf,
    /// The module to use in place of the one that the job names.
    pub module: PathBuf,
}

/// The folder that holds the topics.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("cases")
}

/// Every job with every module that it holds for, in a fixed order. A job with no module is an error.
pub fn cases() -> io::Result<Vec<Case>> {
    let mut cases = Vec::new();
    for (topic, folder) in entries(&root(), "")? {
        let modules = entries(&folder.join("spv"), ".spv")?;
        for (name, job) in entries(&folder, ".toml")? {
            let source = name.split('.').next().unwrap_or_default();
            let any_route = !fs::read_to_string(&job)?.contains(UNOPTIMISED_ONLY);
            let before = cases.len();
            cases.extend(modules.iter().filter_map(|(stem, module)| {
                let route = stem.strip_prefix(source)?.strip_prefix('.')?;
                (any_route || !is_optimised(route)).then(|| Case {
                    name: format!("{topic}/{name}"),
                    route: route.to_owned(),
                    job: job.clone(),
                    module: module.clone(),
                })
            }));
            if cases.len() == before {
                return Err(io::Error::other(format!("{} has no module: run scripts/regenerate", job.display())));
            }
        }
    }
    Ok(cases)
}

fn is_optimised(route: &str) -> bool {
    route.starts_with("clang15-O2") || route.starts_with("clang22")
}

/// What in `folder` has that ending and is not hidden, by its name without the ending.
fn entries(folder: &Path, ending: &str) -> io::Result<Vec<(String, PathBuf)>> {
    let listing = folder.read_dir().map_err(|error| io::Error::other(format!("{}: {error}", folder.display())))?;
    let mut found = Vec::new();
    for entry in listing {
        let entry = entry?;
        if let Some(stem) = entry.file_name().to_string_lossy().strip_suffix(ending)
            && !stem.starts_with('.')
        {
            found.push((stem.to_owned(), entry.path()));
        }
    }
    found.sort();
    Ok(found)
}
