//! Finds out before a long run, not after it, that a file has nowhere to go or would take the place of another.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use spirloom_job::{Error, Job, Result, destination};

/// One name for a file, however a path spells it.
#[derive(PartialEq, Eq, Hash)]
pub struct Identity(PathBuf);

impl Identity {
    pub fn of(path: &Path) -> Self {
        let path = destination(path).and_then(std::path::absolute).unwrap_or_else(|_| path.to_owned());
        let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        let path = path.canonicalize().ok().or_else(in_folder).unwrap_or(path);
        // There a folder seldom tells upper case from lower.
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        Self(if ignores_case { path.to_string_lossy().to_lowercase().into() } else { path })
    }
}

/// The files that a command writes.
#[derive(Default)]
pub struct Destinations {
    /// What the command writes at its end, if that is still safe.
    report: Option<PathBuf>,
    /// Each file that a job has saved, with that job.
    saved: HashMap<Identity, PathBuf>,
}

impl Destinations {
    /// For a command that runs `paths`, perhaps on a file or folder that was `submitted`, and then writes `report`.
    pub fn new(report: Option<&Path>, paths: &[PathBuf], submitted: Option<&Path>) -> Result<Self> {
        if let Some((report, submitted)) = report.zip(submitted)
            && Identity::of(report).0.starts_with(Identity::of(submitted).0)
        {
            let error = Error::new(format!("cannot write {}: that is a place for submissions", report.display()));
            return Err(error.with_help(format!("put the report beside {}", submitted.display())));
        }
        let mut destinations = Self { report: report.map(Path::to_owned), ..Self::default() };
        report.into_iter().try_for_each(check_destination)?;
        destinations.keep_report_from(paths.iter().map(PathBuf::as_path), "reads")?;
        Ok(destinations)
    }

    /// Where the report goes, unless that has turned out to be a job's file.
    pub fn report(&self) -> Option<&Path> {
        self.report.as_deref()
    }

    fn keep_report_from<'a>(&mut self, files: impl IntoIterator<Item = &'a Path>, verb: &str) -> Result<()> {
        let is_among = |report: &mut PathBuf| {
            let report = Identity::of(report);
            files.into_iter().any(|file| Identity::of(file) == report)
        };
        match self.report.take_if(is_among) {
            Some(report) => Err(refusal(&report, format!("the run {verb} that file, and the report would replace it"))),
            None => Ok(()),
        }
    }

    /// Checks the files of the job at `path`, which saves its outputs only if `saves` is set.
    pub fn admit(&mut self, job: &Job, path: &Path, saves: bool) -> Result<()> {
        self.keep_report_from(job.files(), "reads")?;
        let outputs = job.outputs().iter().filter(|_| saves);
        let outputs = outputs.filter_map(|output| Some((output.file.as_deref()?, output.buffer)));
        self.keep_report_from(outputs.clone().map(|(file, _)| file), "writes")?;

        let (inputs, mut buffers) = (inputs(job), HashMap::new());
        for (file, buffer) in outputs {
            check_destination(file)?;
            // A pipe or a device takes all that it is given.
            if file.metadata().is_ok_and(|file| !file.is_file()) {
                continue;
            }
            let identity = Identity::of(file);
            // A job that reads an earlier one's output may bring it up to date.
            if let Some(earlier) = self.saved.get(&identity).filter(|job| *job != path && !inputs.contains(&identity)) {
                return Err(refusal(file, format!("{} has just saved its own output there", earlier.display())));
            }
            if let Some(other) = buffers.insert(identity, buffer).filter(|&other| other != buffer) {
                let [first, second] = [other, buffer].map(|buffer| &job.buffers()[buffer].name);
                return Err(refusal(file, format!("both `{first}` and `{second}` would be saved there")));
            }
        }
        Ok(())
    }

    pub fn record(&mut self, file: &Path, job: &Path) {
        self.saved.insert(Identity::of(file), job.to_owned());
    }
}

/// The files that a job's buffers and expectations come from.
pub fn inputs(job: &Job) -> HashSet<Identity> {
    job.data_files().map(Identity::of).collect()
}

fn refusal(file: &Path, reason: String) -> Error {
    Error::new(format!("cannot write {}: {reason}", file.display())).with_help("give each a file of its own")
}

fn check_destination(file: &Path) -> Result<()> {
    let reason = match destination(file) {
        _ if file.is_dir() => "it is a folder".to_owned(),
        _ if file.exists() => return Ok(()),
        Err(error) => error.to_string(),
        Ok(target) => match target.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
            Some(folder) => format!("there is no folder {}", folder.display()),
            None => return Ok(()),
        },
    };
    Err(Error::new(format!("cannot write {}: {reason}", file.display())))
}
