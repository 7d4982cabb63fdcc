//! Requests and answers over the child's pipes. `python/bridge.py` is the other end.
//!
//! A message is one byte for its kind, four for the length of its body, and the body. Both ends
//! are on one machine, so numbers are in its byte order.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::path::PathBuf;
use std::process::Command;

use super::mailbox::Mailbox;
use super::supervisor::Supervisor;
use super::{GymError, Python};

/// The bridge's first words. Whatever comes before them is from a launcher script.
const GREETING: &[u8] = b"tiloil bridge\n";

/// The most bytes in an answer, or before the greeting.
const MAX_ANSWER: u64 = 1 << 26;

const DONE: u8 = 0;
const EXCEPTION: u8 = 1;
const UNFIT: u8 = 2;
const MISSING_PACKAGE: u8 = 3;

#[derive(Clone, Copy)]
pub(super) enum Request {
    Open,
    Reset,
    Step,
    Label,
    Advise,
    StartFilm,
    SaveFilm,
    Share,
    Attend,
}

pub(super) struct Link {
    // Dropped before the supervisor, since the end of its input is what tells the child to leave.
    pipes: Option<Pipes>,
    supervisor: Supervisor,
    interpreter: PathBuf,
    message: Vec<u8>,
    mailbox: Option<Mailbox>,
    /// Whether a [`Request::Attend`] has yet to be answered.
    is_attended: bool,
}

struct Pipes {
    requests: PipeWriter,
    answers: BufReader<PipeReader>,
}

impl Link {
    /// Runs `command`, gives it the line `opening`, and waits for the greeting.
    pub(super) fn open(python: &Python, command: Command, opening: &str) -> Result<Self, GymError> {
        let mut link = Self::spawn(python, command)
            .map_err(|cause| GymError::Start { interpreter: python.interpreter.clone(), cause })?;
        link.converse(|Pipes { requests, answers }, line| {
            writeln!(requests, "{opening}")?;
            let mut answers = answers.take(MAX_ANSWER);
            while !line.ends_with(GREETING) {
                if answers.read_until(b'\n', line)? == 0 {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
            }
            Ok(())
        })?;
        Ok(link)
    }

    fn spawn(python: &Python, mut command: Command) -> io::Result<Self> {
        let ((input, requests), (answers, output)) = (io::pipe()?, io::pipe()?);
        command.stdin(input).stdout(output);
        Ok(Self {
            supervisor: Supervisor::start(python, command)?,
            pipes: Some(Pipes { requests, answers: BufReader::new(answers) }),
            interpreter: python.interpreter.clone(),
            message: Vec::new(),
            mailbox: None,
            is_attended: false,
        })
    }

    /// Sets up a [`Mailbox`] for steps with bodies of these sizes, if both ends can.
    pub(super) fn share_memory(&mut self, action_bytes: usize, answer_bytes: usize) -> Result<(), GymError> {
        if let Some((mailbox, path)) = Mailbox::new(action_bytes, answer_bytes) {
            let is_shared = !self.ask(Request::Share, path.as_os_str().as_encoded_bytes())?.is_empty();
            self.mailbox = is_shared.then_some(mailbox);
        }
        Ok(())
    }

    /// One round trip.
    pub(super) fn ask(&mut self, request: Request, body: &[u8]) -> Result<&[u8], GymError> {
        if !(matches!(request, Request::Step) && self.step_by_mailbox(body)?) {
            self.dismiss()?;
            self.send(request, body)?;
            self.receive()?;
        }
        self.mailbox.iter_mut().for_each(Mailbox::note_answer);
        Ok(&self.message)
    }

    /// Says whether the step was made. If not, the child has not seen the action.
    fn step_by_mailbox(&mut self, action: &[u8]) -> Result<bool, GymError> {
        if !self.mailbox.as_mut().is_some_and(|mailbox| mailbox.post(action)) {
            return Ok(false);
        }
        if !self.is_attended {
            self.send(Request::Attend, &[])?;
            self.is_attended = true;
        }
        if !self.mailbox.as_mut().is_some_and(Mailbox::wait) {
            self.dismiss()?;
        }
        let answered = self.mailbox.as_ref().filter(|mailbox| mailbox.is_answered());
        Ok(answered.map(|mailbox| mailbox.read_answer(&mut self.message)).is_some())
    }

    /// Calls the child away from the mailbox, once it has finished any step that it has begun.
    fn dismiss(&mut self) -> Result<(), GymError> {
        if !std::mem::take(&mut self.is_attended) {
            return Ok(());
        }
        self.mailbox.iter().for_each(|mailbox| mailbox.set_over(true));
        let answer = self.receive();
        self.mailbox.iter().for_each(|mailbox| mailbox.set_over(false));
        answer
    }

    fn send(&mut self, request: Request, body: &[u8]) -> Result<(), GymError> {
        self.converse(|Pipes { requests, .. }, message| {
            message.push(request as u8);
            message.extend((body.len() as u32).to_ne_bytes());
            message.extend(body);
            requests.write_all(message)
        })
    }

    /// Reads an answer into `message`.
    fn receive(&mut self) -> Result<(), GymError> {
        let kind = self.converse(|Pipes { answers, .. }, message| {
            let mut header = [0; 5];
            answers.read_exact(&mut header)?;
            let [kind, length @ ..] = header;
            message.resize(u64::from(u32::from_ne_bytes(length)).min(MAX_ANSWER) as usize, 0);
            answers.read_exact(message)?;
            Ok(kind)
        })?;
        let text = || String::from_utf8_lossy(&self.message).into_owned();
        Err(match kind {
            DONE => return Ok(()),
            EXCEPTION => GymError::Exception { traceback: text() },
            UNFIT => GymError::Unfit(text()),
            MISSING_PACKAGE => {
                GymError::MissingPackage { interpreter: self.interpreter.clone(), package: text() }
            }
            _ => GymError::Garbled,
        })
    }

    /// Uses the pipes against the clock. If they break, the supervisor knows why.
    fn converse<T>(
        &mut self,
        talk: impl FnOnce(&mut Pipes, &mut Vec<u8>) -> io::Result<T>,
    ) -> Result<T, GymError> {
        let pipes = self.pipes.as_mut().ok_or(GymError::Closed)?;
        self.message.clear();
        self.supervisor.timed(|| talk(pipes, &mut self.message)).map_err(|_| {
            self.pipes = None;
            self.supervisor.post_mortem()
        })
    }
}

impl Drop for Link {
    /// A child that found its pipe closed when it left the mailbox would not close its environment.
    fn drop(&mut self) {
        let _ = self.dismiss();
    }
}
