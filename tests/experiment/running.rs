use std::assert_matches;
use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::tempdir;
use tiloil::experiment::{End, Sweep, SweepError, SweepTask};
use tiloil::observe::RunFolder;
use tiloil::{Demonstrations, EnvError, ProductMdp, TiLoIL, tasks};

use crate::support::{TINY, ends, results, runner, tiny};

const GRID: &str = "tasks = ['flatworld-stabilization', 'grid-reach-avoid-easy']\nmethods = ['tiloil', 'printed']\nseeds = 2";

fn own(name: &str, formula: &str, demonstrations_seed: u64) -> SweepTask {
    let task = tasks::find("flatworld-cycle").unwrap();
    SweepTask::new(name, formula, || Ok(task.simulator()?))
        .with_demonstrations(task.demonstrations(3, demonstrations_seed).unwrap())
}

fn is_finished(end: &End) -> bool {
    matches!(end, End::Finished { .. })
}

#[test]
fn one_job_two_jobs_and_a_sweep_cut_again_and_again_give_the_same_results() {
    let (sweep, [one, two, cut]) = (tiny(GRID), [(); 3].map(|()| tempdir().unwrap()));
    assert!(ends(&runner(&sweep, one.path(), 1)).iter().all(is_finished));
    assert!(ends(&runner(&sweep, two.path(), 2)).iter().all(is_finished));
    let expected = results(&sweep, one.path());
    assert!(expected == results(&sweep, two.path()) && expected[0].1 != expected[1].1);

    let mut seen = Vec::new();
    while !seen.contains(&End::Skipped) {
        let asked = AtomicUsize::new(0);
        let stop = move || asked.fetch_add(1, Ordering::Relaxed) > 8;
        seen.extend(ends(&runner(&sweep, cut.path(), 1).with_stop(stop)));
    }
    seen.extend(ends(&runner(&sweep, cut.path(), 2)));
    assert!(seen.contains(&End::Cut));
    assert!(seen.iter().any(|end| matches!(end, End::Finished { resumed_at: 1.., .. })));
    assert!(expected == results(&sweep, cut.path()));
}

#[test]
fn a_run_on_an_own_task_is_the_run_that_its_first_demonstrations_give_alone() {
    let (folder, task) = (tempdir().unwrap(), tasks::find("flatworld-cycle").unwrap());
    let text = format!("{TINY}demonstrations = 2\nseed = 4");
    let sweep = Sweep::from_toml(&text, &[own("My Room", "GF y", 9)]).unwrap();
    let ends = ends(&runner(&sweep, folder.path(), 1));

    let product = ProductMdp::new(task.simulator().unwrap(), "GF y").unwrap();
    let run = &sweep.runs()[0];
    let alone =
        TiLoIL::new(product, &task.demonstrations(2, 9).unwrap(), run.config()).unwrap().train().unwrap();
    assert_eq!(ends, [End::Finished { score: alone.verdict.episodes.visits, resumed_at: 0 }]);
    alone.policy.save(folder.path().join("alone")).unwrap();
    assert!(std::fs::read(folder.path().join("alone")).unwrap() == results(&sweep, folder.path())[0].1);

    let error = Sweep::from_toml("task = 'my-room'\ndemonstrations = 4", &[own("My Room", "GF y", 9)]);
    assert!(error.err().unwrap().to_string().ends_with("the task \"My Room\" has only 3"));
}

#[test]
fn a_sweep_may_grow_but_its_runs_may_not_change() {
    let folder = tempdir().unwrap();
    let run = |text: &str, task: SweepTask| {
        let sweep = Sweep::from_toml(&format!("{TINY}{text}"), &[task]).unwrap();
        runner(&sweep, folder.path(), 1).run(|_, _| ())
    };
    let room = || own("room", "GF y", 0);
    assert_eq!(run("", room()).unwrap().finished, 1);
    let grown = run("seeds = 2\nthreads = 2", room()).unwrap();
    assert_eq!((grown.finished, grown.skipped), (1, 1));
    // A run that the sweep drops for a while is still protected.
    assert_eq!(run("seed = 1", room()).unwrap().skipped, 1);

    for (text, task, expected) in [
        ("target.carry = 0.3", room(), ", but the sweep now has 0.3;"),
        ("", own("room", "GF g", 0), "`task.objective` = \"GF y\""),
        ("", own("room", "GF y", 1), "`task.demonstrations_checksum`"),
    ] {
        let error = run(text, task).unwrap_err();
        assert!(
            matches!(error, SweepError::Changed { .. }) && error.to_string().contains(expected),
            "{error}"
        );
    }
}

#[test]
fn failures_and_panics_stop_no_other_run_and_are_tried_again() {
    let folder = tempdir().unwrap();
    let broken =
        |name, start: fn() -> Result<tiloil::env::Simulator, EnvError>| SweepTask::new(name, "GF y", start);
    let tasks =
        [broken("a", || Err("no licence".into())), broken("b", || panic!("boom")), own("c", "GF y", 0)];
    let first = ends(&runner(&Sweep::from_toml(TINY, &tasks).unwrap(), folder.path(), 1));
    assert_eq!(first[..2], [End::Failed("no licence".into()), End::Failed("it panicked: boom".into())]);
    assert!(is_finished(&first[2]));

    let mended = [own("a", "GF g", 0).with_demonstrations(Demonstrations::default()), own("c", "GF y", 0)];
    let second = ends(&runner(&Sweep::from_toml(TINY, &mended).unwrap(), folder.path(), 1));
    assert!(is_finished(&second[0]) && second[1] == End::Skipped);
    assert!(!folder.path().join("runs/a/tiloil,demos=0/seed-0/failure.txt").exists());
}

#[test]
fn a_run_that_another_process_holds_is_left_alone() {
    let (folder, sweep) = (tempdir().unwrap(), tiny("task = 'hover'"));
    let asked = AtomicUsize::new(0);
    let cut = runner(&sweep, folder.path(), 1).with_stop(move || asked.fetch_add(1, Ordering::Relaxed) > 0);
    assert_eq!(ends(&cut), [End::Cut]);

    let held = RunFolder::open(folder.path().join("runs").join(sweep.runs()[0].name())).unwrap();
    let agent =
        held.checkpoint().unwrap().resume(tasks::find("hover").unwrap().simulator().unwrap()).unwrap();
    let _holder = held.record(agent).unwrap();
    assert_eq!(ends(&runner(&sweep, folder.path(), 1)), [End::Busy]);
}

#[test]
fn a_folder_with_someone_else_s_report_is_refused() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("report.md"), "mine").unwrap();
    let error = runner(&tiny(GRID), folder.path(), 1).run(|_, _| ()).unwrap_err();
    assert_matches!(error, SweepError::Taken { .. });
}
