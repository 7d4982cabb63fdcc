use crate::support::*;

#[test]
fn reads_a_step_or_an_episode_per_line() {
    assert_fixture("jsonl/per-step.jsonl", THREE);
    assert_fixture("jsonl/per-episode.jsonl", THREE);
    let both = "1 2, 3 4 | 5 6";
    assert_all_read(
        "log.jsonl",
        &[
            ("[1,2]\r\n\r\n[3,4]", "", "1 2, 3 4"),
            ("\u{feff}[[1,2],[3,4]]\n[[5,6]]\n", "", both),
            (r#"{"robot":"A","episodes":[{"obs":[[1,2],[3,4]]},{"obs":[[5,6]]}]}"#, "", both),
            ("[[[1,2],[3,4]],\n [[5,6]]]", "", both),
            (r#"[{"ep":"a","z":1,"b":2}, {"ep":"a","b":"4","z":3}, {"ep":"b","z":5,"b":6}]"#, "", both),
            (
                r#"{"obs":{"p":[1],"v":2},"reward":NaN} {"obs":{"p":[3],"v":4},"done":true,"note":"NaN"} {"obs":{"p":[5],"v":6}} {"obs":{"p":[7],"v":8}}"#,
                "",
                "1 2, 3 4 | 5 6, 7 8",
            ),
            (r#"{"id":4,"obs":[[1,2],[3,4]],"acts":[[0]]} {"id":5,"obs":[[5,6]],"acts":[]}"#, "", both),
            (r#"{"t":[0,1],"x":[1,3],"y":[2,4]} {"t":[0],"x":[5],"y":[6]}"#, "", both),
            (r#"{"steps":[{"obs":[1,2],"action":0},{"obs":[3,4]}]} {"steps":[{"obs":[5,6]}]}"#, "", both),
            (r#"{"episode":0,"x":[1,3],"y":[2,4]}"#, "whole_episodes = true", "1 2, 3 4"),
            (r#"{"obs":{"p":1,"v":2}} {"obs":{"p":3,"v":4}}"#, "state = ['v', 'obs.p']", "2 1, 4 3"),
        ],
    );
}

#[test]
fn errors_name_the_cause_and_the_place() {
    assert_all_refused(
        "log.jsonl",
        &[
            ("{\"x\":1}\n\n{\"x\":NaN}", "", "line 3, column \"x\" is NaN"),
            ("{\"x\":1}\n{\"x\":null}", "", "line 2, column \"x\" is empty"),
            ("{\"x\":1}\n{\"x\":2,\"y\":3}", "", "line 1, column \"y\" is empty"),
            ("{\"x\":1}\n{\"x\":2,\"x\":3}", "", "twice"),
            ("{\"x\":1}\n{\"x\":", "", "line 2"),
            ("[1,2]\n[3]", "", "line 2, column \"state\" has 1 numbers, but the rows before it have 2"),
            ("[[1,2]]\n[[3,4],[5,null]]", "", "episode 1, state 1"),
            ("{\"obs\":[[1]]}\n{\"obs\":[]}\n{\"obs\":[[1]]}", "", "episode 1"),
            (r#"{"obs":[[[1],[2]],[[3],[4]]]}"#, "", "a list of something other than numbers"),
            (r#"{"episode":0,"x":[1,3],"y":[2,4]}"#, "", "`whole_episodes`"),
            (r#"{"obs":[1,2],"state":[3,4]} {"obs":[1,2],"state":[3,4]}"#, "", "\"obs\" or \"state\""),
            (&"[".repeat(100_000), "", "recursion limit"),
        ],
    );
}
