//! What a controller takes for granted about the parts of a policy.

use crate::env::ActionSpace;
use crate::nn::Weights;
use crate::policy::rule::TableRow;
use crate::policy::{Encoder, Policy, Rule};
use crate::storage::Fault;

impl Policy {
    /// Checks that the parts fit each other and that every number is finite.
    pub(crate) fn check_consistency(&self) -> Result<(), Fault> {
        self.spec.validate().map_err(Fault::invalid)?;
        require(
            self.ldba.propositions() == self.spec.propositions,
            "the automaton and the environment have different propositions",
        )?;
        check_encoder(&self.encoder, self.ldba.state_count())?;
        let (actor, critic) = match &self.rule {
            Rule::Networks { actor, critic } => (actor, critic),
            Rule::Table(rows) => {
                require(self.encoder.frequencies.is_empty(), "a table takes no waves")?;
                return check_table(rows, &self.spec.actions);
            }
        };
        let (actor_outputs, action_inputs, choices) = match &self.spec.actions {
            ActionSpace::Continuous(bounds) => (2 * bounds.len(), bounds.len(), 1),
            ActionSpace::Discrete(count) => (*count, 0, *count),
        };
        check_network("actor", actor, self.encoder.width(), actor_outputs)?;
        let inputs = self.encoder.width() + action_inputs;
        critic.as_ref().map_or(Ok(()), |critic| check_network("critic", critic, inputs, choices))
    }
}

fn check_encoder(encoder: &Encoder, automaton_states: usize) -> Result<(), Fault> {
    let Encoder { centre, gain, limit, frequencies, action_gain, codes, code_count } = encoder;
    require(
        all_finite(centre.iter().chain(gain).chain(frequencies).chain([limit])),
        "the scaling of states is not finite",
    )?;
    require(action_gain.is_finite(), "the gain on actions is not finite")?;
    require(*limit > 0.0, "the limit on scaled states is not positive")?;
    require(codes.len() == automaton_states, "the codes are not one for each automaton state")?;
    require(*code_count <= automaton_states, "there are more codes than automaton states")?;
    require(codes.iter().all(|code| code < code_count), "an automaton state's code is out of range")
}

fn check_network(name: &str, weights: &Weights, inputs: usize, outputs: usize) -> Result<(), Fault> {
    let found = weights.architecture();
    require(
        found.inputs == inputs && found.outputs == outputs,
        format_args!(
            "the {name} has {} inputs and {} outputs, but the states and actions call for {inputs} and {outputs}",
            found.inputs, found.outputs
        ),
    )?;
    require(weights.is_finite(), format_args!("the {name} has a weight that is not finite"))
}

fn check_table(rows: &[TableRow], actions: &ActionSpace) -> Result<(), Fault> {
    let &ActionSpace::Discrete(count) = actions else {
        return Err(Fault::invalid("a table cannot give continuous actions"));
    };
    require(rows.iter().all(|row| row.action < count), "an action in the table is out of range")?;
    let numbers = rows.iter().flat_map(|row| row.observation.iter().chain([&row.value]));
    require(all_finite(numbers), "the table has a number that is not finite")?;
    let keys = rows.iter().map(|row| bytemuck::cast_slice::<f32, u32>(&row.observation));
    require(keys.is_sorted_by(|earlier, later| earlier < later), "the table's rows are out of order")
}

fn all_finite<'a>(mut numbers: impl Iterator<Item = &'a f32>) -> bool {
    numbers.all(|number| number.is_finite())
}

fn require(holds: bool, otherwise: impl ToString) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::invalid(otherwise)) }
}
