//! Adam's constants (Kingma and Ba, 2015), which both engines share. They are PyTorch's defaults.

pub(super) const FIRST_DECAY: f32 = 0.9;
pub(super) const SECOND_DECAY: f32 = 0.999;
pub(super) const EPSILON: f32 = 1e-8;
