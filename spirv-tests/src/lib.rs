//! Finds the cases of the corpus, for runners on this machine and on others.
//!
//! A job is `cases/TOPIC/SOURCE[.KERNEL][.VARIANT].toml`, and holds for every `cases/TOPIC/spv/SOURCE.ROUTE.spv`, and
//! for `cases/TOPIC/SOURCE.cl` through Spirloom's own compiler.

use std::path::{Path, PathBuf};
use std::{fs, io};

use spirloom::{Context, Source};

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
    /// The module or the source to use in place of the one that the job names.
    pub module: PathBuf,
}

impl Case {
    /// The file's name, its text and its build options, on a route that starts from source.
    pub fn source(&self) -> io::Result<Option<(String, String, String)>> {
        if !self.route.starts_with("source") {
            return Ok(None);
        }
        let text = fs::read_to_string(&self.module)?;
        let version = text.lines().find_map(|line| line.strip_prefix("// cl-std: ")).unwrap_or("CL1.2");
        let options = format!("-cl-std={version}");
        Ok(Some((self.module.file_name().unwrap_or_default().display().to_string(), text, options)))
    }

    /// The module, compiled for `context` if the route starts from source.
    pub fn spirv(&self, context: &Context) -> io::Result<Vec<u8>> {
        let Some((name, text, options)) = self.source()? else { return fs::read(&self.module) };
        let source = Source::new(name, text).with_options(&options);
        let source = if self.route.ends_with("32") { source.with_32_bit_addresses() } else { source };
        Ok(source.compile(context).map_err(io::Error::other)?.spirv().to_vec())
    }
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
            let text = fs::read_to_string(&job)?;
            let case = |route: &str, module: &Path| Case {
                name: format!("{topic}/{name}"),
                route: route.to_owned(),
                job: job.clone(),
                module: module.to_owned(),
            };
            let before = cases.len();
            cases.extend(modules.iter().filter_map(|(stem, module)| {
                let route = stem.strip_prefix(source)?.strip_prefix('.')?;
                (!text.contains(UNOPTIMISED_ONLY) || !is_optimised(route)).then(|| case(route, module))
            }));
            if cases.len() == before {
                return Err(io::Error::other(format!("{} has no module: run scripts/regenerate", job.display())));
            }
            // What must not build may give no module at all, so `tests/source` has a test of its own for it.
            let source = folder.join(format!("{source}.cl"));
            if source.exists() && !text.contains("build_error") {
                cases.extend(["source-32", "source-64"].map(|route| case(route, &source)));
            }
        }
    }
    Ok(cases)
}

fn is_optimised(route: &str) -> bool {
    route.starts_with("clang15-O2") || route.starts_with("clang22") || route.ends_with("-O")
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
