//! Ctrl-C, SIGTERM and SIGHUP.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use tiloil::TiLoIL;
use tiloil::agent::{Event, Observer};

use crate::{Result, output};

/// What a shell reports for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

static SIGNALLED: AtomicBool = AtomicBool::new(false);

/// An observer that stops training after the first signal. A second signal ends the process.
pub fn watch() -> Result<impl Observer> {
    ctrlc::set_handler(|| {
        if SIGNALLED.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED);
        }
        output::remark("\nSaving and stopping after this episode. Press Ctrl-C again to exit at once.");
    })?;
    Ok(|_: Event<'_>, _: &TiLoIL| match SIGNALLED.load(Ordering::Relaxed) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    })
}
