//! `sweep` and `report`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::Args;
use tiloil::experiment::{End, Report, Run, Runner, Sweep};

use crate::output::{Reply, remark};
use crate::{Result, interrupt};

#[derive(Args)]
pub struct SweepArguments {
    /// The sweep, in TOML
    file: PathBuf,
    /// The sweep's folder; given again, the sweep goes on where it stopped
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many runs train at once [default: as many as the cores allow]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Submit the runs as a Slurm job array
    #[arg(long, conflicts_with_all = ["jobs", "only"])]
    slurm: bool,
    /// Do just these runs and write no report, as an element of the job array does
    #[arg(long, value_name = "RUN", num_args = 1..)]
    only: Vec<String>,
    /// Options for sbatch, such as --time=2:00:00
    #[arg(last = true, value_name = "SBATCH_OPTION", requires = "slurm")]
    sbatch: Vec<OsString>,
}

#[derive(Args)]
pub struct ReportArguments {
    /// The sweep's folder
    dir: PathBuf,
}

pub fn sweep(SweepArguments { file, out, jobs, slurm, only, sbatch }: SweepArguments) -> Result<Reply> {
    let sweep = Sweep::read(file, &[])?;
    let mut runner = Runner::new(&sweep, &out);
    if slurm {
        return submit(&runner, &out, &sbatch);
    }
    if let Some(jobs) = jobs {
        runner = runner.with_jobs(jobs);
    }
    let runner = runner.with_stop(interrupt::listen()?);

    let (total, mut ended) = (if only.is_empty() { sweep.runs().len() } else { only.len() }, 0);
    remark(format_args!("Runs to go through in {}: {total}", out.display()));
    let watch = |run: &Run, end: &End| {
        ended += 1;
        if !matches!(end, End::Skipped | End::Cut) {
            remark(format_args!("[{ended}/{total}] {}: {end}", run.name()));
        }
    };
    let tally = if only.is_empty() { runner.run(watch)? } else { runner.run_only(&only, watch)? };
    let text = if tally.unfinished > 0 {
        format!("{tally}\nThe same command goes on from here.")
    } else if only.is_empty() {
        format!("{tally}\n{}", write_report(&out)?.1)
    } else {
        tally.to_string()
    };
    Ok(Reply::new(text, tally)?.failed_if(!tally.is_complete()))
}

pub fn report(ReportArguments { dir }: ReportArguments) -> Result<Reply> {
    let (report, text) = write_report(&dir)?;
    Reply::new(text, report.to_json())
}

fn submit(runner: &Runner<'_>, out: &Path, options: &[OsString]) -> Result<Reply> {
    let mut worker = Command::new(std::env::current_exe()?);
    // A path that begins with `./` is never taken for a flag.
    let [file, folder] = [&runner.sweep_file(), out].map(|path| Path::new(".").join(path));
    worker.arg("sweep").arg(file).arg("--out").arg(folder).args(["--jobs", "1", "--only"]);
    let submission = runner.submit(&worker, options)?;
    let news = match &submission.job {
        Some(job) => format!(
            "Runs: {} submitted as job {job}, {} done before.",
            submission.submitted, submission.skipped
        ),
        None => "Every run is complete; nothing was submitted.".to_owned(),
    };
    Reply::new(
        format!("{news}\n`tiloil report` with the folder {} shows the results.", out.display()),
        submission,
    )
}

fn write_report(folder: &Path) -> Result<(Report, String)> {
    let report = Report::read(folder)?;
    let text = format!("{report}\nReport: {}", report.write(folder)?.display());
    Ok((report, text))
}
