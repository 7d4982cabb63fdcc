//! What can be typed. The doc comments are the help.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use tiloil::demos::{Backwards, ReadOptions};
use tiloil::{Config, Method};

use crate::environment::{self, Choice};
use crate::experiment::{ReportArguments, SweepArguments};

/// Imitation learning under temporal-logic constraints
#[derive(Parser)]
#[command(version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print the result as one JSON object
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the built-in tasks
    Tasks,
    /// Train a policy, and keep the run in a folder
    Train(Box<Train>),
    /// Go on with a run that was stopped, or extend a finished one
    Resume(Resume),
    /// Run a trained policy
    Eval(Eval),
    /// Look for faults in an environment
    Check(Check),
    /// Export a trained policy
    Export(Export),
    /// Print the automaton of a formula
    Automaton(Automaton),
    /// Show how demonstrations are read, and what they do against a formula
    Demos(Demos),
    /// Train on many tasks, methods, settings and seeds, from one file
    Sweep(SweepArguments),
    /// Write a sweep's tables and learning curves
    Report(ReportArguments),
}

#[derive(Args)]
#[command(mut_group(environment::GROUP, |group| group.required(true)))]
pub struct Train {
    #[command(flatten)]
    pub environment: Choice,
    #[command(flatten)]
    pub goal: Goal,
    /// Files or folders of demonstrations, in place of the task's own
    #[arg(long, value_name = "PATH", num_args = 1..)]
    pub demos: Vec<PathBuf>,
    /// Learn from the formula alone
    #[arg(long, conflicts_with = "demos")]
    pub no_demos: bool,
    /// The run's folder [default: a new one in runs/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub saving: Saving,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
#[group(multiple = false, requires = environment::GROUP)]
pub struct Goal {
    /// The formula, in place of the task's own
    #[arg(long, value_name = "LTL")]
    pub formula: Option<String>,
    /// An automaton in the HOA format, in place of a formula
    #[arg(long, value_name = "FILE")]
    pub automaton: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Settings (each overrides those above it)")]
pub struct Settings {
    /// The settings to start from
    #[arg(long, value_name = "NAME", default_value = "default", ignore_case = true)]
    pub preset: Preset,
    /// A TOML file of settings to change
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Change one setting; a run's settings.toml shows the keys
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// The way to learn, such as tiloil or printed
    #[arg(long, value_name = "NAME", value_parser = method)]
    pub method: Option<Method>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", value_parser = seed)]
    pub seed: Option<u64>,
    /// The training steps [default: the task's own, if it has a budget]
    #[arg(long, value_name = "N", value_parser = steps)]
    pub steps: Option<u64>,
    /// The most threads to use; the result does not depend on it
    #[arg(long, value_name = "N", value_parser = threads)]
    pub threads: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Preset {
    Default,
    Paper,
}

#[derive(Args)]
pub struct Saving {
    /// The time between checkpoints [default: 10, or more if saving is slow]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub checkpoint_every: Option<Duration>,
}

#[derive(Args)]
#[command(next_help_heading = "Reading demonstrations (an error says when one is needed)")]
pub struct Reading {
    /// The columns, keys or arrays that make a state, in order
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    state: Vec<String>,
    /// The column that says which episode a row belongs to
    #[arg(long, value_name = "NAME")]
    episode: Option<String>,
    /// The column that gives the order of an episode's rows
    #[arg(long, value_name = "NAME")]
    time: Option<String>,
    /// What to do where time runs backwards
    #[arg(long, value_name = "WHAT", value_parser = backwards())]
    backwards: Option<Backwards>,
    /// Whether a first row of numbers is a header
    #[arg(long, value_name = "BOOL")]
    header: Option<bool>,
    /// Whether 1,234 is a little over one
    #[arg(long, value_name = "BOOL", alias = "decimal_comma")]
    decimal_comma: Option<bool>,
    /// Whether each record or array is a whole episode
    #[arg(long, value_name = "BOOL", alias = "whole_episodes")]
    whole_episodes: Option<bool>,
}

#[derive(Args)]
pub struct Resume {
    /// The run's folder
    pub dir: PathBuf,
    /// A new total of training steps
    #[arg(long, value_name = "N", value_parser = steps)]
    pub steps: Option<u64>,
    #[command(flatten)]
    pub saving: Saving,
}

#[derive(Args)]
pub struct Eval {
    /// The run's folder
    pub dir: PathBuf,
    /// How many episodes to run [default: as in the run's verdict]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub episodes: Option<u32>,
    /// The steps in each [default: as in training]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000_000))]
    pub horizon: Option<u32>,
    /// The seed of the episodes [default: the run's]
    #[arg(long, value_name = "N", value_parser = seed)]
    pub seed: Option<u64>,
    /// Show the first episode: on the task's map as SVG, or from Python as a GIF or a PNG of frames
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(picture_file))]
    pub render: Option<PathBuf>,
}

#[derive(Args)]
#[command(mut_group(environment::GROUP, |group| group.required(true)))]
pub struct Check {
    #[command(flatten)]
    pub environment: Choice,
}

#[derive(Args)]
pub struct Export {
    /// The run's folder, or a policy's file
    pub dir: PathBuf,
    /// The ONNX file to write
    #[arg(long, value_name = "FILE")]
    pub onnx: PathBuf,
}

#[derive(Args)]
pub struct Automaton {
    /// The formula
    #[arg(value_name = "LTL", required_unless_present = "automaton")]
    pub formula: Option<String>,
    /// An automaton in the HOA format, in place of a formula
    #[arg(long, value_name = "FILE", conflicts_with = "formula")]
    pub automaton: Option<PathBuf>,
    /// How to print it
    #[arg(long, default_value = "hoa", ignore_case = true)]
    pub format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Hoa,
    Dot,
    Svg,
    Table,
}

#[derive(Args)]
pub struct Demos {
    /// Files or folders of demonstrations
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub environment: Choice,
    #[command(flatten)]
    pub goal: Goal,
    #[command(flatten)]
    pub reading: Reading,
}

impl From<Reading> for ReadOptions {
    fn from(reading: Reading) -> Self {
        let Reading { state, episode, time, backwards, header, decimal_comma, whole_episodes } = reading;
        let backwards = backwards.unwrap_or_default();
        Self { state, episode, time, backwards, header, decimal_comma, whole_episodes }
    }
}

/// A flag that stands for a setting takes the same spellings and range as the setting.
fn setting(key: &str, text: &str) -> Result<Config, String> {
    let mut config = Config::default();
    config.set(&format!("{key}={text}")).map_err(|error| error.problem.to_string())?;
    Ok(config)
}

fn method(text: &str) -> Result<Method, String> {
    Ok(setting("method", text)?.method)
}

fn seed(text: &str) -> Result<u64, String> {
    Ok(setting("seed", text)?.seed)
}

fn steps(text: &str) -> Result<u64, String> {
    Ok(setting("steps", text)?.steps.ok_or("expected a number")?)
}

fn threads(text: &str) -> Result<usize, String> {
    Ok(setting("threads", text)?.threads)
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds, from 0")
}

fn picture_file(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_known =
        |extension: &OsStr| ["svg", "gif", "png"].iter().any(|known| extension.eq_ignore_ascii_case(known));
    path.extension()
        .is_none_or(is_known)
        .then_some(path)
        .ok_or("end the picture's name in .svg, .gif or .png")
}

fn backwards() -> impl TypedValueParser<Value = Backwards> {
    PossibleValuesParser::new(["refuse", "sort", "split", "keep"])
        .try_map(|name| serde_json::from_value(name.into()))
}
