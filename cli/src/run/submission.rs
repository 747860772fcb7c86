//! `--module`: someone else's kernels in place of a job's own.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueHint;
use spirloom_job::{Error, Result, is_job_name};

/// How long a submission's kernels may take in one job, unless the user says.
pub const TIMEOUT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Flag {
    /// Run the jobs on this .cl or .spv file, or a folder with one, in place of their own module. It can include
    /// only their `headers` and its own files, and `--timeout` becomes 10s
    #[arg(long, value_name = "FILE", value_hint = ValueHint::AnyPath)]
    module: Option<PathBuf>,
}

impl Flag {
    /// The submission, if there is one.
    pub fn for_jobs(&self, jobs: &[PathBuf]) -> Result<Option<&Path>> {
        let Some(module) = self.module.as_deref() else { return Ok(None) };
        if let Some(other) = jobs.iter().find(|path| !is_job_name(path)) {
            let error = Error::new(format!("`--module` goes with job files, and {} is not one", other.display()));
            return Err(error.with_help("write `spirloom run JOB.toml --module FILE`"));
        }
        // A link on the way may have come in a student's archive, unless it is the system's or leads to the jobs too.
        let is_trusted = |folder: &Path| {
            folder.parent().is_some_and(|above| above.has_root() && above.parent().is_none())
                || jobs.iter().all(|job| job.starts_with(folder))
        };
        match module.ancestors().skip(1).find(|folder| folder.is_symlink() && !is_trusted(folder)) {
            Some(link) => Err(Error::new(format!("{} is a symbolic link", link.display()))
                .with_help("if you made the link, give the path that it leads to")),
            None => Ok(Some(module)),
        }
    }
}
