use std::fs;

use rand::{RngExt, SeedableRng};
use tempfile::tempdir;
use tiloil::learner::Generator;
use tiloil::{Config, Method};

const CLEAN: &str =
    "steps = 20000\nwarm_up = 10\nmethod = \"printed\"\n[networks]\nactor = [32, 16]\nlayer_norm = false\n";

fn clean() -> Config {
    let mut config =
        Config { warm_up: Some(10), method: Method::Printed, ..Config::default() }.with_steps(20_000);
    (config.networks.actor, config.networks.layer_norm) = (Some(vec![32, 16]), false);
    config
}

fn refusal(text: &str) -> String {
    Config::default().with_toml(text).unwrap_err().to_string()
}

#[test]
fn a_file_changes_only_what_it_names() {
    let mut expected = Config::paper();
    expected.table.exploration.to = 0.0;
    assert_eq!(Config::paper().with_toml("[table]\nexploration = { to = 0 }").unwrap(), expected);
    assert_eq!(Config::paper().with_toml("").unwrap(), Config::paper());
    assert_eq!(Config::paper().with_toml("warm_up = 'auto'").unwrap().warm_up, None);
}

#[test]
fn files_as_people_save_them_read_as_the_clean_one() {
    let edits = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  # né\n\n"),
        (" ", "\u{a0}"),
        ("_", "-"),
        ("20000", "20_000"),
        ("20000", "2e4"),
        ("20000", "20000.0"),
        ("20000", "\"20000\""),
        ("false", "False"),
        ("\"printed\"", "“Printed”"),
    ];
    let mut files = edits.map(|(from, to)| CLEAN.replace(from, to).into_bytes()).to_vec();
    files
        .extend([CLEAN.to_owned(), CLEAN.to_uppercase(), format!("\u{feff}{CLEAN}")].map(String::into_bytes));
    files.push(format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect());
    files.push([b"# n\xe9\n", CLEAN.as_bytes()].concat());
    let root = tempdir().unwrap();
    let path = root.path().join("settings.toml");
    for bytes in files {
        fs::write(&path, &bytes).unwrap();
        let read = Config::default().with_file(&path).map_err(|error| error.to_string());
        assert_eq!(read, Ok(clean()), "{:?}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn assignments_need_no_quotes_or_brackets() {
    let mut config = Config::default();
    for text in
        ["steps=2e4", "Warm-Up = 10", "method=Printed", "networks.actor=32,16", "networks.layer_norm=False"]
    {
        config.set(text).unwrap();
    }
    assert_eq!(config, clean());
    for text in ["steps", "steps=", "steps=0", "steps=20,000", "steps=1,500", "=1", "networks.actor="] {
        assert!(config.set(text).unwrap_err().to_string().starts_with(&format!("in `{text}`")));
    }
    assert_eq!(config, clean());
    config.set("sac.temperature=.5").unwrap();
    assert_eq!(config.sac.temperature, 0.5);
}

#[test]
fn an_unknown_key_gets_its_line_and_the_nearest_key() {
    assert_eq!(
        refusal("seed = 1\r\n\r\nstesp = 5"),
        "line 3: there is no setting `stesp`; the nearest is `steps`"
    );
    assert!(refusal("learning_rate = 0.1").ends_with("`networks.learning_rate`"));
    assert!(refusal("[sac]\nseed = 1").ends_with("`sac.seed`; the nearest is `seed`"));
    assert!(refusal("[network]").ends_with("`networks`"));
}

#[test]
fn a_value_that_is_wrong_or_ambiguous_gets_its_line_and_cause() {
    for (text, cause) in [
        ("steps = 0", "must lie between 1"),
        ("steps = 1.5", "`steps`"),
        ("steps = 20.000", "`steps`"),
        ("steps = -1", "`steps`"),
        ("steps = 1979-05-27", "date"),
        ("seed = 18446744073709551616", "64 bits"),
        ("seed = 1e19", "`seed`"),
        ("seed = 'auto'", "never derived"),
        ("method = 'ppo'", "`printed`"),
        ("sac = 1", "`sac.temperature`"),
        ("sac.temperature = nan", "finite"),
        ("sac.temperature = 1e300", "must lie between"),
        ("sac.temperature = 0,5", "`sac.temperature = 0,5` is not TOML"),
        ("warm-up = 6", "twice"),
    ] {
        let message = refusal(&format!("warm_up = 5\n{text}"));
        assert!(message.starts_with("line 2: ") && message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn input_past_the_limits_is_refused() {
    assert!(refusal(&format!("networks.actor = {}", "[".repeat(100_000))).starts_with("line 1: "));
    assert!(refusal(&format!("{}a = 1", "a.".repeat(100_000))).starts_with("line 1: "));
    let root = tempdir().unwrap();
    let path = root.path().join("huge.toml");
    fs::write(&path, "#".repeat(2 << 20)).unwrap();
    assert!(
        Config::default().with_file(&path).unwrap_err().to_string().contains("huge.toml: the file passes")
    );
}

#[test]
fn written_settings_read_back_exactly() {
    let mut config = Config::paper().with_seed(u64::MAX);
    config.sac.temperature = 0.1;
    assert!(config.to_toml().contains("\ntemperature = 0.1\n"));
    let mut random = Generator::seed_from_u64(0);
    for _ in 0..100 {
        assert_eq!(Config::default().with_toml(&config.to_toml()).unwrap(), config);
        config.seed = random.random();
        config.networks.learning_rate = Some(10_f32.powf(random.random_range(-7.0..0.0)));
        config.stop.seconds = Some(random.random_range(0.0..1e6));
    }
}
