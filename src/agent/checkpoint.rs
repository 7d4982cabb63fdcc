//! Saving a run, and taking it up again as if it had never stopped.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::trainee::Trainee;
use super::{Config, History, OutOfRange, Status, StopReason, TiLoIL};
use crate::env::{Simulator, Spec};
use crate::ldba::Ldba;
use crate::policy::Mismatch;
use crate::product::{ProductError, ProductMdp};
use crate::storage::{BUFFER_BYTES, Fault, FileError, Format, at_path, replace};

/// The signature and a little-endian version come before the MessagePack of a [`Run`]. Version 1 lacks only
/// the fields of headway, whose defaults leave it off.
const FORMAT: Format =
    Format { name: "checkpoint", signature: b"tiloil checkpoint\n", signature_offset: 0, version: 2 };

/// All of a run but its environment and observers. It is borrowed to save and owned once loaded.
#[derive(Serialize, Deserialize)]
struct Run<T, H> {
    trainee: T,
    history: H,
    seconds: f64,
    /// Whether `stop.visits` ended the run. Stops on time or on request are only pauses.
    reached_score: bool,
}

/// A run that [`TiLoIL::save_checkpoint`] stored.
///
/// ```no_run
/// # fn example(environment: tiloil::env::Simulator) -> Result<(), Box<dyn std::error::Error>> {
/// use tiloil::agent::checkpoint::Checkpoint;
///
/// let mut agent = Checkpoint::load("run.checkpoint")?.with_steps(200_000)?.resume(environment)?;
/// agent.train()?.policy.save("policy.safetensors")?;
/// # Ok(()) }
/// ```
pub struct Checkpoint(Run<Trainee, History>);

/// Why a [`Checkpoint`] cannot go on as asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum ResumeError {
    /// The new budget is already overspent.
    #[error("the run has taken {taken} steps already, so its budget cannot be {budget}")]
    Budget { taken: u64, budget: u64 },
    /// The new budget is out of range.
    #[error(transparent)]
    Setting(#[from] OutOfRange),
    /// The environment has other states, actions or propositions.
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    /// The environment's episodes have another length.
    #[error("the run's episodes have {trained} steps, but this environment's have {found}")]
    EpisodeSteps { trained: usize, found: usize },
    /// One of the two has finite states, and the other has not.
    #[error("the run has `finite_states` set to {trained}, but this environment has not")]
    FiniteStates { trained: bool },
    /// The environment and the stored automaton do not fit together.
    #[error(transparent)]
    Product(#[from] ProductError),
}

impl TiLoIL {
    /// Whether no episode is under way, as in every observer's call and after an error.
    pub fn is_between_episodes(&self) -> bool {
        !self.in_episode
    }

    /// Writes all that the run needs to go on. An older file is replaced whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written, an episode is under way, or learning has diverged.
    pub fn save_checkpoint(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        at_path(path.as_ref(), |path| {
            if self.in_episode {
                return Err(Fault::MidEpisode);
            }
            // A diverged run must not take the place of the last good one.
            if self.has_diverged() {
                return Err(Fault::invalid("learning has diverged, and its numbers are not finite"));
            }
            let run = Run {
                trainee: &self.trainee,
                history: &self.history,
                seconds: self.seconds(),
                reached_score: self.status == Status::Stopped(StopReason::Score),
            };
            replace(path, |file| write(&run, file))
        })
    }
}

impl Checkpoint {
    /// Reads a checkpoint that this release or an earlier one saved.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        at_path(path.as_ref(), |path| {
            let mut file = File::open(path).map_err(Fault::Read)?;
            FORMAT.verify(&mut file)?;
            let (mut reader, mut version) = (BufReader::with_capacity(BUFFER_BYTES, file), [0; 4]);
            reader.seek_relative(FORMAT.signature.len() as i64).map_err(Fault::Read)?;
            reader.read_exact(&mut version).map_err(Fault::Read)?;
            FORMAT.check_version(u32::from_le_bytes(version))?;
            rmp_serde::from_read(reader).map(Self).map_err(Fault::invalid)
        })
    }

    /// The run's settings, with all derived ones filled in.
    pub fn config(&self) -> &Config {
        &self.0.trainee.config
    }

    /// The environment that the run needs.
    pub fn spec(&self) -> &Spec {
        &self.0.trainee.spec
    }

    /// The automaton of the run's task.
    pub fn ldba(&self) -> &Ldba {
        &self.0.trainee.experience.ldba
    }

    /// The training steps taken.
    pub fn steps(&self) -> u64 {
        self.0.trainee.steps
    }

    /// Sets the steps that the run may take in all, which lets a finished run go on.
    ///
    /// Schedules stretch over the new budget. If `stop.visits` ended the run, it is dropped.
    pub fn with_steps(mut self, budget: u64) -> Result<Self, ResumeError> {
        let Run { trainee, reached_score, .. } = &mut self.0;
        if budget < trainee.steps {
            return Err(ResumeError::Budget { taken: trainee.steps, budget });
        }
        (trainee.config.steps, trainee.derived.steps) = (Some(budget), budget);
        trainee.config.validate()?;
        if std::mem::take(reached_score) {
            trainee.config.stop.visits = None;
        }
        Ok(self)
    }

    /// Takes the run up in an environment with the same [`Spec`]. Observers must be attached again.
    pub fn resume(self, environment: impl Into<Simulator>) -> Result<TiLoIL, ResumeError> {
        let simulator = environment.into();
        self.check_fits(simulator.spec())?;
        let product = ProductMdp::new(simulator, self.ldba().clone())?;
        let Run { trainee, history, seconds, reached_score } = self.0;
        let mut agent = TiLoIL::from_parts(product, trainee, history, seconds);
        if reached_score {
            agent.stop(StopReason::Score);
        }
        Ok(agent)
    }

    fn check_fits(&self, found: &Spec) -> Result<(), ResumeError> {
        let (trainee, trained) = (&self.0.trainee, self.spec());
        trainee.policy(trainee.rule()).check_fits(found)?;
        if trained.episode_steps != found.episode_steps {
            Err(ResumeError::EpisodeSteps { trained: trained.episode_steps, found: found.episode_steps })
        } else if trained.finite_states != found.finite_states {
            Err(ResumeError::FiniteStates { trained: trained.finite_states })
        } else {
            Ok(())
        }
    }
}

fn write(run: &Run<&Trainee, &History>, file: &mut dyn Write) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(BUFFER_BYTES, Summing { file, hasher: Default::default() });
    writer.write_all(FORMAT.signature)?;
    writer.write_all(&FORMAT.version.to_le_bytes())?;
    rmp_serde::encode::write_named(&mut writer, run).map_err(|error| match error {
        // Its own message would hide the system's reason, such as a full disk.
        rmp_serde::encode::Error::InvalidValueWrite(cause) => cause.into(),
        other => io::Error::other(other),
    })?;
    let Summing { file, hasher } = writer.into_inner()?;
    file.write_all(&hasher.finalize().to_le_bytes())
}

/// Keeps the checksum of what passes through it.
struct Summing<'a> {
    file: &'a mut dyn Write,
    hasher: crc32fast::Hasher,
}

impl Write for Summing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).inspect(|&written| self.hasher.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
