//! Prints the automaton of a formula in HOA, which is the form of tool that Spot's `ltlcross` tests.
//!
//! ```text
//! cargo run --example ltl2hoa -- 'GF(desk & XF door) & G!stairs'
//! ```

use std::process::ExitCode;

use tiloil::ltl::Translator;

fn main() -> ExitCode {
    let Some(formula) = std::env::args().nth(1) else {
        eprintln!("usage: ltl2hoa FORMULA");
        return ExitCode::from(2);
    };
    match Translator::new().translate(&formula) {
        Ok(ldba) => {
            print!("{}", ldba.to_hoa());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
