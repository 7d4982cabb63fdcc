//! The `tiloil` command. `docs/command-line.md` is its manual.

mod arguments;
mod deploy;
mod environment;
mod experiment;
mod inspect;
mod interrupt;
mod output;
mod train;

use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command};
use output::Reply;

/// Every error ends as a message, so none needs a type here.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let Arguments { command, json } = Arguments::parse();
    run(command).and_then(|reply| reply.print(json)).unwrap_or_else(|error| {
        output::remark(format_args!("error: {error}"));
        ExitCode::FAILURE
    })
}

fn run(command: Command) -> Result<Reply> {
    match command {
        Command::Tasks => inspect::tasks(),
        Command::Train(arguments) => train::train(*arguments),
        Command::Resume(arguments) => train::resume(arguments),
        Command::Eval(arguments) => deploy::eval(arguments),
        Command::Check(arguments) => inspect::check(arguments),
        Command::Export(arguments) => deploy::export(arguments),
        Command::Automaton(arguments) => inspect::automaton(arguments),
        Command::Demos(arguments) => inspect::demos(arguments),
        Command::Sweep(arguments) => experiment::sweep(arguments),
        Command::Report(arguments) => experiment::report(arguments),
    }
}
