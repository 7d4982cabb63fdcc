use tiloil::Demonstrations;

use crate::support::*;

const TWO: &str = "0.5 -1, 1.5 2";

#[test]
fn reads_what_pandas_and_numpy_write() {
    for name in ["table.tsv", "pandas-index.csv", "interleaved.csv", "semicolon-bom-crlf.csv"] {
        assert_fixture(&format!("csv/{name}"), THREE);
    }
    assert_fixture("csv/savetxt.txt", &[5]);
    assert_refused(
        Demonstrations::read(fixture("csv/missing-value.csv")),
        "missing-value.csv: line 8, column \"y\" is empty",
    );
}

#[test]
fn the_way_a_table_is_saved_does_not_matter() {
    let forms = [
        "0.5,-1\n1.5,2",
        "x,y\r0.5,-1\r1.5,2\r",
        "X | Y\n0.5 | -1\n1.5 | 2\n",
        "  x    y\n0.5   -1\n1.5    2\n",
        "x y\n0,5 -1\n1,5 2\n",
        "x\ty\n0,5\t−1\n1,5\t2\n",
        "\"x\", \"y\"\n\"0,5\", \"-1\"\n\"1,5\", \"2\"\n",
        "sep=;\nx;y;\n5e-1;-1;\n;;\n+1.5;2.;\n;;\n",
        "Lab 3, second try\n\nRate,100\nx,y\n0.5,-1\n  \n1.5,2\n",
        "Results,final\n\nh,v\n0.5,-1\n1.5,2\n",
        "Run,5\nx,y\n0.5,-1\n1.5,2\n",
        "One, two, three, four\nx,y\n0.5,-1\n1.5,2\n",
        "Position,\nx,y\n(m),(m/s)\n0.5,-1\n1.5,2\n",
        "x,y\n-,-\n0.5,-1\n# paused\n1.5,2\n",
        "Robot log\n\n0.5,-1\n1.5,2\n",
        "```csv\nx,y\n0.5,-1\n1.5,2\n```\n",
        "# t x y\n0 0.5 -1\n1 1.5 2\n",
        "# t,x,y\n0 0.5 -1\n1 1.5 2\n",
        ",0,1\n0,0.5,-1\n1,1.5,2\n",
        "episode,0,1\n7,0.5,-1\n7,1.5,2\n",
        "#,x,y\n1,0.5,-1\n2,1.5,2\n",
        "obs,action\n\"[0.5, -1.0]\",1\n[1.5 2. ],0\n",
        "who\tx\ty\nrobot 1\t0.5\t-1\nrobot 2\t1.5\t2\n",
        "x,y,remark\n0.5,-1,\"slow,\nthen fast\"\n1.5,2,\n",
    ];
    assert_all_read("table.csv", &forms.map(|form| (form, "", TWO)));

    let utf16: Vec<u8> =
        "\u{feff}x\ty\r\n0.5\t-1\r\n1.5\t2".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read("excel.TXT", utf16, "").unwrap().0, episodes(TWO));
    assert_eq!(read("latin.csv", b"x (\xb0),y\n0.5,-1\n1.5,2", "").unwrap().0, episodes(TWO));
}

#[test]
fn only_states_are_taken_for_states() {
    let names = [
        "Time (s)",
        "t",
        "timestamp_ms",
        "TimeStep",
        "frame_index",
        "Unnamed: 0",
        "index",
        "reward",
        "episode_reward",
        "action_0",
        "Action[1]",
        "act",
        "next_x",
        "seed",
        "task_index",
        "info.distance",
        "sim_time",
    ];
    let tables = names.map(|name| format!("x,{name},y\n0.5,3,-1\n1.5,4,2\n"));
    assert_all_read("table.csv", &tables.each_ref().map(|table| (table.as_str(), "", TWO)));
    assert_all_read(
        "table.csv",
        &[
            ("s0,s1,a0,r\n0.5,-1,3,3\n1.5,2,4,4", "", TWO),
            ("obs_10,obs_2\n-1,0.5\n2,1.5", "", TWO),
            ("a,b\n0.5,-1\n1.5,2", "", TWO),
            ("x,y,state\n0.5,-1,idle\n1.5,2,busy", "", TWO),
            ("x,holding\n1,True\n2,FALSE", "", "1 1, 2 0"),
            ("r,T,x\n-1,0.5,9\n2,1.5,9", "state = ['t', 'R']", TWO),
            ("x,action [N],z\n0.5,-1,9\n1.5,2,9", "state = ['x', 'action [N]']", TWO),
            ("9,0.5,-1\n9,1.5,2", "state = ['2', '3']", TWO),
            ("t,obs\n0,[9 0.5 -1]\n1,[9 1.5 2]", "state = ['obs[1:]']", TWO),
        ],
    );
}

#[test]
fn rows_are_gathered_into_episodes_in_order() {
    assert_all_read(
        "table.csv",
        &[
            ("Episode ID,x\n10,3\n2,1\n2.0,2", "", "1, 2 | 3"),
            ("traj,x\ndemo_10,3\ndemo_2,1\ndemo_2,2", "", "1, 2 | 3"),
            ("run,episode,x\n0,0,1\n1,0,3\n0,1,2", "", "1 | 2 | 3"),
            ("lap,x\n0,1\n0,2\n1,3", "episode = 'Lap'", "1, 2 | 3"),
            ("episode,step,x\n0,1,2\n1,0,3\n0,0,1", "", "1, 2 | 3"),
            ("x,done\n1,False\n2,True\n3,\n4,True", "", "1, 2 | 3, 4"),
            ("x,done\n1,0\n2,1\n3,1\n4,0\n5,0", "", "1, 2, 3 | 4, 5"),
            ("x,done\n1,1\n2,\n3,0\n4,1\n5,", "", "1, 2 | 3, 4, 5"),
            ("x,is_first\n1,1\n2,0\n3,1", "", "1, 2 | 3"),
            ("time,x\n0,1\n0,2\n1,3", "", "1, 2, 3"),
            ("time,x\n0,1\n1,2\n0,3", "backwards = 'split'", "1, 2 | 3"),
            ("time,x\n0,1\n1,2\n0,3", "backwards = 'keep'", "1, 2, 3"),
            ("time,x\n12:00:01.5,2\n12:00:01,1", "backwards = 'sort'", "1, 2"),
            ("k,x\n5,2\n4,1", "time = 'k'\nbackwards = 'sort'", "1, 2"),
        ],
    );
}

#[test]
fn an_open_question_is_asked_and_an_option_answers_it() {
    let cases = [
        ("x,r\n1,2\n3,4", "`state`", "state = ['x']", "1, 3"),
        ("x,obs_x\n1,2\n3,4", "`state`", "state = ['x']", "1, 3"),
        ("file,x\na,1\na,2\nb,3", "`episode`", "episode = 'file'", "1, 2 | 3"),
        ("phase,x\na,1\na,2\nb,3", "`episode`", "state = ['x']", "1, 2, 3"),
        ("y,x\n1,2\n3,4", "`state`", "state = ['x', 'y']", "2 1, 4 3"),
        ("0,1\n0.5,2", "`header`", "header = true", "0.5 2"),
        ("0,1\n0.5,2", "`header`", "header = false", "0 1, 0.5 2"),
        ("x\n3,5\n1,25", "`header`", "header = false", "3 5, 1 25"),
        ("x;y\n1,250;2\n3;4", "`decimal_comma`", "decimal_comma = true", "1.25 2, 3 4"),
        ("x;y\n1,250;2.5\n3;4", "`decimal_comma`", "decimal_comma = false", "1250 2.5, 3 4"),
        ("x;y\n1.250;2,5\n3;4", "`decimal_comma`", "decimal_comma = true", "1250 2.5, 3 4"),
    ];
    assert_all_refused("table.csv", &cases.map(|(table, option, ..)| (table, "", option)));
    assert_all_read("table.csv", &cases.map(|(table, _, answer, states)| (table, answer, states)));
    assert_all_read("table.csv", &[("0,1\n2.0,0.5", "", "2 0.5"), ("x;y\n1.250,5;1,250", "", "1250.5 1.25")]);
}

#[test]
fn errors_name_the_cause_and_the_place() {
    assert_all_refused(
        "table.csv",
        &[
            ("x,y\n1,2\n\n3,nan", "", "line 4, column \"y\" is \"nan\""),
            ("x,y\r1,2\r3,1e39", "", "line 3, column \"y\" is 1e39"),
            ("n/a,n/a\n1,2\n3,4", "", "line 1, column \"1\""),
            ("one,2\n1,2\n3,4", "", "line 1, column \"1\""),
            ("x,y\n#DIV/0!,2\n3,4", "", "line 2, column \"x\""),
            ("x,y\n1,2 m\n3,4 m", "", "line 2, column \"y\" is \"2 m\""),
            ("x,y\n1,2\n3", "", "line 3 has 1 cells, but line 1 has 2"),
            ("5\n1,2\n3,4", "", "line 1, column \"2\" is empty"),
            ("x,y\n0,5,1,5\n1,5,2,5", "", "line 1 has 2 cells and the rows below have 4"),
            ("x,who\n1,a\n2,\"b\n3,c\n", "", "a quote on line 3 never closes"),
            ("episode,x\n0,1\n0,2\nTotal,3", "", "line 4, column \"episode\""),
            ("run,x\n0.5,1", "", "cannot number an episode"),
            ("time,x\n0,1\n1,2\n0,3", "", "line 4, column \"time\" goes from 1 to 0"),
            ("step,x\n0,1\n1,2\n0,3", "", "line 4, column \"step\" goes from 1 to 0"),
            (",x\n0,1\n1,2\n0,3", "", "goes from 1 to 0"),
            ("time,x\n2026-03-02 10:00,1\n2026-03-01 10:00,2", "", "line 3, column \"time\""),
            ("x,y\n1,2", "state = ['z']", "no column \"z\"; the columns are \"x\", \"y\""),
            ("x,y\n1,2", "episode = 'z'", "no column \"z\""),
            ("time,reward\n1,2", "", "no column holds a state"),
            ("x,y\n", "", "no states"),
            ("", "", "no states"),
        ],
    );
}

#[test]
fn the_account_says_what_was_used_and_dropped() {
    let (_, account) =
        read("a.csv", "episode,step,x,who,reward\n0,1,2,a,0\n0,0,1,a,0\n1,0,3,b,0", "").unwrap();
    let expected = r#"a.csv (CSV)
  episodes: 2, of length 1 to 2
  state:    "x" (width 1)
  dropped:  "episode" (episode), "step" (step), "who" (text), "reward" (reward)
  note:     rows were put in the order of "step""#;
    assert!(account.to_string().ends_with(expected), "{account}");
    let json = serde_json::to_value(&account).unwrap();
    assert_eq!(json["sources"][0]["lengths"], serde_json::json!([2, 1]));
    assert_eq!(json["sources"][0]["format"], "csv");

    let (_, account) = read("a.csv", "1,5\n2,5\n\n3,5\n4,5", "").unwrap();
    assert!(account.to_string().contains("blank lines") && account.to_string().contains("counts the rows"));
}
