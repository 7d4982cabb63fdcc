//! Formulas of linear temporal logic, and their translation to automata.
