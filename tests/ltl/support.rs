use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tiloil::{
    ldba::{Label, Ldba},
    ltl::Translator,
};

pub type Random = Xoshiro256PlusPlus;

pub const CYCLE: &str = "GF(y & XF(g & XF r)) & G!b";
pub const RL_TASKS: &str = include_str!("../fixtures/ltl/rl-tasks.tsv");
pub const LITERATURE: &str = include_str!("../fixtures/ltl/literature.tsv");

pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// Each formula of a list, with the states of Spot's deterministic Büchi automaton if there is one.
pub fn listed(list: &str) -> impl Iterator<Item = (&str, Option<usize>)> {
    list.lines()
        .skip(1)
        .map(|row| (row.split('\t').next().unwrap(), row.rsplit('\t').next().unwrap().parse().ok()))
}

pub fn both_lists<'a>() -> impl Iterator<Item = &'a str> {
    listed(RL_TASKS).chain(listed(LITERATURE)).map(|(formula, _)| formula)
}

pub fn automaton(formula: &str) -> Ldba {
    Translator::new().translate(formula).unwrap_or_else(|error| panic!("{formula}: {error}"))
}

/// Labels from words such as `"- y g,r"`: `-` is the empty label, and a comma joins names.
pub fn word(ldba: &Ldba, text: &str) -> Vec<Label> {
    let label =
        |names: &str| ldba.propositions().iter().map(|name| names.split(',').any(|n| n == name)).collect();
    text.split_whitespace().map(label).collect()
}

/// The live states and the jumps.
pub fn size(ldba: &Ldba) -> (usize, usize) {
    let states = 0..ldba.state_count();
    (
        states.clone().filter(|&state| !ldba.is_sink(state)).count(),
        states.map(|state| ldba.jumps(state).len()).sum(),
    )
}

/// A formula over `a`, `b` and `c` with about `size` operators and names.
pub fn random_formula(random: &mut Random, size: usize) -> String {
    let mut pick = |options: &[&'static str]| options[random.random_range(0..options.len())];
    let atom = pick(&["a", "b", "c", "a", "b", "c", "a", "b", "c", "true", "false"]);
    let prefix = pick(&["!", "X", "F", "G", "F", "G", "!", "X[2]", "F[1:2]", "G[0:1]"]);
    let infix = pick(&["&", "|", "&", "|", "->", "<->", "xor", "U", "W", "R", "M"]);
    if size <= 1 {
        atom.to_owned()
    } else if size == 2 || random.random_bool(0.4) {
        format!("{prefix} {}", random_formula(random, size - 1))
    } else {
        let left = random.random_range(1..size - 1);
        format!("({} {infix} {})", random_formula(random, left), random_formula(random, size - 1 - left))
    }
}

pub fn hoa_path(name: &str) -> String {
    format!("{}/tests/fixtures/hoa/{name}.hoa", env!("CARGO_MANIFEST_DIR"))
}

/// `pattern` for each `#` from 0 to `count - 1`, joined by `between`.
pub fn repeated(pattern: &str, between: &str, count: usize) -> String {
    (0..count).map(|number| pattern.replace('#', &number.to_string())).collect::<Vec<_>>().join(between)
}

/// The state after a [`word`], without jumps.
pub fn after(ldba: &Ldba, text: &str) -> usize {
    word(ldba, text).into_iter().fold(0, |state, label| ldba.next(state, label))
}
