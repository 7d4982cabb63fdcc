//! Translation beside Spot's `ltl2tgba`, if that is on the `PATH`, and the cost of reading a label.
//!
//! Each side turns a whole list into HOA text in one process. Every figure is the least of 100 runs.

use std::{
    hint::black_box,
    io::{self, Write},
    process::{Command, Stdio},
    time::Instant,
};

use tiloil::{Label, ltl::Translator};

const RUNS: usize = 100;
const LISTS: [&str; 2] = ["rl-tasks", "literature"];

/// A state-based Büchi automaton, deterministic where Spot finds one, as ours are; Spot's default; and
/// its quickest setting, which neither determinises nor simplifies.
const SPOT_OPTIONS: [&[&str]; 3] = [&["-B", "-D"], &[], &["--low", "--any"]];

fn least_milliseconds(mut job: impl FnMut() -> io::Result<()>) -> io::Result<f64> {
    (0..RUNS).try_fold(f64::INFINITY, |least, _| {
        let start = Instant::now();
        job().map(|()| least.min(start.elapsed().as_secs_f64() * 1e3))
    })
}

fn ours(formulas: &[&str]) -> io::Result<()> {
    for formula in formulas {
        black_box(Translator::new().translate(formula).map_err(io::Error::other)?.to_hoa());
    }
    Ok(())
}

fn spot(options: &[&str], formulas: &[&str]) -> io::Result<()> {
    let mut command = Command::new("ltl2tgba");
    let mut child = command.args(options).arg("-F-").stdin(Stdio::piped()).stdout(Stdio::null()).spawn()?;
    child.stdin.take().expect("it is piped").write_all(formulas.join("\n").as_bytes())?;
    if child.wait()?.success() { Ok(()) } else { Err(io::Error::other("it failed")) }
}

fn compare(list: &str) -> io::Result<()> {
    let table = std::fs::read_to_string(format!("tests/fixtures/ltl/{list}.tsv"))?;
    let formulas: Vec<_> = table.lines().skip(1).filter_map(|row| row.split('\t').next()).collect();
    let total = least_milliseconds(|| ours(&formulas))?;
    let slowest = formulas.iter().try_fold(0.0, |slowest: f64, formula| {
        least_milliseconds(|| ours(&[formula])).map(|time| time.max(slowest))
    })?;
    println!("{list}: {} formulas in {total:.1} ms, the slowest in {slowest:.1} ms", formulas.len());
    for options in SPOT_OPTIONS {
        let time = |formulas| least_milliseconds(|| spot(options, formulas));
        match time(&formulas).and_then(|whole| Ok(whole - time(&["true"])?)) {
            Ok(spot) => println!(
                "  ltl2tgba {:<11} {spot:6.1} ms without its start-up; we take {:.2} of that",
                options.join(" "),
                total / spot
            ),
            Err(error) => println!("  ltl2tgba did not run: {error}"),
        }
    }
    Ok(())
}

fn read_labels() -> io::Result<()> {
    let ldba = Translator::new().translate("GF(y & XF(g & XF r)) & G!b").map_err(io::Error::other)?;
    let lap = [0, 0, 1, 1, 0, 0, 2, 0, 0, 4].map(Label::from_bits);
    let labels = lap.repeat(5_000);
    let nanoseconds = least_milliseconds(|| {
        black_box(black_box(&labels).iter().fold(0, |state, &label| ldba.next(state, label)));
        Ok(())
    })? * (1e6 / labels.len() as f64);
    println!("Ldba::next: {nanoseconds:.1} ns a label");
    Ok(())
}

fn main() -> io::Result<()> {
    LISTS.into_iter().try_for_each(compare)?;
    read_labels()
}
