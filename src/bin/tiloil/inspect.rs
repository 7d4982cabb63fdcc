//! `tasks`, `check`, `automaton` and `demos`: what can be looked at before any training.

use serde::Serialize;
use serde_json::json;
use tiloil::demos::{Account, Coverage, Episode};
use tiloil::ltl::Translator;
use tiloil::tasks::{self, Task};
use tiloil::{Demonstrations, Ldba, check};

use crate::Result;
use crate::arguments::{Automaton, Check, Demos, Format};
use crate::output::Reply;

pub fn tasks() -> Result<Reply> {
    let width = tasks::all().iter().map(|task| task.name.len()).max().unwrap_or(0);
    let entry =
        |task: &Task| format!("{:width$}  {}\n{:width$}    {}\n", task.name, task.summary, "", task.formula);
    let object = |task: &Task| {
        let Task { name, summary, formula, steps, best_known, paper, .. } = task;
        json!({
            "name": name, "summary": summary, "formula": formula, "steps": steps, "best_known": best_known,
            "paper": paper, "propositions": task.propositions(),
        })
    };
    let objects: Vec<_> = tasks::all().iter().map(object).collect();
    Reply::new(tasks::all().iter().map(entry).collect::<String>(), json!({ "tasks": objects }))
}

pub fn check(Check { environment }: Check) -> Result<Reply> {
    let (source, options) = (environment.required()?, check::Options::default());
    let report = check::check(source.simulator()?, &source.demonstrations(options.seed)?, options);
    Ok(Reply::new(&report, &report)?.failed_if(!report.passed()))
}

pub fn automaton(Automaton { formula, automaton, format }: Automaton) -> Result<Reply> {
    let ldba = match automaton {
        Some(path) => Ldba::read_hoa(path)?,
        None => Translator::new().translate(&formula.unwrap_or_default())?,
    };
    let text = match format {
        Format::Hoa => ldba.to_hoa(),
        Format::Dot => ldba.to_dot(),
        Format::Svg => ldba.to_svg()?,
        Format::Table => ldba.to_string(),
    };
    Reply::new(
        &text,
        json!({ "propositions": ldba.propositions(), "states": ldba.state_count(), "text": text }),
    )
}

#[derive(Serialize)]
struct DemosJson<'a> {
    episodes: Vec<Ends<'a>>,
    #[serde(flatten)]
    account: &'a Account,
    coverage: Option<&'a Coverage>,
}

#[derive(Serialize)]
struct Ends<'a> {
    length: usize,
    first: Option<&'a [f32]>,
    last: Option<&'a [f32]>,
}

impl<'a> Ends<'a> {
    fn of(episode: &'a Episode) -> Self {
        Self { length: episode.states().len(), first: episode.states().next(), last: episode.states().last() }
    }
}

pub fn demos(Demos { paths, environment, goal, reading }: Demos) -> Result<Reply> {
    let (demos, account) = Demonstrations::read_with(paths, &reading.into())?;
    let coverage = match environment.optional()? {
        Some(source) => Some(demos.coverage(&source.join(&goal)?.0)?),
        None => None,
    };
    let text = format!("{account}\n\n{}", coverage.as_ref().map_or_default(Coverage::to_string));
    let episodes = demos.episodes().iter().map(Ends::of).collect();
    Reply::new(text, DemosJson { episodes, account: &account, coverage: coverage.as_ref() })
}
