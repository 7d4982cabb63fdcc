//! Named tensors of `f32` in the safetensors format.

use std::borrow::Borrow;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use crate::nn::{Architecture, Layer, Weights};
use crate::storage::{CHECKSUM_BYTES, Fault};

#[derive(Default)]
pub(super) struct Writer {
    tensors: Vec<(String, Dtype, Vec<usize>, Vec<u8>)>,
}

impl Writer {
    pub(super) fn add(&mut self, name: &str, shape: &[usize], values: impl IntoIterator<Item: Borrow<f32>>) {
        let bytes = values.into_iter().flat_map(|value| value.borrow().to_le_bytes());
        self.tensors.push((name.to_owned(), Dtype::F32, shape.to_vec(), bytes.collect()));
    }

    /// Adds the layers, and returns what [`Reader::network`] needs to find them again.
    pub(super) fn add_network(&mut self, name: &str, weights: &Weights) -> Architecture {
        let shapes = weights.architecture().layer_shapes();
        for (place, (layer, (inputs, outputs))) in weights.layers().zip(shapes).enumerate() {
            self.add(&format!("{name}.{place}.weight"), &[inputs, outputs], layer.weight);
            self.add(&format!("{name}.{place}.bias"), &[outputs], layer.bias);
        }
        weights.architecture().clone()
    }

    pub(super) fn finish(mut self, key: &str, header: String) -> Result<Vec<u8>, Fault> {
        // Safetensors stores narrower types later, so this tensor is the end of the file.
        self.tensors.push(("checksum".to_owned(), Dtype::U8, vec![CHECKSUM_BYTES], vec![0; CHECKSUM_BYTES]));
        let views = self.tensors.iter().map(|(name, dtype, shape, bytes)| {
            Ok((name, TensorView::new(*dtype, shape.clone(), bytes).map_err(Fault::invalid)?))
        });
        let views = views.collect::<Result<Vec<_>, Fault>>()?;
        let metadata = [(key.to_owned(), header)].into();
        let mut bytes = safetensors::serialize(views, Some(metadata)).map_err(Fault::invalid)?;
        bytes.truncate(bytes.len() - CHECKSUM_BYTES);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }
}

pub(super) struct Reader<'a>(SafeTensors<'a>);

impl<'a> Reader<'a> {
    /// The tensors, and the metadata under `key`.
    pub(super) fn open(bytes: &'a [u8], key: &str) -> Result<(Self, String), Fault> {
        let (_, contents) = SafeTensors::read_metadata(bytes).map_err(Fault::invalid)?;
        let header = contents.metadata().as_ref().and_then(|metadata| metadata.get(key));
        let tensors = SafeTensors::deserialize(bytes).map_err(Fault::invalid)?;
        Ok((Self(tensors), header.cloned().unwrap_or_default()))
    }

    pub(super) fn get(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Fault> {
        let tensor = self.0.tensor(name).map_err(Fault::invalid)?;
        let (dtype, found) = (tensor.dtype(), tensor.shape());
        if (dtype, found) != (Dtype::F32, shape) {
            return Err(Fault::invalid(format!("`{name}` is {dtype} {found:?}, but must be F32 {shape:?}")));
        }
        Ok(tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }

    pub(super) fn network(&self, name: &str, architecture: Architecture) -> Result<Weights, Fault> {
        let layers = architecture.layer_shapes().enumerate().map(|(place, (inputs, outputs))| {
            Ok(Layer {
                weight: self.get(&format!("{name}.{place}.weight"), &[inputs, outputs])?,
                bias: self.get(&format!("{name}.{place}.bias"), &[outputs])?,
            })
        });
        let layers = layers.collect::<Result<_, Fault>>()?;
        Weights::from_layers(architecture, layers).map_err(Fault::invalid)
    }
}
