//! NumPy's `.npy`: a header in Python's syntax, then the raw numbers.

use std::io::{self, Read};

use super::budget::Budget;
use crate::demos::{FileError, Format};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy itself refuses a header of more than 10,000 bytes.
const LONGEST_HEADER: usize = 1 << 16;

pub(super) struct Header {
    pub shape: Vec<u64>,
    /// The type of an element, such as `<f4`.
    descr: String,
    fortran_order: bool,
    /// The bytes before the numbers.
    length: u64,
}

fn invalid(detail: impl ToString) -> FileError {
    FileError::invalid(Format::Npy, detail)
}

impl Header {
    pub fn read(input: &mut impl Read) -> Result<Self, FileError> {
        let (mut start, mut length) = ([0; 8], [0; 4]);
        input.read_exact(&mut start).map_err(invalid)?;
        let length_bytes = match start.strip_prefix(MAGIC) {
            Some([1, _]) => 2,
            Some([2 | 3, _]) => 4,
            _ => return Err(invalid("it does not begin as one")),
        };
        input.read_exact(&mut length[..length_bytes]).map_err(invalid)?;
        let length = u32::from_le_bytes(length) as usize;
        if length > LONGEST_HEADER {
            return Err(invalid(format!("its header claims {length} bytes")));
        }
        let mut text = vec![0; length];
        input.read_exact(&mut text).map_err(invalid)?;
        let length = (start.len() + length_bytes + length) as u64;
        Self::parse(&String::from_utf8_lossy(&text), length).ok_or_else(|| invalid("its header is garbled"))
    }

    fn parse(text: &str, length: u64) -> Option<Self> {
        let text = text.replace('"', "'").replace(char::is_whitespace, "");
        let value = |key| text.rsplit_once(&format!("'{key}':")).map(|(_, after)| after);
        let (sizes, _) = value("shape")?.strip_prefix('(')?.split_once(')')?;
        // Python 2 wrote `5L`.
        let shape = sizes.split_terminator(',').map(|size| size.trim_end_matches('L').parse().ok());
        let descr = match value("descr")?.strip_prefix('\'') {
            Some(quoted) => quoted.split_once('\'')?.0,
            None => "record",
        };
        let fortran_order = match value("fortran_order")?.split([',', '}']).next()? {
            "True" => true,
            "False" => false,
            _ => return None,
        };
        Some(Self { shape: shape.collect::<Option<_>>()?, descr: descr.to_owned(), fortran_order, length })
    }

    /// Reads the numbers, with the last axis running fastest. `size` is the whole file's, in bytes.
    pub fn numbers(
        &self,
        input: &mut impl Read,
        size: u64,
        budget: &mut Budget,
    ) -> Result<Vec<f64>, FileError> {
        let (bytes, decode) = self.element()?;
        let claimed = self.shape.iter().fold(bytes as u64, |total, &size| total.saturating_mul(size));
        let present = size.saturating_sub(self.length);
        // More bytes than claimed are a second array, saved to the same file and otherwise lost.
        if claimed != present {
            return Err(invalid(format!(
                "the shape {:?} needs {claimed} bytes, but {present} follow",
                self.shape
            )));
        }
        let count = budget.spend(&self.shape)?;
        let (mut numbers, mut buffer) = (Vec::with_capacity(count), vec![0; 1 << 16]);
        while numbers.len() < count {
            let block = &mut buffer[..((count - numbers.len()) * bytes).min(1 << 16)];
            input.read_exact(block).map_err(invalid)?;
            if self.descr.starts_with('>') {
                block.chunks_exact_mut(bytes).for_each(<[u8]>::reverse);
            }
            numbers.extend(block.chunks_exact(bytes).map(decode));
        }
        // A zip member's checksum is tested when its end is reached.
        io::copy(&mut input.take(1), &mut io::sink()).map_err(invalid)?;
        Ok(if self.fortran_order { self.transposed(&numbers) } else { numbers })
    }

    pub fn holds_numbers(&self) -> bool {
        self.element().is_ok()
    }

    fn element(&self) -> Result<(usize, Decode), FileError> {
        macro_rules! decode {
            ($type:ty) => {
                (size_of::<$type>(), |bytes| <$type>::from_le_bytes(std::array::from_fn(|i| bytes[i])) as f64)
            };
        }
        Ok(match self.descr.trim_start_matches(['<', '>', '|', '=']) {
            "f2" => (2, |bytes| half(u16::from_le_bytes([bytes[0], bytes[1]]))),
            "f4" => decode!(f32),
            "f8" => decode!(f64),
            "i1" => decode!(i8),
            "i2" => decode!(i16),
            "i4" => decode!(i32),
            "i8" => decode!(i64),
            "u1" | "b1" => decode!(u8),
            "u2" => decode!(u16),
            "u4" => decode!(u32),
            "u8" => decode!(u64),
            "O" => return Err(FileError::pickle()),
            other => {
                let what = format!("an array of the type {other:?}");
                return Err(FileError::Unsupported { what, advice: "save plain floats or integers" });
            }
        })
    }

    fn transposed(&self, numbers: &[f64]) -> Vec<f64> {
        let source = |mut place: usize| {
            self.shape.iter().rev().map(|&size| size as usize).fold(0, |source, size| {
                let index = place % size;
                place /= size;
                source * size + index
            })
        };
        (0..numbers.len()).map(|place| numbers[source(place)]).collect()
    }
}

/// Turns an element's little-endian bytes into its value.
type Decode = fn(&[u8]) -> f64;

fn half(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023));
    let magnitude = match exponent {
        0 => fraction * 2f64.powi(-24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1024.0 + fraction) * 2f64.powi(exponent - 25),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}
