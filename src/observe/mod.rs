//! Observers of a run: progress, logs, plots and checkpoints.
