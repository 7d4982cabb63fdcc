//! TensorBoard's event files: protocol buffers, each framed by its length and two checksums.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::UNIX_EPOCH;

use crc::{CRC_32_ISCSI, Crc};
use prost::Message;

use super::figures::FIGURES;
use super::journal::Journal;
use crate::agent::{CurvePoint, Event, Observer, ObserverError, TiLoIL};

/// Writes each evaluation for TensorBoard, as it happens. After a resume, it holds the whole run.
pub struct TensorBoardLog(Journal);

impl TensorBoardLog {
    /// TensorBoard reads the files that have `tfevents` in their names.
    pub(super) const FILE: &str = "events.out.tfevents.tiloil";

    /// A log in `folder`, which replaces any earlier log of ours there.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self(Journal::new(folder.as_ref().join(Self::FILE)))
    }
}

impl Observer for TensorBoardLog {
    fn observe(&mut self, _: Event<'_>, agent: &TiLoIL) -> Result<ControlFlow<()>, ObserverError> {
        // Counting back from now leaves out the pause before a resume.
        let start = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64() - agent.seconds();
        let header = || {
            let file_version = Some("brain.Event:2".to_owned());
            framed(&Record { wall_time: start, file_version, ..Record::default() }.encode_to_vec())
        };
        self.0.follow(agent.curve(), header, |point| framed(&Record::of(point, start).encode_to_vec()))
    }
}

/// The part of `tensorflow.Event` that scalars need.
#[derive(Message)]
struct Record {
    #[prost(double, tag = "1")]
    wall_time: f64,
    #[prost(uint64, tag = "2")]
    step: u64,
    #[prost(string, optional, tag = "3")]
    file_version: Option<String>,
    #[prost(message, optional, tag = "5")]
    summary: Option<Scalars>,
}

/// `tensorflow.Summary`.
#[derive(Message)]
struct Scalars {
    #[prost(message, repeated, tag = "1")]
    values: Vec<Scalar>,
}

#[derive(Message)]
struct Scalar {
    #[prost(string, tag = "1")]
    tag: String,
    /// Optional, so that a zero is written too.
    #[prost(float, optional, tag = "2")]
    simple_value: Option<f32>,
}

impl Record {
    fn of(point: &CurvePoint, start: f64) -> Self {
        let values = FIGURES.map(|figure| Scalar {
            tag: format!("{}/{}", figure.group, figure.name),
            simple_value: Some((figure.value)(point)),
        });
        let summary = Some(Scalars { values: values.into() });
        Self { wall_time: start + point.seconds, step: point.step, file_version: None, summary }
    }
}

fn framed(message: &[u8]) -> Vec<u8> {
    let length = (message.len() as u64).to_le_bytes();
    [&length[..], &masked_checksum(&length), message, &masked_checksum(message)].concat()
}

fn masked_checksum(bytes: &[u8]) -> [u8; 4] {
    const CASTAGNOLI: Crc<u32> = Crc::<u32>::new(&CRC_32_ISCSI);
    CASTAGNOLI.checksum(bytes).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_has_the_bytes_that_tensorboard_writes() {
        let values = vec![Scalar { tag: "a".to_owned(), simple_value: Some(0.0) }];
        let record =
            Record { wall_time: 1.5, step: 300, file_version: None, summary: Some(Scalars { values }) };
        let hex: String = framed(&record.encode_to_vec()).iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(hex, "1800000000000000a37f4b2209000000000000f83f10ac022a0a0a080a0161150000000044ac501a");
    }
}
