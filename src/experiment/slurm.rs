//! A sweep as a Slurm job array.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{self, Path};
use std::process::Command;

use serde::Serialize;

use super::folder::{self, Record};
use super::{Run, Runner, SweepError};
use crate::observe::file::unwritable;
use crate::storage::{at_path, replace};

/// The script and the logs lie in this folder of the sweep's.
const FOLDER: &str = "slurm";
const SCRIPT: &str = "sweep.sbatch";

/// Slurm's default `MaxArraySize` allows this many. Beyond it, an element takes several runs.
const MAX_ELEMENTS: usize = 1000;

/// What was handed to Slurm.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Submission {
    /// The id of the job array; `None` if every run was complete.
    pub job: Option<String>,
    /// The runs in it.
    pub submitted: usize,
    /// The runs that were complete.
    pub skipped: usize,
}

impl Runner<'_> {
    /// Submits the runs that are not complete as one job array, with `options` for `sbatch`.
    ///
    /// Each element runs the program and arguments of `worker` in the present directory, followed by
    /// names of runs, which the program is to give to [`run_only`](Self::run_only). The nodes must
    /// see it and the sweep's folder at the same paths.
    pub fn submit(&self, worker: &Command, options: &[OsString]) -> Result<Submission, SweepError> {
        folder::prepare(&self.folder, self.sweep)?;
        let names = self.sweep.runs().iter().map(Run::name);
        let (done, open): (Vec<_>, Vec<_>) =
            names.partition(|name| Record::new(&self.folder, name).is_complete());
        let submission = Submission { job: None, submitted: open.len(), skipped: done.len() };
        if open.is_empty() {
            return Ok(submission);
        }

        let (home, here) = (self.folder.join(FOLDER), Path::new("."));
        fs::create_dir_all(&home).map_err(unwritable(&home))?;
        let directory = path::absolute(here).map_err(unwritable(here))?;
        let text = script(&open, self.threads_per_run(), &directory, worker);
        at_path(&home.join(SCRIPT), |path| replace(path, |file| file.write_all(&text)))?;

        let refused = |cause| SweepError::Slurm { script: home.join(SCRIPT), cause };
        let logs = log_option(&fs::canonicalize(&home).map_err(unwritable(&home))?).map_err(refused)?;
        let output = Command::new("sbatch")
            .current_dir(&home)
            .args(["--parsable", &logs])
            .args(options)
            .arg(SCRIPT)
            .output();
        let output = output.map_err(|cause| refused(format!("it cannot be started: {cause}")))?;
        if !output.status.success() {
            return Err(refused(String::from_utf8_lossy(&output.stderr).trim().to_owned()));
        }
        // The answer is `job` or `job;cluster`.
        let job = String::from_utf8_lossy(&output.stdout).trim().split(';').next().map(str::to_owned);
        Ok(Submission { job, ..submission })
    }
}

/// Slurm reads a log's whole path as a pattern, in which `%%` is `%` and a backslash cannot be written.
fn log_option(folder: &Path) -> Result<String, String> {
    match folder.to_str().filter(|text| !text.contains('\\')) {
        Some(text) => Ok(format!("--output={}/%A_%a.log", text.replace('%', "%%"))),
        None => {
            Err("the path of Slurm's logs must be UTF-8 without a backslash; choose another folder".into())
        }
    }
}

/// No outside text enters the `#SBATCH` lines, and Slurm reads none after the first command.
fn script(names: &[&str], threads: usize, directory: &Path, worker: &Command) -> Vec<u8> {
    let elements = names.chunks(names.len().div_ceil(MAX_ELEMENTS));
    let mut text = format!(
        "#!/bin/sh\n#SBATCH --job-name=tiloil\n#SBATCH --array=0-{}\n#SBATCH --cpus-per-task={threads}\n\
         #SBATCH --open-mode=append\nset -eu\ncase $SLURM_ARRAY_TASK_ID in\n",
        elements.len() - 1
    )
    .into_bytes();
    for (number, names) in elements.enumerate() {
        text.extend(format!("{number}) set --").bytes());
        text.extend(names.iter().flat_map(|name| word(name.as_ref())));
        text.extend(b" ;;\n");
    }
    // With `exec`, Slurm's signals reach the worker itself, which then saves a checkpoint.
    text.extend([b"esac\ncd", &word(directory.as_os_str())[..], b"\nexec"].concat());
    text.extend([worker.get_program()].into_iter().chain(worker.get_args()).flat_map(word));
    text.extend(b" \"$@\"\n");
    text
}

/// A space, and then `text` as one word in which the shell expands nothing.
fn word(text: &OsStr) -> Vec<u8> {
    let pieces: Vec<_> = text.as_encoded_bytes().split(|&byte| byte == b'\'').collect();
    [b" '", &pieces.join(&br"'\''"[..])[..], b"'"].concat()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_log_s_folder_is_no_pattern() {
        assert_eq!(log_option(Path::new("/100%a")).unwrap(), "--output=/100%%a/%A_%a.log");
        assert!(log_option(Path::new(r"/a\b")).is_err());
    }

    #[test]
    fn a_large_sweep_shares_elements_and_its_words_reach_the_worker_unchanged() {
        let names: Vec<_> = (0..2500).map(|number| format!("run {number}")).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let awkward = "it's $HOME `pwd` \"*\" \\\n#SBATCH --hold";
        let text = script(&names, 1, Path::new("/"), Command::new("printf").args(["%s|", awkward]));
        let text = String::from_utf8(text).unwrap();
        assert!(text.contains("--array=0-833\n"));
        let shell =
            Command::new("sh").args(["-c", &text]).env("SLURM_ARRAY_TASK_ID", "832").output().unwrap();
        assert_eq!(String::from_utf8_lossy(&shell.stdout), format!("{awkward}|run 2496|run 2497|run 2498|"));
    }
}
