//! `eval` and `export`: what is done with a trained policy.

use std::fs;

use serde_json::json;
use tiloil::observe::RunFolder;
use tiloil::{Policy, ProductMdp, onnx};

use crate::Result;
use crate::arguments::{Eval, Export};
use crate::environment::Source;
use crate::output::Reply;

pub fn eval(Eval { dir, episodes, horizon, seed, render }: Eval) -> Result<Reply> {
    let folder = RunFolder::open(dir)?;
    let (policy, config, source) = (folder.policy()?, folder.settings()?, Source::of(&folder)?);
    let mut product = ProductMdp::new(source.simulator()?, policy.ldba().clone())?;
    let episodes = episodes.map_or(config.evaluation.episodes, |count| count as usize);
    let horizon = horizon.map_or(policy.spec().episode_steps, |steps| steps as usize);
    let seed = seed.unwrap_or(config.seed);
    if let Some(path) = render {
        let scene = source.scene()?.with_title(source.name());
        let picture = scene.with_path("policy", policy.trace(&mut product, horizon, seed)?).draw();
        fs::write(&path, picture.to_string())
            .map_err(|cause| format!("cannot write {}: {cause}", path.display()))?;
    }
    let evaluation = policy.evaluate(&mut product, episodes, horizon, seed)?;
    Reply::new(&evaluation, &evaluation)
}

pub fn export(Export { dir, onnx: path }: Export) -> Result<Reply> {
    let policy = if dir.is_file() { Policy::load(dir)? } else { RunFolder::open(dir)?.policy()? };
    onnx::export(&policy, &path)?;
    let [model, automaton] = [&path, &onnx::automaton_path(&path)].map(|path| path.display().to_string());
    Reply::new(
        format_args!("Wrote {model} and {automaton}"),
        json!({ "onnx": model, "automaton": automaton }),
    )
}
