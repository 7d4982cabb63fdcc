use std::fs;

use tiloil::demos::{Account, DemoError, Demonstrations};

use crate::support::*;

fn read_folder(files: &[(&str, &str)]) -> Result<(Demonstrations, Account), DemoError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    Demonstrations::read_with([folder.path()], &options(""))
}

#[test]
fn files_come_in_numeric_order_and_paths_as_given() {
    assert_fixture("csv/per-episode", ELEVEN);
    let paths = ["csv/per-episode", "numpy/stacked.npy"].map(fixture);
    let (demos, account) = Demonstrations::read_with(paths, &options("")).unwrap();
    assert_eq!(demos.episodes()[11..], *pattern(&[4, 4, 4]).episodes());
    assert_eq!(
        account.sources.iter().map(|source| &source.lengths[..]).collect::<Vec<_>>(),
        [ELEVEN, &[4, 4, 4]]
    );
}

#[test]
fn what_is_not_data_is_skipped_and_listed() {
    let files = [
        ("10/a.CSV", "3"),
        ("9/a.csv", "2"),
        ("9/._a.csv", "\0"),
        ("9/settings.json", "{}"),
        ("README.txt", "1"),
    ];
    let (demos, account) = read_folder(&files).unwrap();
    assert_eq!(demos, episodes("2 | 3"));
    let skipped: Vec<_> = account.skipped.iter().map(|path| path.file_name().unwrap()).collect();
    assert_eq!(skipped, ["settings.json", "README.txt"]);
}

#[test]
fn columns_are_matched_by_name_across_files() {
    assert_eq!(
        read_folder(&[("a.csv", "x,y\n1,2"), ("b.csv", "Y,X\n4,3")]).unwrap().0,
        episodes("1 2 | 3 4")
    );
    assert_refused(
        read_folder(&[("a.csv", "x,y\n1,2"), ("b.csv", "x,z\n3,4")]),
        "b.csv: its states have the columns \"x\", \"z\"",
    );
    assert_refused(
        read_folder(&[("a.csv", "1,2"), ("b.csv", "3,4,5")]),
        "b.csv: its states have 3 numbers, but the states read before have 2",
    );
}

#[test]
fn nothing_to_read_is_an_error() {
    assert_refused(read_folder(&[]), "no states");
    assert_refused(read_folder(&[("a.pkl", ".")]), "pickled");
    assert_refused(read_folder(&[("a.csv", "\0\u{1}")]), "binary");
    assert_refused(Demonstrations::read(fixture("absent.csv")), "absent.csv: ");
}
