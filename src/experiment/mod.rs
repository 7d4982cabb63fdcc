//! Sweeps over tasks, methods and seeds, with their statistics and reports.
