//! Finds the faults of an environment before any training does.
