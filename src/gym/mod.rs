//! Gymnasium environments, run in a Python child process.
