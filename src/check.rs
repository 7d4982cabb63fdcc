//! Checks an environment before training.
