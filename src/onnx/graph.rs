//! Writing an ONNX graph as nested expressions.

use std::borrow::Borrow;
use std::cell::RefCell;

use super::proto::{self, FLOAT, INT64, INTEGER_ATTRIBUTE};

/// ONNX 1.12, the first with `LayerNormalization`.
const IR_VERSION: i64 = 8;
const OPERATOR_SET: i64 = 17;

/// A graph under construction. Each method that adds a value returns its name.
#[derive(Default)]
pub(super) struct Graph(RefCell<proto::Graph>);

impl Graph {
    /// An input of the shape `[batch]` or `[batch, width]`.
    pub(super) fn input(&self, name: &str, data_type: i32, width: Option<usize>) -> String {
        self.0.borrow_mut().input.push(describe(name, data_type, width));
        name.to_owned()
    }

    /// Makes `value` an output of the shape `[batch]` or `[batch, width]`.
    pub(super) fn output(&self, name: &str, value: &str, data_type: i32, width: Option<usize>) {
        self.add_node(name, "Identity", &[value], &[]);
        self.0.borrow_mut().output.push(describe(name, data_type, width));
    }

    pub(super) fn floats(&self, shape: &[usize], values: impl IntoIterator<Item: Borrow<f32>>) -> String {
        self.constant(FLOAT, shape, values.into_iter().flat_map(|value| value.borrow().to_le_bytes()))
    }

    pub(super) fn integers(&self, shape: &[usize], values: impl IntoIterator<Item = usize>) -> String {
        self.constant(INT64, shape, values.into_iter().flat_map(|value| (value as i64).to_le_bytes()))
    }

    pub(super) fn scalar(&self, value: f32) -> String {
        self.floats(&[], [value])
    }

    pub(super) fn apply(&self, operator: &str, inputs: &[&str]) -> String {
        self.apply_with(operator, inputs, &[])
    }

    pub(super) fn apply_with(&self, operator: &str, inputs: &[&str], attributes: &[(&str, i64)]) -> String {
        let name = format!("{operator}_{}", RefCell::borrow(&self.0).node.len());
        self.add_node(&name, operator, inputs, attributes);
        name
    }

    /// `value` with a new axis of size 1.
    pub(super) fn unsqueeze(&self, value: &str, axis: usize) -> String {
        self.apply("Unsqueeze", &[value, &self.integers(&[1], [axis])])
    }

    /// Whether each of the integers in `value`, of rank 2, equals each of `others`, along a third axis.
    pub(super) fn equals_each(&self, value: &str, others: impl ExactSizeIterator<Item = usize>) -> String {
        self.apply("Equal", &[&self.unsqueeze(value, 2), &self.integers(&[others.len()], others)])
    }

    pub(super) fn into_model(self) -> proto::Model {
        proto::Model {
            ir_version: IR_VERSION,
            producer_name: env!("CARGO_PKG_NAME").to_owned(),
            producer_version: env!("CARGO_PKG_VERSION").to_owned(),
            graph: proto::Graph { name: "policy".to_owned(), ..self.0.into_inner() },
            opset_import: proto::OperatorSet { domain: String::new(), version: OPERATOR_SET },
        }
    }

    fn constant(&self, data_type: i32, shape: &[usize], bytes: impl Iterator<Item = u8>) -> String {
        let constants = &mut self.0.borrow_mut().initializer;
        let name = format!("constant_{}", constants.len());
        let dims = shape.iter().map(|&size| size as i64).collect();
        constants.push(proto::Tensor { dims, data_type, name: name.clone(), raw_data: bytes.collect() });
        name
    }

    fn add_node(&self, output: &str, operator: &str, inputs: &[&str], attributes: &[(&str, i64)]) {
        let attribute = |&(name, integer): &(&str, i64)| proto::Attribute {
            name: name.to_owned(),
            integer,
            kind: INTEGER_ATTRIBUTE,
        };
        self.0.borrow_mut().node.push(proto::Node {
            input: inputs.iter().map(|&input| input.to_owned()).collect(),
            output: output.to_owned(),
            op_type: operator.to_owned(),
            attribute: attributes.iter().map(attribute).collect(),
        });
    }
}

fn describe(name: &str, elem_type: i32, width: Option<usize>) -> proto::ValueInfo {
    let mut dim = vec![proto::Dimension { dim_value: None, dim_param: Some("batch".to_owned()) }];
    dim.extend(width.map(|width| proto::Dimension { dim_value: Some(width as i64), dim_param: None }));
    let tensor_type = proto::TensorType { elem_type, shape: proto::Shape { dim } };
    proto::ValueInfo { name: name.to_owned(), kind: proto::Type { tensor_type } }
}
