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
    let gym = source.gym()?;
    let simulator = gym.as_ref().map_or_else(|| source.simulator(), |gym| Ok(gym.share().into()))?;
    let mut product = ProductMdp::new(simulator, policy.ldba().clone())?;
    let episodes = episodes.map_or(config.evaluation.episodes, |count| count as usize);
    let horizon = horizon.map_or(policy.spec().episode_steps, |steps| steps as usize);
    let seed = seed.unwrap_or(config.seed);
    if let Some(path) = render {
        let trace = |product: &mut ProductMdp| policy.trace(product, horizon, seed);
        let is_film = path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("svg"));
        match (gym, source.scene()) {
            (Some(mut gym), _) if is_film => {
                gym.start_filming()?;
                trace(&mut product)?;
                gym.save_film(path)?;
            }
            (_, Some(scene)) if !is_film => {
                let picture =
                    scene.with_title(source.name()).with_path("policy", trace(&mut product)?).draw();
                fs::write(&path, picture.to_string())
                    .map_err(|cause| format!("cannot write {}: {cause}", path.display()))?;
            }
            (None, _) => return Err("this task is drawn on a map, so end the picture's name in .svg".into()),
            (Some(_), _) => return Err("this environment is filmed, so end the name in .gif or .png".into()),
        }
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
