use std::fs;
use std::path::Path;

use tempfile::tempdir;
use tiloil::observe::{CsvLog, RunFolder};

use crate::support::Corridor;

fn table(path: &Path) -> Vec<Vec<String>> {
    let cells = |line: &str| line.split(',').map(str::to_owned).collect();
    fs::read_to_string(path).unwrap().lines().map(cells).collect()
}

/// The logs of a folder, without the times in them.
fn logs(folder: &Path) -> (Vec<Vec<String>>, Vec<Vec<u8>>) {
    let mut rows = table(&folder.join("log.csv"));
    rows.iter_mut().for_each(|row| drop(row.remove(1)));
    let bytes = fs::read(folder.join("events.out.tfevents.tiloil")).unwrap();
    let (mut rest, mut records) = (&bytes[..], Vec::new());
    while let Some(length) = rest.first_chunk().map(|&length| u64::from_le_bytes(length) as usize) {
        // The length and its checksum take 12 bytes, and the time is the first 9 of the message.
        records.push(rest[12 + 9..12 + length].to_vec());
        rest = &rest[12 + length + 4..];
    }
    (rows, records)
}

#[test]
fn the_csv_log_holds_the_curve_and_the_manual_explains_each_column() {
    let root = tempdir().unwrap();
    let path = root.path().join("new/log.csv");
    let outcome = Corridor::with_goal_at(3).agent().with_observer(CsvLog::new(&path)).train().unwrap();
    let rows = table(&path);
    assert_eq!(rows[0][..3], ["step", "seconds", "visits"]);
    assert_eq!(rows.len(), 11);
    for (row, point) in rows[1..].iter().zip(&outcome.curve) {
        assert_eq!((row[0].parse(), row[2].parse()), (Ok(point.step), Ok(point.visits as f32)));
    }
    for column in &rows[0] {
        assert!(include_str!("../../docs/logs.md").contains(&format!("| `{column}` |")), "{column}");
    }
}

#[test]
fn a_resume_neither_loses_nor_doubles_the_points_logged_after_its_checkpoint() {
    let (whole, cut) = (tempdir().unwrap(), tempdir().unwrap());
    RunFolder::new(whole.path()).record(Corridor::with_goal_at(3).agent()).unwrap().train().unwrap();

    let mut agent = RunFolder::new(cut.path()).record(Corridor::with_goal_at(3).agent()).unwrap();
    while agent.steps() < 700 {
        agent.step().unwrap();
        if agent.steps() == 300 {
            agent.save_checkpoint(cut.path().join("checkpoint.tiloil")).unwrap();
        }
    }
    drop(agent);
    assert_eq!(logs(cut.path()).0.len(), 1 + 7);

    let folder = RunFolder::open(cut.path()).unwrap();
    let resumed = folder.checkpoint().unwrap().resume(Corridor::with_goal_at(3)).unwrap();
    folder.record(resumed).unwrap().train().unwrap();
    assert_eq!(logs(cut.path()), logs(whole.path()));
    assert_eq!(logs(cut.path()).1.len(), 1 + 10);
}

#[test]
fn a_log_that_cannot_be_written_is_named() {
    let root = tempdir().unwrap();
    let error =
        Corridor::with_goal_at(3).agent().with_observer(CsvLog::new(root.path())).train().unwrap_err();
    assert!(error.to_string().contains(root.path().to_str().unwrap()), "{error}");
}
