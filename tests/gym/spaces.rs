//! What crosses the bridge when nothing goes wrong.

use tiloil::env::Ending;
use tiloil::{ActionSpace, Environment, Label, Spec};

use crate::support::{Script, assert_fails_with};

#[test]
#[ignore = "needs the simulators"]
fn a_box_is_stepped_and_labelled_past_its_time_limit() {
    let mut gym = Script::new("").started();
    assert_eq!(gym.spec(), Spec::new(2, ActionSpace::continuous([-1.0..=2.0]), ["far", "behind"], 5));
    for steps in 1..=20 {
        let step = gym.step(&vec![0.5]).unwrap();
        assert_eq!((step.state[0], step.ending), (0.5 * steps as f32, None));
        assert_eq!(gym.label(&step.state).unwrap(), Label::from([steps >= 6, false]));
    }
    assert_eq!(gym.label(&vec![-1.0, 0.0]).unwrap(), Label::from([false, true]));
}

#[test]
#[ignore = "needs the simulators"]
fn a_step_and_its_label_take_one_call_of_label() {
    let script = Script::new("answers = iter([[], ['far']])\nlabel = lambda _: next(answers)");
    let mut gym = script.started();
    let state = gym.step(&vec![0.0]).unwrap().state;
    assert_eq!(gym.label(&state).unwrap(), Label::from([true]));
}

#[test]
#[ignore = "needs the simulators"]
fn an_episode_follows_from_its_seed() {
    let mut gym = Script::new("").started();
    let [first, other, again] = [u64::MAX, 1, u64::MAX].map(|seed| gym.reset(seed).unwrap());
    assert!(first == again && first != other);
}

#[test]
#[ignore = "needs the simulators"]
fn termination_is_told_from_truncation() {
    let mut gym = Script::new("Walk.action_space = spaces.Box(-2000, 2000, (1,))").started();
    assert_eq!(gym.step(&vec![1500.0]).unwrap().ending, Some(Ending::Terminated));
    gym.reset(0).unwrap();
    assert_eq!(gym.step(&vec![-1500.0]).unwrap().ending, Some(Ending::Truncated));
}

#[test]
#[ignore = "needs the simulators"]
fn a_dict_is_flattened_in_the_order_of_its_space_and_restored_for_label() {
    let script = Script::new(
        "Walk.observation_space = spaces.Dict([
    ('x', spaces.Box(-9, 9, ())),
    ('pair', spaces.Tuple([spaces.Discrete(3, start=5), spaces.MultiBinary(2)])),
    ('grid', spaces.Box(0, 9, (2, 2), np.uint8)),
])
Walk.observe = lambda self: {'grid': [[1, 2], [3, 4]], 'pair': (6, [0, 1]), 'x': self.x}
def label(seen):
    assert seen['grid'].dtype == np.uint8 and type(seen['pair'][0]) is int
    return {'far': seen['grid'][1, 0] == 9, 'behind': seen['pair'][0] == 7}",
    );
    let mut gym = script.started();
    assert_eq!(gym.step(&vec![1.5]).unwrap().state, [1.5, 6.0, 0.0, 1.0, 1.0, 2.0, 3.0, 4.0]);
    assert_eq!(gym.label(&vec![0.0, 7.0, 0.0, 0.0, 0.0, 0.0, 9.0, 0.0]).unwrap(), Label::from([true, true]));
    assert!(!gym.spec().finite_states);
}

#[test]
#[ignore = "needs the simulators"]
fn discrete_spaces_keep_their_start() {
    let script = Script::new(
        "Walk.observation_space = spaces.Discrete(21, start=-10)
Walk.action_space = spaces.Discrete(3, start=-1)
Walk.observe = lambda self: int(self.x)
label = lambda cell: 'behind' if cell < 0 else ''
make_demonstrator = lambda env, rng: lambda cell: 1",
    );
    let mut gym = script.started();
    assert_eq!(gym.spec(), Spec::new(1, ActionSpace::Discrete(3), ["far", "behind"], 5).with_finite_states());
    assert_eq!(gym.step(&vec![0.0]).unwrap().state, [-1.0]);
    assert_eq!(gym.label(&vec![-1.0]).unwrap(), Label::from([false, true]));
    assert_fails_with(gym.step(&vec![3.0]), "[3.0] is not one of the environment's actions");
    assert_eq!(gym.demonstrations(1, 0).unwrap().episodes()[0].states().last(), Some(&[5.0][..]));
}

#[test]
#[ignore = "needs the simulators"]
fn the_extreme_actions_lie_in_a_float64_space_of_any_shape() {
    let mut gym = Script::new("Walk.action_space = spaces.Box(-0.1, 0.1, (2, 2), np.float64)").started();
    let mut action = vec![1.0, 1.0, 1.0, -1.0];
    gym.spec().actions.rescale(&mut action);
    assert!((gym.step(&action).unwrap().state[0] - 0.2).abs() < 1e-6);
}

#[test]
#[ignore = "needs the simulators"]
fn every_time_limit_is_taken_off_and_the_outermost_counts() {
    let script = Script::new(
        "inner = lambda: gymnasium.Wrapper(gymnasium.make('Pendulum-v1', max_episode_steps=2))
make_env = lambda: gymnasium.Wrapper(gymnasium.wrappers.TimeLimit(inner(), 3))",
    );
    let mut gym = script.started();
    assert_eq!(gym.spec().episode_steps, 3);
    assert!((0..10).all(|_| gym.step(&vec![0.0]).unwrap().ending.is_none()));
}

#[test]
#[ignore = "needs the simulators"]
fn a_demonstrator_is_made_anew_for_each_episode_from_its_seed() {
    let script = Script::new(
        "def make_demonstrator(env, rng):
    pace = rng.random()
    return lambda observation: [pace]",
    );
    let mut gym = script.open().unwrap();
    let demos = gym.demonstrations(2, 7).unwrap();
    let [first, second] = [0, 1].map(|episode| demos.episodes()[episode].states().collect::<Vec<_>>());
    assert_eq!((first.len(), second.len()), (6, 6));
    assert_ne!(first[1][0], second[1][0]);
    assert_ne!(first[1][0], first[1][1], "the demonstrator shares the environment's random numbers");
    assert_eq!(gym.demonstrations(1, 8).unwrap().episodes(), &demos.episodes()[1..]);

    let mut without = Script::new("").started();
    assert!(!without.has_demonstrator());
    assert_fails_with(without.demonstrations(1, 0), "does not define make_demonstrator");
}

#[test]
#[ignore = "needs the simulators"]
fn the_file_imports_its_neighbours_and_is_not_run_as_main() {
    let script = Script::new("from names import PROPOSITIONS\nassert __name__ != '__main__'");
    std::fs::write(script.path("names.py"), "PROPOSITIONS = ('far', 'behind', 'été')").unwrap();
    assert_eq!(script.open().unwrap().spec().propositions[2], "été");
}
