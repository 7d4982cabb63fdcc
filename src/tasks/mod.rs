//! Ready-made tasks, each with its formula and demonstrator.
