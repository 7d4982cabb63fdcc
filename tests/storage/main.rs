//! Policy files, checkpoints and ONNX exports.
#![cfg(feature = "train")]

mod checkpoint;
mod damage;
mod formats;
#[cfg(feature = "onnx")]
mod onnx;
mod policy;
mod support;
mod timing;
mod trace;
#[cfg(target_os = "linux")]
mod writes;
