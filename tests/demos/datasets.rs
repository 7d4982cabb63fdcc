use tiloil::Demonstrations;
use tiloil::demos::Format;

use crate::support::*;

#[test]
fn reads_minari_in_each_storage() {
    assert_fixture("minari/arrow-v0", THREE);
    assert_fixture("minari/parquet-v0/data", THREE);
    assert_fixture("minari/dict-v0", &[5]);
    let (demos, account) =
        Demonstrations::read_with([fixture("minari/dict-v0")], &options("state = ['y', 'x']")).unwrap();
    assert_eq!(demos.episodes()[0].states().next().unwrap(), [-0.25, 0.0]);
    assert_eq!(account.sources[0].format, Format::Minari);
    assert_eq!(account.sources[0].state, ["observations.y", "observations.x"]);
}

#[test]
fn reads_other_layouts() {
    for name in [
        "imitation/dataset",
        "parquet/pandas.parquet",
        "parquet/lerobot-columns.parquet",
        "layouts/lerobot",
        "layouts/named.parquet",
        "layouts/robomimic.hdf5",
        "layouts/d4rl.hdf5",
    ] {
        assert_fixture(name, THREE);
    }
}

#[test]
fn an_arrow_footer_cannot_claim_more_than_the_file() {
    let mut bytes = std::fs::read(fixture("minari/arrow-v0/data/0/part-0.arrow")).unwrap();
    let end = bytes.len() - 10;
    let start = end - arrow_ipc::reader::read_footer_length(bytes[end..].try_into().unwrap()).unwrap();
    let block = arrow_ipc::root_as_footer(&bytes[start..]).unwrap().recordBatches().unwrap().get(0).0;
    let place = bytes.windows(block.len()).rposition(|window| window == block).unwrap();
    // A block is an offset and two lengths, of which the body's is the last eight bytes.
    bytes[place + 16..place + 24].copy_from_slice(&(1u64 << 32).to_le_bytes());
    assert_refused(read("part.arrow", bytes, ""), "footer");
}

#[test]
fn an_hdf5_chunk_cannot_claim_more_than_the_file() {
    let mut bytes = std::fs::read(fixture("layouts/d4rl.hdf5")).unwrap();
    // In a node of the chunk index, the first chunk's size follows a header of 24 bytes.
    let node = bytes.windows(5).position(|window| window == b"TREE\x01").unwrap();
    bytes[node + 24..node + 28].fill(0xff);
    assert_refused(read("a.hdf5", bytes, ""), "larger than the file");
}

#[test]
fn refuses_what_is_no_state_or_has_no_end() {
    for (name, words) in [
        ("huge.hdf5", "claims more than"),
        ("images.hdf5", "(images)"),
        ("circle.hdf5", "circle"),
        ("zstd.parquet", "snappy"),
    ] {
        assert_refused(Demonstrations::read(fixture("layouts").join(name)), words);
    }
    let whole = std::fs::read(fixture("parquet/lerobot-columns.parquet")).unwrap();
    assert_refused(read("file-000.parquet", &whole[..1000], ""), "not finalised");
}
