//! Multilayer perceptrons, and the two engines that train them.
