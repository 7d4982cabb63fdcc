use tiloil::experiment::Sweep;
use tiloil::{Config, Method};

fn runs(text: &str) -> Vec<(String, Config)> {
    let sweep = Sweep::from_toml(text, &[]).unwrap();
    sweep.runs().iter().map(|run| (run.name().to_owned(), run.config())).collect()
}

#[test]
fn every_axis_multiplies() {
    let runs = runs(
        "tasks = ['carlo', 'hover']\nmethods = ['tiloil', 'printed']\ndemonstrations = [0, 25]\nseeds = 3\n\
         [vary]\nbatch = [16, 32]\nnetworks.actor = [[8, 8], 'auto']",
    );
    assert_eq!(runs.len(), 2 * 2 * 2 * 3 * 2 * 2);
    let mut first = Config { batch: 16, ..Config::default().with_steps(100_000) };
    first.networks.actor = Some(vec![8, 8]);
    assert_eq!(runs[0].1, first);
    let last =
        Config { batch: 32, method: Method::Printed, ..Config::default().with_steps(20_000).with_seed(2) };
    assert_eq!(runs[95], ("hover/printed,batch=32,networks.actor=auto,demos=25/seed-2".to_owned(), last));
}

#[test]
fn a_section_of_settings_can_vary_as_a_whole() {
    let runs =
        runs("task = 'carlo'\n[vary]\ntable.exploration = [{ from = 0, to = 0 }, { from = 0, to = 1 }]");
    assert_eq!(runs.iter().map(|(_, config)| config.table.exploration.to).collect::<Vec<_>>(), [0.0, 1.0]);
}

#[test]
fn a_variant_overrides_a_task_which_overrides_the_top() {
    let runs = runs(
        "tasks = ['carlo', 'hover']\nseeds = 2\nsteps = 10\n[task.hover]\nseed = 7\nsteps = 20\n\
         [variant.ours]\n[variant.paper]\npreset = 'paper'\nsteps = 30",
    );
    let names: Vec<_> = runs.iter().map(|(name, _)| name.as_str()).collect();
    let expected = ["carlo/printed,paper,demos=5/seed-1", "hover/tiloil,ours,demos=5/seed-7"];
    assert_eq!((names.len(), &names[3..5]), (6, &expected[..]));
    assert_eq!(
        runs.iter().flat_map(|(_, config)| config.steps).collect::<Vec<_>>(),
        [10, 10, 30, 30, 20, 30]
    );
    assert_eq!(runs[5].1, Config::paper().with_steps(30).with_seed(7));
}

#[test]
fn a_file_as_people_type_it_reads_as_the_clean_one() {
    let clean = "tasks = ['flatworld-cycle']\nmethods = ['printed']\nseeds = [0, 1]\ndemonstrations = [10]\n\
                 warm_up = 100\n[task.flatworld-cycle]\nbatch = 8\n[vary]\nnetworks.learning_rate = [0.001]";
    let typed = "Task = “FlatWorld Cycle”\r\nMETHOD = 'Printed'\r\n\r\nSeeds = '2' # two\r\ndemonstration = 1e1\r\n\
                 warm-up\u{a0}= 1e2\r\n[Tasks.flatworld_cycle]\r\nbatch = '8'\r\n[vary.networks]\r\nlearning-rate = 1e-3";
    assert_eq!(runs(typed), runs(clean));
}

#[test]
fn names_stay_inside_the_folder_and_apart() {
    let long = "x".repeat(400);
    let runs = runs(&format!("task = 'carlo'\n[variant.'../a']\n[variant.'..?a']\n[variant.{long}]"));
    for (name, _) in &runs {
        let parts: Vec<_> = name.split('/').collect();
        assert!(parts.len() == 3 && parts[1].starts_with("tiloil,") && parts[1].len() < 200, "{name}");
    }
    assert_ne!(runs[0].0, runs[1].0);
}

#[test]
fn a_fault_is_named_with_its_line() {
    let huge = format!("[vary]\nbatch = {0:?}\nsteps = {0:?}", (1..400).collect::<Vec<_>>());
    for (text, expected) in [
        (
            "method = ['tiloil',\n'printd']",
            "line 3: the setting `method` cannot take this value: unknown variant",
        ),
        ("demonstratons = 2", "line 2: there is no setting `demonstratons`; the nearest is `demonstrations`"),
        (
            "[variant.a]\nlearning_rate = 1",
            "line 3: there is no setting `learning_rate`; the nearest is `networks.",
        ),
        ("[vary]\nbatch = [1, 0]", "line 3: the setting `batch`"),
        ("[vary]\nseed = [1, 2]", "not in [vary]"),
        ("[variant]\nbatch = 1", "as in [variant.NAME]"),
        ("[[variant]]\nbatch = 1", "as in [variant.NAME]"),
        (
            "[variant.a]\ntasks = 'hover'",
            "line 3: the setting `tasks` cannot take this value: it belongs at the top",
        ),
        ("[task.hover]", "no task of this name is listed"),
        ("task = 'hovr'", "the nearest is \"hover\""),
        ("task = 'Carlo'", "asked for twice"),
        ("seeds = [1, 1e0]", "1e0 is listed twice"),
        ("seed = 1\nseeds = 2", "line 3: the setting `seeds` is given twice"),
        ("seeds = 0", "a count from 1"),
        ("seeds = 1e12", "a count from 1"),
        ("methods = []", "the list is empty"),
        ("demonstrations = -1", "line 2: the setting `demonstrations` cannot"),
        ("preset = 'fast'", "\"default\" or \"paper\""),
        ("methods = tiloil", "line 2: `methods = tiloil` is not TOML"),
        (&huge, "the limit of 100000 runs"),
    ] {
        let error = Sweep::from_toml(&format!("tasks = 'carlo'\n{text}"), &[]).err().expect(text).to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
    assert!(Sweep::from_toml("", &[]).err().unwrap().to_string().contains("no task"));
    assert!(
        Sweep::from_toml("taks = 'carlo'", &[]).err().unwrap().to_string().contains("nearest is `tasks`")
    );
}
