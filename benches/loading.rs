//! Time and peak memory of reading 1 and 10 million numbers, as states of 10 in episodes of 1,000.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use divan::{AllocProfiler, Bencher};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tiloil::Demonstrations;

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

const MILLIONS: [usize; 2] = [1, 10];
const WIDTH: usize = 10;
const STEPS: usize = 1000;

fn main() {
    divan::Divan::default().sample_count(3).config_with_args().main();
}

fn measure(bencher: Bencher, millions: usize, name: &str, write: impl FnOnce(&Path, &[f32])) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let numbers: Vec<f32> = (0..millions * 1_000_000).map(|_| rng.random_range(-1.0..1.0)).collect();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    write(&path, &numbers);
    bencher.bench_local(|| {
        let demos = Demonstrations::read(&path).unwrap();
        assert_eq!(demos.episodes().len() * STEPS * WIDTH, numbers.len());
    });
}

#[divan::bench(args = MILLIONS)]
fn csv(bencher: Bencher, millions: usize) {
    measure(bencher, millions, "demos.csv", |path, numbers| {
        let episodes = numbers.chunks(STEPS * WIDTH).map(|episode| episode.as_chunks::<WIDTH>().0.to_vec());
        Demonstrations::new(episodes).unwrap().write_csv(path).unwrap();
    });
}

#[divan::bench(args = MILLIONS)]
fn json_lines(bencher: Bencher, millions: usize) {
    measure(bencher, millions, "demos.jsonl", |path, numbers| {
        let mut out = BufWriter::new(File::create(path).unwrap());
        for (row, state) in numbers.chunks(WIDTH).enumerate() {
            writeln!(out, r#"{{"episode":{},"obs":{state:?}}}"#, row / STEPS).unwrap();
        }
    });
}

fn write_npy(out: &mut impl Write, numbers: &[f32]) {
    let episodes = numbers.len() / STEPS / WIDTH;
    let header = format!("{{'descr':'<f4','fortran_order':False,'shape':({episodes},{STEPS},{WIDTH})}}\n");
    let length = (header.len() as u16).to_le_bytes();
    for part in [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes(), bytemuck::cast_slice(numbers)] {
        out.write_all(part).unwrap();
    }
}

#[divan::bench(args = MILLIONS)]
fn npy(bencher: Bencher, millions: usize) {
    measure(bencher, millions, "demos.npy", |path, numbers| {
        write_npy(&mut File::create(path).unwrap(), numbers)
    });
}

#[divan::bench(args = MILLIONS)]
fn deflated_npz(bencher: Bencher, millions: usize) {
    measure(bencher, millions, "demos.npz", |path, numbers| {
        let mut zip = zip::ZipWriter::new(File::create(path).unwrap());
        zip.start_file("obs.npy", zip::write::SimpleFileOptions::default().compression_level(Some(2)))
            .unwrap();
        write_npy(&mut zip, numbers);
        zip.finish().unwrap();
    });
}

#[cfg(feature = "datasets")]
mod datasets {
    use std::sync::Arc;

    use arrow_array::{ArrayRef, FixedSizeListArray, Float32Array, Int64Array, RecordBatch};
    use arrow_schema::{DataType, Field};

    use super::{Bencher, File, MILLIONS, STEPS, WIDTH, measure};

    /// A row per step, as LeRobot writes.
    fn frames(numbers: &[f32]) -> RecordBatch {
        let item = Arc::new(Field::new_list_field(DataType::Float32, false));
        let states =
            FixedSizeListArray::new(item, WIDTH as i32, Arc::new(Float32Array::from(numbers.to_vec())), None);
        let episodes =
            Int64Array::from_iter_values((0..numbers.len() / WIDTH).map(|row| (row / STEPS) as i64));
        let columns: [(_, ArrayRef); 2] =
            [("observation.state", Arc::new(states)), ("episode_index", Arc::new(episodes))];
        RecordBatch::try_from_iter(columns).unwrap()
    }

    #[divan::bench(args = MILLIONS)]
    fn arrow(bencher: Bencher, millions: usize) {
        measure(bencher, millions, "demos.arrow", |path, numbers| {
            let (file, frames) = (File::create(path).unwrap(), frames(numbers));
            let mut writer = arrow_ipc::writer::FileWriter::try_new(file, &frames.schema()).unwrap();
            writer.write(&frames).and_then(|()| writer.finish()).unwrap();
        });
    }

    #[divan::bench(args = MILLIONS)]
    fn parquet(bencher: Bencher, millions: usize) {
        measure(bencher, millions, "demos.parquet", |path, numbers| {
            let (file, frames) = (File::create(path).unwrap(), frames(numbers));
            let mut writer = parquet::arrow::ArrowWriter::try_new(file, frames.schema(), None).unwrap();
            writer.write(&frames).and_then(|()| writer.close()).unwrap();
        });
    }

    #[divan::bench(args = MILLIONS)]
    fn hdf5(bencher: Bencher, millions: usize) {
        measure(bencher, millions, "demos.hdf5", |path, numbers| {
            let mut file = hdf5_pure::FileBuilder::new();
            for (number, states) in numbers.chunks(STEPS * WIDTH).enumerate() {
                let mut episode = file.create_group(&format!("episode_{number}"));
                episode
                    .create_dataset("observations")
                    .with_f32_data(states)
                    .with_shape(&[STEPS as u64, WIDTH as u64]);
                file.add_group(episode.finish());
            }
            file.write(path).unwrap();
        });
    }
}
