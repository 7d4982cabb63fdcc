//! Exports. `.ci/onnx` runs them in ONNX Runtime, against the traces that are written here.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;
use tiloil::{Label, Ldba, Policy, TiLoIL, onnx};

use crate::support::{Kind, STEPS, WITH_JUMPS, WITHOUT_JUMPS, advance, agent, scratch};
use crate::trace;

#[test]
fn the_exported_automaton_steps_as_the_policys_does() {
    let ((folder, path), policy) = (scratch("policy.onnx"), Kind::Table.agent().current_policy());
    onnx::export(&policy, &path).unwrap();
    let text = std::fs::read(folder.path().join("policy.automaton.json")).unwrap();
    let (json, ldba) = (serde_json::from_slice::<Value>(&text).unwrap(), policy.ldba());
    assert_eq!(json["sink"], ldba.sink().unwrap());

    let place = |value: &Value| value.as_u64().unwrap() as usize;
    for (state, bits) in (0..ldba.state_count()).flat_map(|state| (0..16).map(move |bits| (state, bits))) {
        let (label, mut target) = (Label::from_bits(bits), &json["states"][state]["next"]);
        while let Some(branch) = target.get("branch") {
            let branch = &json["branches"][place(branch)];
            let name = &json["tested"][place(&branch["test"])];
            let holds = label.holds(ldba.propositions().iter().position(|known| name == known).unwrap());
            target = &branch[if holds { "if_true" } else { "if_false" }];
        }
        assert_eq!(target["state"], ldba.next(state, label));
    }
}

#[test]
fn a_failed_export_names_the_file() {
    let (_folder, path) = scratch("missing/policy.onnx");
    assert_eq!(onnx::export(&Kind::Table.agent().current_policy(), &path).unwrap_err().path, path);
}

/// The automaton's states before and after each of the policy's choices of jump.
fn choices(policy: &Policy, calls: &[trace::Call]) -> BTreeSet<(usize, usize)> {
    let before = [0].into_iter().chain(calls.iter().map(|call| call.automaton_state));
    let choice = |(call, before): (&trace::Call, usize)| {
        (policy.ldba().next(if call.restart { 0 } else { before }, call.label), call.automaton_state)
    };
    calls.iter().zip(before).map(choice).collect()
}

/// Its states have three, one or no jumps. State 4 is the twin of state 2.
fn forks() -> Ldba {
    let waiting = Ldba::builder(&["left", "right", "top"]).edge(0, &[("right", true)], 1).edge(0, &[], 0);
    let waiting = waiting.edge(1, &[("top", true)], 0).edge(1, &[], 1);
    let jumping = waiting.jump(0, 2).jump(0, 3).jump(0, 4).jump(1, 3);
    let settled = [2, 4].into_iter().fold(jumping, |builder, twin| {
        builder.edge(twin, &[("left", true)], 4).edge(twin, &[("top", true)], 2)
    });
    settled.edge(3, &[("top", true)], 3).accepting(3).accepting(4).build().unwrap()
}

fn write_case(name: String, mut agent: TiLoIL, steps: u64) -> BTreeSet<(usize, usize)> {
    advance(&mut agent, steps);
    let policy = agent.current_policy();
    let mut calls = trace::record(&policy, 2000);
    if steps == 0 {
        // States are not scaled or clamped yet, and an `f32` near 1,000 is itself 6e-5 wide.
        calls.retain(|call| call.state.iter().all(|element| element.abs() < 10.0));
        calls = trace::replay(&policy, &calls);
    }
    let folder = std::env::var_os("ONNX_CASES").unwrap_or(env!("CARGO_TARGET_TMPDIR").into());
    let stem = Path::new(&folder).join(name);
    onnx::export(&policy, stem.with_extension("onnx")).unwrap();
    policy.save(stem.with_extension("safetensors")).unwrap();
    trace::write(&calls, &stem.with_extension("jsonl"));
    choices(&policy, &calls)
}

#[test]
#[ignore = "writes the cases that `.ci/onnx` checks"]
fn write_cases() {
    for kind in Kind::ALL {
        let name = |case: &str| format!("{}-{case}", kind.name());
        let mut wide = kind.config();
        (wide.networks.actor, wide.networks.critic) = (Some(vec![64, 64]), Some(vec![64, 64]));
        write_case(name("untrained"), kind.agent(), 0);
        write_case(name("plain"), agent(kind.yard(), WITHOUT_JUMPS, kind.config()), STEPS);
        write_case(name("long"), agent(kind.yard(), WITH_JUMPS, wide.clone().with_steps(10_000)), 10_000);

        let (ldba, mut made) = (forks(), BTreeSet::new());
        for seed in 0..12 {
            let agent = agent(kind.yard(), ldba.clone(), wide.clone().with_seed(seed));
            made.extend(write_case(name(&format!("forks-{seed}")), agent, 50 + 10 * seed));
        }
        for choice in [(0, 0), (0, 2), (0, 3), (1, 1), (1, 3), (2, 2), (3, 3), (4, 4), (5, 5)] {
            assert!(made.contains(&choice), "no {kind:?} policy makes the choice {choice:?}");
        }
    }
}
