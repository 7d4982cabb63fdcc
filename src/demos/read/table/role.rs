//! What a column's name says about it.

use crate::demos::ReadOptions;

/// What a column is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `obs`, `state`, or a key under one of them.
    State,
    /// `obs_0`, `state_x`, `s1`.
    StatePart,
    /// The name says nothing, as `x` and `speed` do not.
    Plain,
    /// `r` may be a radius or a reward.
    Doubtful,
    Episode,
    /// Counts steps, so no two rows of an episode agree in it.
    Step,
    Time,
    /// Counts the file's rows.
    Index,
    /// True in an episode's first row.
    First,
    /// True in an episode's last row.
    Last,
    /// Known to be no state, for this reason.
    Other(&'static str),
}

const STATE: &str = "obs observation observations state states";
const EPISODE: &str = "episode episodes ep eps traj trajectory trajectories demo demos \
                       demonstration demonstrations rollout rollouts run trial";
const STEP: &str = "step steps timestep timesteps frame tick iteration iter";
const TIME: &str =
    "t time times timestamp timestamps stamp ts datetime elapsed clock sec secs seconds millis";
const INDEX: &str = "index idx row sample unnamed";
const FIRST: &str = "isfirst episodestart episodestarts";
const LAST: &str = "done dones terminal terminals terminated termination terminations truncated truncation \
                    truncations timeout timeouts islast isterminal isdone nextdone episodeend";
const ACTION: &str = "action actions act acts acs";
const REWARD: &str = "reward rewards rew rews return returns discount discounts";
const EXTRA: &str = "info infos metadata seed task success note notes comment comments label labels date \
                     nsec nsecs nanosec image images pixels video frames";
const DOUBTFUL: &str = "id cmd command control ctrl cost score dt";
const COUNTING: &str = "id ids idx index no nr num number name key count";
const TIME_UNIT: &str = "s sec secs seconds ms us ns";

fn among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

impl Role {
    /// The role that the options give a column, or else the one that its name suggests.
    pub fn of(name: &str, options: &ReadOptions) -> Self {
        let is = |option: &Option<String>| option.as_ref().is_some_and(|given| same_name(given, name));
        if is(&options.episode) {
            return Self::Episode;
        }
        match Self::suggested_by(name) {
            Self::Step if is(&options.time) => Self::Step,
            _ if is(&options.time) => Self::Time,
            _ if is_chosen(name, options) => Self::State,
            Self::Episode if options.episode.is_some() => Self::Other("not the chosen episode"),
            Self::Step | Self::Time if options.time.is_some() => Self::Other("not the chosen time"),
            role => role,
        }
    }

    pub fn suggested_by(name: &str) -> Self {
        // LeRobot keeps its cameras beside its state.
        if name.starts_with("observation.image") {
            return Self::Other("image");
        }
        if among(STATE, &words(root(name)).concat()) {
            return Self::State;
        }
        Self::of_words(&words(name).iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn of_words(words: &[&str]) -> Self {
        let Some((&first, rest)) = words.split_first() else { return Self::Index };
        let without = |suffixes| match words {
            [before @ .., last] if !before.is_empty() && among(suffixes, last) => before.concat(),
            _ => words.concat(),
        };
        let mentions = |known| words.iter().any(|word| among(known, word));
        let numbered = matches!(rest, [number] if number.starts_with(char::is_numeric));
        match first {
            _ if among(EPISODE, &without(COUNTING)) => Self::Episode,
            _ if among(STEP, &without(COUNTING)) => Self::Step,
            _ if among(TIME, &without(TIME_UNIT)) => Self::Time,
            _ if among(INDEX, &without(COUNTING)) || first == "unnamed" => Self::Index,
            "index" | "level" if words.ends_with(&["level", "0"]) => Self::Index,
            _ if among(FIRST, &words.concat()) => Self::First,
            _ if among(LAST, &words.concat()) => Self::Last,
            _ if mentions("next") || (first == "new" && mentions(STATE)) => Self::Other("next step"),
            _ if among(ACTION, first) => Self::Other("action"),
            _ if mentions(REWARD) => Self::Other("reward"),
            _ if among(EXTRA, first) || words == ["is", "success"] => Self::Other("not state"),
            "sim" | "wall" | "elapsed" | "global" | "header" if mentions("time stamp step") => Self::Time,
            "episode" | "ep" if among(STEP, &rest.concat()) => Self::Step,
            "episode" => Self::Other("not state"),
            _ if among(STATE, first) || (first == "s" && numbered) => Self::StatePart,
            "a" | "u" if numbered => Self::Doubtful,
            "a" | "r" if rest.is_empty() => Self::Doubtful,
            _ if mentions(ACTION) || mentions(DOUBTFUL) || mentions("time timestamp index idx") => {
                Self::Doubtful
            }
            _ => Self::Plain,
        }
    }

    pub fn may_be_state(self) -> bool {
        matches!(self, Self::State | Self::StatePart | Self::Plain | Self::Doubtful)
    }

    pub fn orders_rows(self) -> bool {
        matches!(self, Self::Step | Self::Time | Self::Index)
    }

    /// Whether a column's values can matter, so that it is worth reading.
    pub fn matters(self) -> bool {
        !matches!(self, Self::Other(_))
    }

    /// Why a column is no part of the state.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Episode => "episode",
            Self::Step => "step",
            Self::Time => "time",
            Self::Index => "row number",
            Self::First => "start of episode",
            Self::Last => "end of episode",
            Self::Other(reason) => reason,
            Self::State | Self::StatePart | Self::Plain | Self::Doubtful => "not chosen",
        }
    }
}

/// The outermost key of a nested name.
pub fn root(name: &str) -> &str {
    name.split_once('.').map_or(name, |(root, _)| root)
}

pub fn same_name(given: &str, name: &str) -> bool {
    given.trim().to_lowercase() == name.to_lowercase()
}

/// Whether `given` is the name, or a key that it is nested under.
pub fn covers(given: &str, name: &str) -> bool {
    same_name(given, name) || name.match_indices('.').any(|(dot, _)| same_name(given, &name[..dot]))
}

/// Whether the option `state` takes some or all of this column.
pub fn is_chosen(name: &str, options: &ReadOptions) -> bool {
    options.state.iter().any(|given| covers(given, name) || covers(without_slice(given), name))
}

/// `obs` for `obs[0:3]`.
pub fn without_slice(given: &str) -> &str {
    given.rsplit_once('[').map_or(given, |(name, _)| name)
}

/// The words of a name in lower case, without a unit: `episode`, `id` for `EpisodeID (n)`.
fn words(name: &str) -> Vec<String> {
    let before_unit = name.split(['(', '[']).find(|part| !part.trim().is_empty()).unwrap_or("");
    let letters: Vec<char> = before_unit.chars().collect();
    let continues = |a: &char, b: &char| {
        (a.is_numeric() && b.is_numeric())
            || (a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase()))
    };
    let words = letters.chunk_by(continues).filter(|word| word[0].is_alphanumeric());
    words.map(|word| word.iter().collect::<String>().to_lowercase()).collect()
}
