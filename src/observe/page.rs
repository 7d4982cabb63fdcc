//! A run's result as one HTML page. Text from outside enters only through [`Text`].

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::figures::FIGURES;
use super::{Summary, file};
use crate::agent::{Event, Observer, ObserverError, Outcome, TiLoIL};
use crate::ldba::Ldba;
use crate::policy::{Evaluation, Verdict};

/// Writes the verdict, the curves, the automaton and the settings when the run has its result.
///
/// The page has no script and needs no other file.
pub struct Page {
    path: PathBuf,
    title: String,
    notes: BTreeMap<String, String>,
}

impl Page {
    /// A page that replaces the file at `path`.
    pub fn new(path: impl Into<PathBuf>, title: impl Into<String>) -> Self {
        Self { path: path.into(), title: title.into(), notes: BTreeMap::new() }
    }

    /// Adds a line below the title, such as the formula.
    pub fn with_note(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.notes.insert(name.into(), text.into());
        self
    }

    fn write(&self, f: &mut Formatter<'_>, outcome: &Outcome, agent: &TiLoIL) -> fmt::Result {
        write_head(f, &self.title, "")?;
        writeln!(f, "<dl>")?;
        for (name, text) in &self.notes {
            writeln!(f, "<dt>{}</dt><dd>{}</dd>", Text(name), Text(text))?;
        }
        writeln!(f, "</dl>")?;
        write_verdict(f, &outcome.verdict)?;
        writeln!(f, "<p>{}</p>\n<h2>Learning</h2>\n<div class='charts'>", Summary::from(outcome))?;
        for figure in FIGURES {
            writeln!(f, "<figure>{}</figure>", figure.chart("", &outcome.curve).draw())?;
        }
        writeln!(f, "</div>\n<h2>Automaton</h2>")?;
        write_automaton(f, outcome.policy.ldba())?;
        writeln!(f, "<h2>Settings</h2>\n<pre>{}</pre>\n</body>\n</html>", Text(&agent.config().to_toml()))
    }
}

impl Observer for Page {
    fn observe(&mut self, event: Event<'_>, agent: &TiLoIL) -> Result<ControlFlow<()>, ObserverError> {
        if let Event::Finished(outcome) = event {
            file::replace(&self.path, &fmt::from_fn(|f| self.write(f, outcome, agent)).to_string())?;
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// Begins a page, as far as its heading.
pub(crate) fn write_head(f: &mut Formatter<'_>, title: &str, more_style: &str) -> fmt::Result {
    let (title, style) = (Text(title), include_str!("page.css"));
    writeln!(
        f,
        "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'/>\n\
         <meta name='viewport' content='width=device-width, initial-scale=1'/>\n\
         <title>{title}</title>\n<style>\n{style}{more_style}</style>\n</head>\n<body>\n<h1>{title}</h1>"
    )
}

fn write_verdict(f: &mut Formatter<'_>, verdict: &Verdict) -> fmt::Result {
    let class = match verdict {
        _ if verdict.is_satisfying() => "satisfying",
        _ if verdict.is_failure() => "failed",
        _ => "unreliable",
    };
    let whole = verdict.to_string();
    writeln!(
        f,
        "<p class='verdict {class}'>{}</p>\n<table>\n<tr><th>Fresh episodes</th><th>Steps</th><th>Visits</th>\
         <th>Succeed</th><th>Violate</th><th>95% bound</th><th>Most failures</th></tr>",
        Text(whole.lines().next().unwrap_or_default())
    )?;
    for evaluation in [&verdict.episodes, &verdict.long_run] {
        let Evaluation { episodes, horizon, visits, stuck, .. } = evaluation;
        write!(f, "<tr><td>{episodes}</td><td>{horizon}</td><td>{visits:.2}</td>")?;
        for share in [evaluation.success_rate, evaluation.violation_rate, evaluation.violation_bound] {
            write!(f, "<td>{:.1}%</td>", 100.0 * share)?;
        }
        let place = stuck.as_ref().map_or("none".to_owned(), |stuck| {
            format!("{} at stage {}, {}", stuck.episodes, stuck.stage, stuck.description)
        });
        writeln!(f, "<td>{}</td></tr>", Text(&place))?;
    }
    writeln!(f, "</table>")
}

fn write_automaton(f: &mut Formatter<'_>, ldba: &Ldba) -> fmt::Result {
    match ldba.to_svg() {
        Ok(svg) => writeln!(f, "<figure>{svg}</figure>")?,
        Err(limit) => writeln!(f, "<p>Not drawn: {}.</p>", Text(&limit.to_string()))?,
    }
    writeln!(f, "<pre>{}</pre>", Text(&ldba.to_string()))
}

/// Text to put between tags.
pub(crate) struct Text<'a>(pub &'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' | '<' | '>' => write!(f, "&#{};", u32::from(character)),
            _ => f.write_char(character),
        })
    }
}
