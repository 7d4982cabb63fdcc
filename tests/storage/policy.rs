//! The policy file, and the controller that comes out of it.

use std::assert_matches;

use safetensors::SafeTensors;
use serde_json::{Value, json};
use tiloil::storage::Fault;
use tiloil::{ActionSpace, Policy, Spec};

use crate::support::{Kind, STEPS, WITHOUT_JUMPS, agent, child_file, reseal, scratch};
use crate::trace;

fn trained(kind: Kind) -> Policy {
    kind.trained_for(STEPS).current_policy()
}

/// The file with one value of its header replaced, and a valid checksum.
fn with_header_value(bytes: &[u8], pointer: &str, value: Value) -> Vec<u8> {
    let (_, contents) = SafeTensors::read_metadata(bytes).unwrap();
    let mut metadata = contents.metadata().clone().unwrap();
    let text = metadata.get_mut("tiloil.policy").unwrap();
    let mut header: Value = serde_json::from_str(text).unwrap();
    *header.pointer_mut(pointer).unwrap() = value;
    *text = header.to_string();
    reseal(safetensors::serialize(SafeTensors::deserialize(bytes).unwrap().iter(), Some(metadata)).unwrap())
}

/// The file with the first number of one tensor replaced, and a valid checksum.
fn with_number(bytes: &[u8], tensor: &str, number: f32) -> Vec<u8> {
    let (header_length, contents) = SafeTensors::read_metadata(bytes).unwrap();
    let mut bytes = bytes.to_vec();
    let start = 8 + header_length + contents.info(tensor).unwrap().data_offsets.0;
    bytes[start..start + 4].copy_from_slice(&number.to_le_bytes());
    reseal(bytes)
}

#[test]
fn a_policy_comes_back_equal_and_equal_runs_give_equal_bytes() {
    let (_folder, path) = scratch("policy.safetensors");
    for kind in Kind::ALL {
        let without_jumps = agent(kind.yard(), WITHOUT_JUMPS, kind.config()).train().unwrap().policy;
        for policy in [kind.agent().current_policy(), without_jumps, trained(kind)] {
            policy.save(&path).unwrap();
            assert_eq!(Policy::load(&path).unwrap(), policy);
        }
        assert_eq!(std::fs::read(&path).unwrap(), trained(kind).to_bytes().unwrap());
    }
}

#[test]
fn odd_names_of_propositions_survive() {
    let (kind, name) = (Kind::Continuous, "<b>\"x\"& \\ é\n");
    let mut yard = kind.yard();
    yard.spec.propositions[2] = name.to_owned();
    let bytes = agent(yard, WITHOUT_JUMPS, kind.config()).current_policy().to_bytes().unwrap();
    assert_eq!(Policy::from_bytes(&bytes).unwrap().spec().propositions[2], name);
}

#[test]
#[cfg(unix)]
fn a_new_process_gives_identical_actions() {
    for kind in Kind::ALL {
        let ((_folder, path), policy) = (scratch("policy.safetensors"), trained(kind));
        policy.save(&path).unwrap();
        assert!(crate::support::child("policy::load_and_act", "", &path).status.success());
        assert_eq!(trace::read(&path.with_extension("jsonl")), trace::record(&policy, 500));
    }
}

#[test]
#[ignore = "the child process of another test"]
fn load_and_act() {
    if let Some(path) = child_file() {
        trace::write(&trace::record(&Policy::load(&path).unwrap(), 500), &path.with_extension("jsonl"));
    }
}

#[test]
fn acting_allocates_nothing() {
    for kind in Kind::ALL {
        let policy = trained(kind);
        let (calls, mut controller) = (trace::record(&policy, 500), policy.start());
        let counts = allocation_counter::measure(|| {
            for call in &calls {
                if call.restart {
                    controller.restart();
                }
                let acted = match policy.spec().actions {
                    ActionSpace::Continuous(_) => controller.act::<[f32; 2]>(&call.state, call.label).is_ok(),
                    ActionSpace::Discrete(_) => controller.act::<usize>(&call.state, call.label).is_ok(),
                };
                assert_eq!(acted, call.action.is_some());
            }
        });
        assert_eq!(counts.count_total, 0, "{kind:?}");
    }
}

#[test]
fn another_environment_is_refused_with_the_difference() {
    let policy = Policy::from_bytes(&trained(Kind::Continuous).to_bytes().unwrap()).unwrap();
    let refusal = |change: fn(&mut Spec)| {
        let mut spec = Kind::Continuous.yard().spec;
        change(&mut spec);
        policy.check_fits(&spec).err().map(|error| error.to_string()).unwrap_or_default()
    };
    assert_eq!(refusal(|spec| spec.episode_steps = 99), "");
    assert!(refusal(|spec| spec.state_width = 3).contains("2 numbers, but this environment's have 3"));
    assert!(refusal(|spec| spec.actions = ActionSpace::continuous([0.0..=6.0])).contains("[0.0..=6.0]"));
    assert!(refusal(|spec| spec.propositions.swap(0, 1)).contains(r#"are ["right", "left", "#));
}

#[test]
fn a_later_version_asks_for_an_upgrade_whatever_else_has_changed() {
    let bytes = with_header_value(&trained(Kind::Table).to_bytes().unwrap(), "", json!({ "version": 99 }));
    assert_matches!(Policy::from_bytes(&bytes), Err(Fault::Newer { found: 99, .. }));
}

#[test]
fn parts_that_do_not_fit_are_refused_despite_a_valid_checksum() {
    let [networks, table] = [Kind::Continuous, Kind::Table].map(|kind| trained(kind).to_bytes().unwrap());
    let one_action = json!({ "continuous": [{ "start": 0, "end": 1 }] });
    for (bytes, reason) in [
        (with_header_value(&networks, "/spec/state_width", json!(3)), "`state.centre` is F32 [2]"),
        (with_header_value(&networks, "/spec/actions", one_action.clone()), "the actor has"),
        (with_header_value(&networks, "/spec/actions", json!({ "discrete": 4 })), "the critic has"),
        (with_header_value(&networks, "/spec/actions/continuous/0/end", json!(-1)), "bounds [0, -1]"),
        (with_header_value(&networks, "/spec/propositions/0", json!("other")), "different propositions"),
        (with_header_value(&networks, "/codes/0", json!(99)), "code is out of range"),
        (with_header_value(&networks, "/codes", json!([0])), "one for each automaton state"),
        (with_header_value(&networks, "/code_count", json!(u64::MAX)), "more codes than"),
        (with_header_value(&networks, "/state_limit", json!(0)), "not positive"),
        (with_header_value(&networks, "/automaton/states/0/jumps", json!([99])), "state 99 is missing"),
        (
            with_header_value(&networks, "/rule/networks/actor/hidden", json!([1_u64 << 40])),
            "`actor.0.weight`",
        ),
        (with_header_value(&networks, "/rule", json!({ "table": { "rows": 1 } })), "`table.observation`"),
        (with_number(&networks, "state.gain", f32::INFINITY), "scaling of states is not finite"),
        (with_number(&networks, "critic.1.bias", f32::NAN), "critic has a weight that is not finite"),
        (with_header_value(&table, "/spec/actions", one_action), "cannot give continuous actions"),
        (with_header_value(&table, "/rule/table/rows", json!(u64::MAX)), "`table.observation`"),
        (with_number(&table, "table.action", 4.0), "action in the table is out of range"),
        (with_number(&table, "table.action", -1.0), "-1 is not an index"),
        (with_number(&table, "table.value", f32::NAN), "not finite"),
        (with_number(&table, "table.observation", 9.0), "out of order"),
    ] {
        let message = Policy::from_bytes(&bytes).expect_err(reason).to_string();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn whatever_loads_despite_a_changed_byte_can_act() {
    for kind in [Kind::Continuous, Kind::Discrete, Kind::Table] {
        let (policy, mut loaded) = (trained(kind), 0);
        let (bytes, calls) = (policy.to_bytes().unwrap(), trace::record(&policy, 20));
        for place in 0..bytes.len() {
            let mut bytes = bytes.clone();
            bytes[place] ^= 1 << (place % 3);
            if let Ok(policy) = Policy::from_bytes(&reseal(bytes)) {
                let mut controller = policy.start();
                let actions =
                    calls.iter().flat_map(|call| controller.act::<Vec<f32>>(&call.state, call.label));
                assert!(actions.flatten().all(f32::is_finite));
                loaded += 1;
            }
        }
        assert!(loaded > 0);
    }
}
