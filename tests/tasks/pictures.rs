//! Pictures are well-formed, true to their numbers, and small.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tiloil::plot::{Chart, Picture, Scene, Shape};
use tiloil::tasks;

use crate::support::in_rust;

/// Each piece of text in the picture, which must be XML with only finite numbers in its attributes.
fn texts(picture: &Picture) -> Vec<String> {
    let svg = picture.to_string();
    let document = roxmltree::Document::parse(&svg).unwrap();
    for attribute in document.descendants().flat_map(|node| node.attributes()) {
        assert!(!["NaN", "inf"].iter().any(|bad| attribute.value().contains(bad)), "{attribute:?}");
    }
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap_or_default().to_owned()).collect()
}

fn unit_square() -> Scene {
    Scene::new(0.0..=1.0, 0.0..=1.0)
}

#[test]
fn every_task_is_drawn_in_a_few_kilobytes() {
    for task in in_rust() {
        let demos = task.demonstrations(1, 0).unwrap();
        let picture = task
            .scene()
            .unwrap()
            .with_title(task.name)
            .with_path("shown", demos.episodes()[0].states())
            .draw();
        let texts = texts(&picture);
        assert!(texts[0] == task.name && texts.contains(&"shown".to_owned()), "{texts:?}");
        assert!(picture.to_string().len() < 12_000, "{}", task.name);
    }
}

#[test]
fn a_path_lands_where_its_states_are_with_y_upwards() {
    // The square is 280 pixels wide.
    let states = [vec![0.0, 0.0], vec![f32::NAN, 0.0], vec![0.5], vec![0.5, 0.25, 9.0], vec![1.0, 1.0]];
    let svg = unit_square().with_path("", states).draw().to_string();
    assert!(svg.contains("'M0 280h0L140 210L280 0'"), "{svg}");
}

#[test]
fn names_stay_text_everywhere() {
    let name = "<b>\"x\"&']]>\0";
    let disc = Shape::Disc { centre: [0.5; 2], radius: 0.2 };
    let scene = unit_square().with_zone(name, disc.clone()).with_hazard(name, disc).with_axes(name, name);
    let chart = Chart::new(name, name).with_title(name).with_reference(name, 1.0);
    let picture = Picture::row([scene.with_title(name).with_path(name, [[0.0, 0.0]]).draw(), chart.draw()]);
    assert_eq!(texts(&picture).iter().filter(|text| text.ends_with("<b>\"x\"&']]> ")).count(), 10);
}

#[test]
fn ticks_are_round_numbers() {
    for (from, to, expected) in [
        ([500.0, 0.0], [20_000.0, 4.0], "0 5k 10k 15k 20k 0 1 2 3 4"),
        ([0.0, -0.13], [2.5e6, 0.3], "0 0.5M 1.0M 1.5M 2.0M 2.5M -0.2 -0.1 0 0.1 0.2 0.3"),
        (
            [100.0, 0.0],
            [103.0, 3e-7],
            "100.0 100.5 101.0 101.5 102.0 102.5 103.0 0 0.5e-7 1.0e-7 1.5e-7 2.0e-7 2.5e-7 3.0e-7",
        ),
        ([0.0, 0.0], [2000.0, 47.0], "0 500 1000 1500 2000 0 10 20 30 40 50"),
    ] {
        let texts = texts(&Chart::new("", "").with_line("", [from, to]).draw());
        assert_eq!(texts.join(" ").trim(), expected);
    }
}

#[test]
fn any_numbers_make_a_valid_picture() {
    const AWKWARD: [f64; 11] =
        [0.0, -0.0, 1.0, -3.5, 1e-320, 1e15, 1e15 + 1.0, 3e38, f64::MAX, f64::NEG_INFINITY, f64::NAN];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    for _ in 0..500 {
        let wide = [(); 9].map(|()| AWKWARD[random.random_range(0..AWKWARD.len())]);
        let [a, b, c, d, e, f, g, h, i] = wide;
        let chart = Chart::new("x", "y").with_line("l", [[a, b], [c, d]]).with_band("b", [[e, f, g]]);
        assert!(texts(&chart.with_reference("r", h + i).draw()).len() <= 25, "{wide:?}");
        let [a, b, c, d, e, f, g, h, i] = wide.map(|number| number as f32);
        let scene = Scene::new(a..=b, c..=d)
            .with_zone("ring", Shape::Ring { centre: [e, f], inner: g, outer: h })
            .with_zone("box", Shape::Rectangle { low: [e, f], high: [g, h] })
            .with_zone("cells", Shape::Cells(vec![[e, f], [h, i]]))
            .with_zone("none", Shape::Cells(Vec::new()));
        assert!(texts(&scene.with_path("p", [[e, g], [i, a]]).draw()).len() <= 4, "{wide:?}");
    }
    assert!(texts(&Picture::row([])).is_empty());
    assert!(texts(&Chart::new("x", "y").draw()).contains(&"x".to_owned()));
}

#[test]
fn long_paths_and_curves_stay_small_and_keep_their_spikes() {
    let task = tasks::find("carlo").unwrap();
    let run = task.expert_runs(1, 100_000, 0).unwrap();
    let laps = task.scene().unwrap().with_path("laps", run.episodes()[0].states()).draw().to_string();
    assert!(laps.len() < 30_000, "{} bytes", laps.len());

    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let noisy = (0..=200_000).map(|x| [f64::from(x), if x == 100_000 { 10.0 } else { random.random() }]);
    let curve = Chart::new("x", "y").with_line("noisy", noisy).draw().to_string();
    assert!(curve.len() < 60_000, "{} bytes", curve.len());
    assert!(curve.contains("L190 0"), "the spike is lost");
}

#[test]
fn panels_join_in_rows_and_columns() {
    let panel = unit_square().with_title("panel").draw();
    let [width, height] = panel.size();
    let sheet = Picture::column([Picture::row(vec![panel.clone(); 3]), panel]);
    assert_eq!(sheet.size(), [3.0 * width, 2.0 * height]);
    assert_eq!(texts(&sheet), ["panel"; 4]);
}
