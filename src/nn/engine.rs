//! The choice of what trains a network.

use serde::{Deserialize, Serialize};

use super::{FusedNetwork, InstructionSet, Network, NetworkError, NetworkState, Weights};

/// The two implementations of [`Network`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EngineKind {
    /// This crate's vector kernels, on the CPU.
    #[default]
    Fused,
    /// A burn module with automatic differentiation, on the backend that the build's features select.
    /// burn panics if that backend's device is missing.
    Burn,
}

/// What trains the networks.
///
/// Fitting `y = |x|` by squared error:
///
/// ```
/// use rand::SeedableRng;
/// use tiloil::nn::{Architecture, Engine, Inference, Matrix, Weights};
///
/// let architecture = Architecture { inputs: 1, hidden: vec![32], outputs: 1, layer_norm: false };
/// let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
/// let mut network = Engine::default().build(Weights::random(architecture, &mut rng))?;
///
/// let mut x = Matrix::zeros(1, 64);
/// for _ in 0..500 {
///     tiloil::nn::math::fill_normal(&mut rng, x.row_mut(0));
///     let mut error = network.forward(&x).clone();
///     error.row_mut(0).iter_mut().zip(x.row(0)).for_each(|(y, x)| *y -= x.abs());
///     network.backward(&x, &error);
///     network.step(0.01, 0.0);
/// }
/// let y = Inference::new(&network.weights()).forward(&[-1.5])[0];
/// assert!((y - 1.5).abs() < 0.1);
/// # Ok::<(), tiloil::nn::NetworkError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Engine {
    /// The implementation. Default: `fused`.
    pub kind: EngineKind,
    /// The most threads that the fused engine uses, from 1 (the default) to 256. It never changes a result.
    pub threads: usize,
}

impl Default for Engine {
    fn default() -> Self {
        Self { kind: EngineKind::Fused, threads: 1 }
    }
}

impl Engine {
    const MAX_THREADS: usize = 256;

    /// Checks that the number of threads is in range and that this build has the engine.
    pub fn validate(self) -> Result<(), NetworkError> {
        if !(1..=Self::MAX_THREADS).contains(&self.threads) {
            return Err(NetworkError::Threads { found: self.threads, limit: Self::MAX_THREADS });
        }
        let has_backend =
            cfg!(any(feature = "flex", feature = "ndarray", feature = "cuda", feature = "wgpu"));
        if self.kind == EngineKind::Burn && !has_backend {
            return Err(NetworkError::BurnUnavailable);
        }
        Ok(())
    }

    /// A network that starts training from `weights`.
    pub fn build(self, weights: Weights) -> Result<Box<dyn Network>, NetworkError> {
        self.restore(NetworkState::new(self, weights))
    }

    /// A network that goes on training from `state`, whichever engine saved it.
    pub fn restore(self, state: NetworkState) -> Result<Box<dyn Network>, NetworkError> {
        let state = NetworkState { engine: self, ..state };
        match self.kind {
            EngineKind::Fused => Ok(Box::new(FusedNetwork::new(&state, InstructionSet::best())?)),
            #[cfg(feature = "burn")]
            EngineKind::Burn => Ok(Box::new(super::burn::BurnNetwork::new(&state)?)),
            #[cfg(not(feature = "burn"))]
            EngineKind::Burn => Err(NetworkError::BurnUnavailable),
        }
    }
}
