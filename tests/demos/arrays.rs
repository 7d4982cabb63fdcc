use std::io::{Cursor, Write};

use tiloil::Demonstrations;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::*;

fn npy(descr: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'shape': {shape}, 'fortran_order': False, 'descr': '{descr}'}}\n");
    [b"\x93NUMPY\x02\x00", &(header.len() as u32).to_le_bytes()[..], header.as_bytes(), data].concat()
}

fn npz(members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(format!("{name}.npy"), SimpleFileOptions::default().compression_level(Some(2)))
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn reads_what_numpy_writes() {
    assert_fixture("numpy/one-episode.npy", &[5]);
    assert_fixture("numpy/fortran-big-endian.npy", &[5]);
    assert_fixture("numpy/stacked.npy", &[4, 4, 4]);
    assert_fixture("layouts/stacked-fortran.npy", &[4, 4, 4]);
    assert_fixture("numpy/per-episode.npz", ELEVEN);
    for name in ["flags", "ends", "columns"] {
        assert_fixture(&format!("layouts/{name}.npz"), THREE);
    }
    let integers = npy(">i2", "(1, 3)", &[0, 9, 1, 0, 255, 254]);
    assert_eq!(read("a.npy", integers, "state = ['[1:]']").unwrap().0, episodes("256 -2"));
}

#[test]
fn reads_the_imitation_library() {
    assert_fixture("imitation/three.npz", THREE);
    assert_fixture("imitation/one.npz", &[5]);
    let demos = Demonstrations::read(fixture("imitation/cartpole.npz")).unwrap();
    let ends = demos.episodes().iter().map(|episode| {
        let states: Vec<_> = episode.states().collect();
        (states.len(), states[0][0], states[states.len() - 1][3])
    });
    let expected =
        [(459, -0.02343762, 0.5431743), (443, -0.0057409764, 0.17659193), (448, 0.04478292, 0.423011)];
    assert_eq!(ends.collect::<Vec<_>>(), expected);
}

#[test]
fn boundaries_must_fit_the_states() {
    let cut = |name, values: &[i8]| {
        let boundaries = npy("|i1", &format!("({},)", values.len()), bytemuck::cast_slice(values));
        read("a.npz", npz(&[("obs", npy("|u1", "(6, 1)", &[1, 2, 3, 4, 5, 6])), (name, boundaries)]), "")
    };
    assert_eq!(cut("indices", &[1, 3]).unwrap().0, episodes("1, 2 | 3, 4, 5 | 6"));
    assert_eq!(cut("lengths", &[2, 4]).unwrap().0, episodes("1, 2 | 3, 4, 5, 6"));
    assert_refused(cut("indices", &[3, 1]), "run backwards at entry 1");
    assert_refused(cut("indices", &[-1]), "run backwards at entry 0");
    assert_refused(cut("indices", &[1, 4]), "run past the 6 states at entry 1");
    assert_refused(cut("episode_ends", &[2, 7]), "run past");
    assert_refused(cut("episode_ends", &[2, 5]), "cover 5 of the 6");
}

#[test]
fn arrays_with_unrelated_names_need_an_option() {
    let read = |toml| Demonstrations::read_with([fixture("layouts/unclear.npz")], &options(toml));
    assert_refused(read(""), "`whole_episodes`");
    assert_eq!(read("whole_episodes = true").unwrap().0.episodes().len(), 2);
    assert_eq!(read("whole_episodes = false").unwrap().0.width(), Some(4));
    assert_eq!(read("state = ['right']").unwrap().0, pattern(&[5]));
}

#[test]
fn pickles_are_never_opened() {
    assert_refused(Demonstrations::read(fixture("numpy/ragged-object.npy")), "numpy.savez");
    assert_refused(read("a.npz", npz(&[("obs", npy("|O", "(3,)", b"."))]), ""), "pickled");
    assert_refused(read("a.npz", npz(&[("arr_0", npy("|O", "(3,)", b"."))]), ""), "pickled");
    assert_refused(read("rollouts", b"\x80\x04.", ""), "pickled");
}

#[test]
fn claims_are_checked_before_anything_is_allocated() {
    assert_refused(read("a.npy", npy("<f4", "(1000000000000, 2)", &[0; 8]), ""), "but 8 follow");
    assert_refused(read("a.npy", npy("<f8", "(4294967296, 4294967296)", &[]), ""), "but 0 follow");
    assert_refused(read("a.npy", npy("<f4", "(1000000000000, 0, 0)", &[]), ""), "claims more than");
    assert_refused(read("a.npy", b"\x93NUMPY\x02\x00\xff\xff\xff\xff", ""), "header claims");
    let bomb = npz(&[("obs", npy("|u1", "(17000000,)", &vec![0; 17_000_000]))]);
    assert_refused(read("a.npz", bomb, ""), "claims more than 16000000 numbers");
}

#[test]
fn unusable_arrays_are_named() {
    let nan = [1.0, 2.0, 3.0, f32::NAN].map(f32::to_le_bytes).concat();
    assert_refused(read("a.npy", npy("<f4", "(2, 1, 2)", &nan), ""), "episode 1, state 0");
    assert_refused(read("a.npy", npy("<f8", "(1,)", &1e39f64.to_le_bytes()), ""), "row 0");
    assert_refused(read("a.npy", npy("<c8", "(1,)", &[0; 8]), ""), "type \"c8\"");
    assert_refused(read("a.npy", npy("|u1", "(1, 1, 1, 1)", &[0]), ""), "shape [1, 1, 1, 1]");
    assert_refused(read("a.npy", npy("|u1", "(0, 2)", &[]), ""), "no states");
}

#[cfg(not(feature = "datasets"))]
#[test]
fn heavy_formats_name_their_feature() {
    for name in ["minari/dict-v0", "imitation/dataset", "parquet/pandas.parquet", "layouts/lerobot"] {
        assert_refused(Demonstrations::read(fixture(name)), "the feature `datasets`");
    }
}
