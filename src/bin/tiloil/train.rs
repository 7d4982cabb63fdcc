//! `train` and `resume`.

use serde::Serialize;
use tiloil::agent::StopReason;
use tiloil::observe::{Progress, RunFolder, Summary};
use tiloil::{Config, Demonstrations, TiLoIL};

use crate::arguments::{Preset, Resume, Saving, Settings, Train};
use crate::environment::Source;
use crate::output::{Reply, remark};
use crate::{Result, interrupt};

pub fn train(arguments: Train) -> Result<Reply> {
    let Train { environment, goal, demos: paths, no_demos, out, saving, settings, reading } = arguments;
    let source = environment.required()?;
    let config = configure(settings, &source)?;
    let (product, goal) = source.join(&goal)?;
    let demos = if no_demos {
        Demonstrations::default()
    } else if paths.is_empty() {
        let demos = source.demonstrations(config.seed)?;
        if demos.episodes().is_empty() {
            remark(
                "There is no --demos and no make_demonstrator, so this run learns from the formula alone.",
            );
        }
        demos
    } else {
        let (demos, account) = Demonstrations::read_with(&paths, &reading.into())?;
        remark(format_args!("{account}\n{}", demos.coverage(&product)?));
        demos
    };
    let agent = TiLoIL::new(product, &demos, config)?;

    let folder = match out {
        Some(path) => RunFolder::new(path),
        None => RunFolder::numbered(format!("runs/{}", source.name()))?,
    };
    let folder = source.note_in(folder).with_note("objective", goal);
    run(agent, folder.with_note("demonstrations", demos.episodes().len().to_string()), &saving)
}

pub fn resume(Resume { dir, steps, saving }: Resume) -> Result<Reply> {
    let folder = RunFolder::open(dir)?;
    let mut checkpoint = folder.checkpoint()?;
    if let Some(steps) = steps {
        checkpoint = checkpoint.with_steps(steps)?;
    }
    let agent = checkpoint.resume(Source::of(&folder)?.simulator()?)?;
    if agent.steps() >= agent.budget() {
        remark(format_args!(
            "The run has taken {} steps already; a larger --steps extends it.",
            agent.steps()
        ));
    }
    run(agent, folder, &saving)
}

fn configure(settings: Settings, source: &Source) -> Result<Config> {
    let mut config = match settings.preset {
        Preset::Default => Config::default(),
        Preset::Paper => Config::paper(),
    };
    config.steps = config.steps.or(source.steps());
    if let Some(path) = settings.config {
        config = config.with_file(path)?;
    }
    settings.set.iter().try_for_each(|assignment| config.set(assignment))?;
    config.method = settings.method.unwrap_or(config.method);
    config.seed = settings.seed.unwrap_or(config.seed);
    config.steps = settings.steps.or(config.steps);
    config.threads = settings.threads.unwrap_or(config.threads);
    Ok(config)
}

#[derive(Serialize)]
struct Json<'a> {
    folder: &'a str,
    #[serde(flatten)]
    summary: Summary<'a>,
}

fn run(agent: TiLoIL, mut folder: RunFolder, saving: &Saving) -> Result<Reply> {
    if let Some(interval) = saving.checkpoint_every {
        folder = folder.with_checkpoints_every(interval);
    }
    let mut agent = folder.record(agent.with_observer(interrupt::watch()?))?.with_observer(Progress::new());
    let path = folder.path().to_string_lossy();
    remark(format_args!("Training in {path}, from step {}", agent.steps()));
    let how_to_resume = format!("`tiloil resume` with the folder {path} goes on from the last checkpoint.");
    let outcome = agent.train().map_err(|error| format!("{error}\n{how_to_resume}"))?;
    if matches!(outcome.stop, StopReason::Request | StopReason::Time) {
        remark(how_to_resume);
    }

    let summary = Summary::from(&outcome);
    let text = format!("{summary}\n{}\nReport: {}", outcome.verdict, folder.page().display());
    Ok(Reply::new(text, Json { folder: &path, summary })?.failed_if(outcome.verdict.is_failure()))
}
