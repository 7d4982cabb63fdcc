use tiloil::demos::Episode;
use tiloil::env::{Ending, Moment, Simulator};
use tiloil::ldba::Ldba;
use tiloil::tasks::{self, Task};
use tiloil::{Label, ltl};

pub const OUR_OWN: [&str; 5] = ["patrol", "courier", "ferry", "hover", "swing"];

pub fn in_rust() -> impl Iterator<Item = &'static Task> {
    tasks::all().iter().filter(|task| !task.is_robot())
}

/// A task with its environment and automaton.
pub struct Bench {
    pub task: &'static Task,
    pub simulator: Simulator,
    pub automaton: Ldba,
}

impl Bench {
    /// The environment is reset with seed 0.
    pub fn of(name: &str) -> Self {
        let task = tasks::find(name).unwrap();
        let simulator = task.simulator().unwrap();
        let automaton = ltl::translate(task.formula, &simulator.spec().propositions).unwrap();
        let mut bench = Self { task, simulator, automaton };
        bench.reset(0);
        bench
    }

    pub fn every() -> impl Iterator<Item = Self> {
        in_rust().map(|task| Self::of(task.name))
    }

    pub fn length(&self) -> usize {
        self.simulator.spec().episode_steps
    }

    pub fn reset(&mut self, seed: u64) -> Vec<f32> {
        self.simulator.reset(seed, Moment::start("test", seed)).unwrap();
        self.simulator.state().to_vec()
    }

    pub fn step(&mut self, action: &[f32]) -> Vec<f32> {
        self.simulator.step(action).unwrap();
        self.simulator.state().to_vec()
    }

    fn label(&self, state: &[f32]) -> Label {
        self.simulator.label_of(state, Moment::start("test", 0)).unwrap()
    }

    /// The names that hold in `state`, with spaces between them.
    pub fn holding(&self, state: &[f32]) -> String {
        let (label, names) = (self.label(state), &self.simulator.spec().propositions);
        let places = (0..names.len()).filter(|&place| label.holds(place));
        places.map(|place| names[place].as_str()).collect::<Vec<_>>().join(" ")
    }

    /// The steps at which `episode` is accepting; `None` if it violates the formula.
    pub fn visits(&self, episode: &Episode) -> Option<Vec<usize>> {
        let labels: Vec<Label> = episode.states().map(|state| self.label(state)).collect();
        let run = self.automaton.run(&labels);
        let visits = (0..labels.len()).filter(|&step| self.automaton.is_accepting(run.states()[step]));
        run.violated_at().is_none().then(|| visits.collect())
    }

    /// Whether `controller` violates the formula within an episode.
    pub fn violates(&mut self, seed: u64, mut controller: impl FnMut(&[f32]) -> Vec<f32>) -> bool {
        self.reset(seed);
        let mut state = self.automaton.next(0, self.simulator.label());
        for _ in 0..self.length() {
            let ending = self.simulator.step(&controller(self.simulator.state())).unwrap();
            state = self.automaton.next(state, self.simulator.label());
            if self.automaton.is_sink(state) {
                return true;
            }
            assert_ne!(ending, Some(Ending::Terminated), "{} ended without a violation", self.task.name);
        }
        false
    }
}
