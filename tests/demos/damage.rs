use std::fs;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::support::*;

const TEXT: &[&str] = &[
    "csv/pandas-index.csv",
    "csv/semicolon-bom-crlf.csv",
    "csv/savetxt.txt",
    "jsonl/per-step.jsonl",
    "jsonl/per-episode.jsonl",
];
const BINARY: &[&str] = &[
    "numpy/fortran-big-endian.npy",
    "numpy/per-episode.npz",
    "imitation/three.npz",
    "imitation/dataset/data-00000-of-00001.arrow",
    "minari/arrow-v0/data/0/part-0.arrow",
    "minari/dict-v0/data/main_data.hdf5",
    "layouts/d4rl.hdf5",
    "layouts/named.parquet",
    "parquet/lerobot-columns.parquet",
];

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap()
}

#[test]
fn a_binary_file_cut_short_is_refused() {
    for path in BINARY {
        let whole = fs::read(fixture(path)).unwrap();
        // An Arrow stream may end without its last eight bytes.
        for length in (0..whole.len() - 8).step_by(whole.len() / 50) {
            assert_refused(read(file_name(path), &whole[..length], ""), file_name(path));
        }
    }
}

#[test]
fn damage_gives_sound_states_or_an_error_that_names_the_file() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    for path in TEXT.iter().chain(BINARY) {
        let whole = fs::read(fixture(path)).unwrap();
        for _ in 0..200 {
            let mut bytes = whole.clone();
            for _ in 0..rng.random_range(1..4) {
                let copied = whole[rng.random_range(0..whole.len())];
                bytes[rng.random_range(0..whole.len())] = if rng.random() { copied } else { rng.random() };
            }
            match read(file_name(path), bytes, "") {
                Ok((demos, _)) => {
                    let states = demos.episodes().iter().map(|episode| episode.states().map(<[f32]>::to_vec));
                    assert_eq!(tiloil::Demonstrations::new(states).unwrap(), demos);
                }
                error => assert_refused(error, file_name(path)),
            }
        }
    }
}
