use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tiloil::Demonstrations;

use crate::support::*;

fn bits(demos: &Demonstrations) -> Vec<Vec<u32>> {
    let episodes = demos.episodes().iter();
    episodes.map(|episode| episode.states().flatten().map(|number| number.to_bits()).collect()).collect()
}

#[test]
fn any_finite_states_come_back_bit_for_bit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("demos.csv");
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    // The first of these changes when its shortest spelling is read as an `f64`.
    let awkward = [f32::from_bits(0x15ae_43fd), -0.0, 0.0, 1.0, 1.125, f32::MAX, f32::from_bits(1)];
    for width in 1..=12 {
        let mut number = || match f32::from_bits(rng.random()) {
            number if number.is_finite() && rng.random() => number,
            _ => awkward[rng.random_range(0..awkward.len())],
        };
        let mut episode = |length| (0..length).map(|_| (0..width).map(|_| number()).collect()).collect();
        let episodes: Vec<Vec<Vec<f32>>> = (1..=width).map(&mut episode).collect();
        let demos = Demonstrations::new(episodes).unwrap();
        demos.write_csv(&path).unwrap();
        assert_eq!(bits(&Demonstrations::read(&path).unwrap()), bits(&demos));
    }
}

#[test]
fn a_failed_write_names_the_file_and_keeps_the_old_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("demos.csv");
    episodes("1 2.5").write_csv(&path).unwrap();
    assert_refused(Demonstrations::default().write_csv(&path), "demos.csv: there are no demonstrations");
    assert_refused(episodes("1").write_csv(folder.path().join("absent/demos.csv")), "cannot write");
    assert_eq!(std::fs::read_to_string(path).unwrap(), "episode,step,state_0,state_1\n0,0,1.0,2.5\n");
}
