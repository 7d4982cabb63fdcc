use serde::{Deserialize, Serialize};

/// Settles what a file leaves open. An error that an option can settle names it.
///
/// ```
/// use tiloil::demos::ReadOptions;
///
/// let options = ReadOptions { state: vec!["x".into(), "y".into()], ..ReadOptions::default() };
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    /// The columns, keys or arrays that make a state, in order. By default their names decide.
    ///
    /// Letter case is ignored. `obs` takes all the keys under `obs`; `obs[2]` and `obs[0:3]` take
    /// part of a list, as in Python. A table without a header has the columns `1`, `2` and so on.
    pub state: Vec<String>,
    /// The column that says which episode a row belongs to.
    pub episode: Option<String>,
    /// The column that gives the order of an episode's rows.
    pub time: Option<String>,
    /// What to do where time runs backwards.
    pub backwards: Backwards,
    /// Whether a first row of numbers is a header, as pandas' `0,1,2` is.
    pub header: Option<bool>,
    /// Whether `1,234` is a little over one, and `1.234` over a thousand.
    pub decimal_comma: Option<bool>,
    /// Whether each record of a JSON or Arrow file, or each array of an archive, is a whole episode.
    pub whole_episodes: Option<bool>,
}

/// What to do where time runs backwards within an episode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Backwards {
    /// Return an error, unless step numbers give each row a place of its own.
    #[default]
    Refuse,
    /// Put the rows in the order of time.
    Sort,
    /// Begin a new episode.
    Split,
    /// Leave the rows as they are written.
    Keep,
}
