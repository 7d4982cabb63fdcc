//! Why a network could not be built.

/// Why a network could not be built or restored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// A layer has no inputs or no outputs.
    #[error("layer {layer} has {inputs} inputs and {outputs} outputs, but needs at least one of each")]
    EmptyLayer {
        /// The layer's index, from 0.
        layer: usize,
        /// Its number of inputs.
        inputs: usize,
        /// Its number of outputs.
        outputs: usize,
    },
    /// The network is past a size limit.
    #[error("the network has {found} {what}, and the limit is {limit}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How many there are.
        found: usize,
        /// How many there may be.
        limit: usize,
    },
    /// Values were given for the wrong number of layers.
    #[error("the architecture has {expected} layers, but there are values for {found}")]
    LayerCount {
        /// The number of layers in the architecture.
        expected: usize,
        /// The number of layers given.
        found: usize,
    },
    /// A layer was given the wrong number of values.
    #[error("the {part} of layer {layer} needs {expected} values, but has {found}")]
    LayerSize {
        /// The layer's index, from 0.
        layer: usize,
        /// `"weight"` or `"bias"`.
        part: &'static str,
        /// The number of values that the architecture calls for.
        expected: usize,
        /// The number of values given.
        found: usize,
    },
    /// The parts of a saved state belong to different networks.
    #[error("`{part}` and `weights` in the network's state have different architectures")]
    MismatchedState {
        /// The field that differs from the weights.
        part: &'static str,
    },
    /// The number of threads is out of range.
    #[error("`threads` is {found}, but must be from 1 to {limit}")]
    Threads {
        /// The number asked for.
        found: usize,
        /// The largest number allowed.
        limit: usize,
    },
    /// The burn engine was asked for in a build that lacks it.
    #[error("this build has no burn engine: turn on the feature `flex`, `ndarray`, `cuda` or `wgpu`")]
    BurnUnavailable,
}
