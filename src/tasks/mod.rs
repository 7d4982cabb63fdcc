//! Ready-made tasks, each with its formula and demonstrator.
//!
//! ```
//! let task = tiloil::tasks::find("flatworld-cycle")?;
//! assert_eq!(task.formula, "GF(y & XF(g & XF r)) & G!b");
//! assert_eq!(task.simulator()?.spec().episode_steps, 50);
//! assert_eq!(task.demonstrations(5, 0)?.episodes().len(), 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod carlo;
mod catalogue;
mod courier;
mod error;
mod ferry;
mod flatworld;
mod grid;
mod hover;
mod patrol;
#[cfg(feature = "gym")]
mod robots;
mod rooms;
mod steering;
mod swing;
mod task;
mod world;

use std::sync::LazyLock;

pub use error::{RecordingError, StartError};
pub use task::Task;

/// A name that no task has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no task named {name:?}; the nearest is {nearest:?}")]
#[non_exhaustive]
pub struct UnknownTask {
    /// The name asked for.
    pub name: String,
    /// The task whose name is most like it.
    pub nearest: &'static str,
}

/// Every task: the paper's in Rust, then our own, and with the feature `gym` the paper's robots.
pub fn all() -> &'static [Task] {
    static ALL: LazyLock<Vec<Task>> = LazyLock::new(|| {
        [
            catalogue::TASKS,
            #[cfg(feature = "gym")]
            robots::TASKS,
        ]
        .concat()
    });
    &ALL
}

/// The task of this name, in any letter case and with `-`, `_` or a space between its words.
pub fn find(name: &str) -> Result<&'static Task, UnknownTask> {
    let wanted = name.trim().to_lowercase().replace(['_', ' '], "-");
    // Shared letter pairs rank a part of a name, such as "rooms", better than edit distance does.
    let likeness = |task: &Task| strsim::sorensen_dice(task.name, &wanted);
    all().iter().find(|task| task.name == wanted).ok_or_else(|| {
        let nearest = all().iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        UnknownTask { name: name.to_owned(), nearest: nearest.map_or("", |task| task.name) }
    })
}
