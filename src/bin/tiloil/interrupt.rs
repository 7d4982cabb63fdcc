//! Ctrl-C, SIGTERM and SIGHUP.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use tiloil::TiLoIL;
use tiloil::agent::{Event, Observer};

use crate::{Result, output};

/// What a shell reports for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

static SIGNALLED: AtomicBool = AtomicBool::new(false);

/// Returns a test of whether a signal has come. A second signal ends the process.
pub fn listen() -> Result<fn() -> bool> {
    ctrlc::set_handler(|| {
        if SIGNALLED.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED);
        }
        output::remark("\nSaving and stopping after this episode. Press Ctrl-C again to exit at once.");
    })?;
    Ok(|| SIGNALLED.load(Ordering::Relaxed))
}

/// An observer that stops training after the first signal.
pub fn watch() -> Result<impl Observer> {
    let is_signalled = listen()?;
    Ok(move |_: Event<'_>, _: &TiLoIL| match is_signalled() {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    })
}
