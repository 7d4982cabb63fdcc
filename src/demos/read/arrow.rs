//! Arrow IPC and Parquet, which both arrive as batches of Arrow arrays.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use arrow_array::cast::AsArray;
use arrow_array::types::{self, ArrowPrimitiveType};
use arrow_array::{Array, ArrayRef, RecordBatch, RecordBatchReader};
use arrow_ipc::reader::{FileReader, StreamReader, read_footer_length};
use arrow_schema::{DataType, Field, Schema, TimeUnit};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::basic::Compression;

use super::budget::Budget;
use super::names::{natural, nested};
use super::table::{Column, Role, Table, holds_whole_episodes};
use crate::demos::{FileError, Format, ReadOptions};

pub(super) fn read_ipc(
    file: File,
    size: u64,
    is_stream: bool,
    options: &ReadOptions,
) -> Result<Table, FileError> {
    let invalid = |cause| FileError::invalid(Format::Arrow, cause);
    let batches: Box<dyn RecordBatchReader> = match is_stream {
        true => Box::new(StreamReader::try_new_buffered(file, None).map_err(invalid)?),
        false => {
            check_footer(&file, size)
                .ok_or_else(|| FileError::invalid(Format::Arrow, "its footer is missing or wrong"))?;
            Box::new(FileReader::try_new_buffered(file, None).map_err(invalid)?)
        }
    };
    let mut builder = Builder::new(&batches.schema(), size, options);
    for batch in batches {
        builder.add(&batch.map_err(invalid)?)?;
    }
    Ok(builder.finish())
}

/// Checks that the blocks which the footer lists fit in the file: the decoder allocates what they claim.
fn check_footer(mut file: &File, size: u64) -> Option<()> {
    let mut read_last = |bytes: u64| {
        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(size.checked_sub(bytes)?))
            .and_then(|_| file.read_to_end(&mut tail))
            .ok()?;
        Some(tail)
    };
    let length = read_footer_length(read_last(10)?.try_into().ok()?).ok()?;
    let tail = read_last(length as u64 + 10)?;
    let footer = arrow_ipc::root_as_footer(&tail).ok()?;
    let blocks = footer.recordBatches().into_iter().chain(footer.dictionaries()).flatten();
    let mut claims = blocks.flat_map(|block| [block.bodyLength(), block.metaDataLength().into()]);
    claims.try_fold(size, |left, claim| left.checked_sub(claim.try_into().ok()?)).map(drop)
}

pub(super) fn read_parquet(file: File, size: u64, options: &ReadOptions) -> Result<Table, FileError> {
    let invalid = |cause: &dyn std::fmt::Display| FileError::invalid(Format::Parquet, cause);
    let reader = ParquetRecordBatchReaderBuilder::try_new(file).map_err(|cause| {
        invalid(&format!("its footer cannot be read, as when a recording was not finalised ({cause})"))
    })?;
    let mut builder = Builder::new(reader.schema(), size, options);
    let needed = builder.leaves.iter().filter(|leaf| leaf.column.unread.is_none()).map(|leaf| leaf.root);
    let mask = ProjectionMask::roots(reader.parquet_schema(), needed);
    let mut claims = builder.budget.clone();
    for group in reader.metadata().row_groups() {
        for (_, chunk) in group.columns().iter().enumerate().filter(|&(leaf, _)| mask.leaf_included(leaf)) {
            claims.spend(&[chunk.num_values() as u64])?;
            if !matches!(
                chunk.compression(),
                Compression::UNCOMPRESSED | Compression::SNAPPY | Compression::GZIP(_)
            ) {
                let what = format!("Parquet compressed with {}", chunk.compression());
                return Err(FileError::Unsupported { what, advice: "save it with `compression=\"snappy\"`" });
            }
        }
    }
    for batch in reader.with_projection(mask).build().map_err(|cause| invalid(&cause))? {
        builder.add(&batch.map_err(|cause| invalid(&cause))?)?;
    }
    Ok(builder.finish())
}

/// A field that is not a struct.
struct Leaf {
    /// The place of its outermost field in the schema.
    root: usize,
    /// The names of the fields that lead to it.
    path: Vec<String>,
    /// How deep its lists go.
    depth: usize,
    column: Column,
}

struct Builder {
    leaves: Vec<Leaf>,
    /// Whether each row is an episode.
    whole: bool,
    budget: Budget,
}

impl Builder {
    fn new(schema: &Schema, size: u64, options: &ReadOptions) -> Self {
        let mut leaves = Vec::new();
        for (root, field) in schema.fields().iter().enumerate() {
            find_leaves(root, &[], field, options, &mut leaves);
        }
        let readable = leaves.iter().filter(|leaf| leaf.column.unread.is_none());
        let fields: Vec<_> = readable.map(|leaf| (leaf.column.role, leaf.depth)).collect();
        // A row with a frame number is a step, even if its state is a matrix.
        let whole = holds_whole_episodes(&fields, options)
            && (options.whole_episodes.is_some() || !fields.contains(&(Role::Step, 0)));
        for leaf in &mut leaves {
            match leaf.depth {
                0 if whole => leaf.column.unread = Some("no list of steps"),
                3.. => leaf.column.unread = Some("images"),
                _ => {}
            }
        }
        Self { leaves, whole, budget: Budget::for_file(size) }
    }

    fn add(&mut self, batch: &RecordBatch) -> Result<(), FileError> {
        for Leaf { path, column, .. } in self.leaves.iter_mut().filter(|leaf| leaf.column.unread.is_none()) {
            let inner = |array: Option<&'_ ArrayRef>, name: &String| {
                array?.as_struct_opt()?.column_by_name(name).cloned()
            };
            let array = path[1..]
                .iter()
                .fold(batch.column_by_name(&path[0]).cloned(), |array, name| inner(array.as_ref(), name));
            let Some(array) = array else { continue };
            match lists(&array, &mut self.budget)?.filter(|_| self.whole) {
                None => push_rows(column, &array, &mut self.budget)?,
                Some((steps, bounds)) => {
                    for (row, pair) in bounds.windows(2).enumerate() {
                        let start = column.rows;
                        if array.is_valid(row) {
                            push_rows(column, &steps.slice(pair[0], pair[1] - pair[0]), &mut self.budget)?;
                        }
                        column.end_episode(start);
                    }
                }
            }
        }
        Ok(())
    }

    fn finish(self) -> Table {
        Table::from(self.leaves.into_iter().map(|leaf| leaf.column).collect::<Vec<_>>())
    }
}

fn find_leaves(
    root: usize,
    parents: &[String],
    field: &Field,
    options: &ReadOptions,
    leaves: &mut Vec<Leaf>,
) {
    let path = [parents, std::slice::from_ref(field.name())].concat();
    let (mut element, mut depth) = (field.data_type(), 0);
    if let DataType::Struct(fields) = element {
        // In the order that HDF5 gives the same keys, so that a dataset reads alike in either.
        let mut fields: Vec<_> = fields.iter().collect();
        fields.sort_by_cached_key(|field| natural(field.name()));
        return fields.into_iter().for_each(|field| find_leaves(root, &path, field, options, leaves));
    }
    while let DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) = element {
        (element, depth) = (item.data_type(), depth + 1);
    }
    let mut column = Column::new(path.iter().fold(String::new(), |name, key| nested(&name, key)), options);
    let values = if let DataType::Dictionary(_, values) = element { values } else { element };
    let is_text = matches!(values, DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View);
    if !column.role.matters() {
        column.unread = Some("not chosen");
    } else if !(is_text && depth == 0) && numbers(&arrow_array::new_empty_array(element)).is_none() {
        column.unread = Some("not numbers");
    }
    leaves.push(Leaf { root, path, depth, column });
}

/// The items of an array of lists, and the places where one list ends and the next begins.
fn lists(array: &ArrayRef, budget: &mut Budget) -> Result<Option<(ArrayRef, Vec<usize>)>, FileError> {
    let (items, bounds): (_, Vec<usize>) = if let Some(list) = array.as_list_opt::<i32>() {
        (list.values(), list.offsets().iter().map(|&offset| offset as usize).collect())
    } else if let Some(list) = array.as_list_opt::<i64>() {
        (list.values(), list.offsets().iter().map(|&offset| offset as usize).collect())
    } else if let Some(list) = array.as_fixed_size_list_opt() {
        // Lists of no items take no room in the file, so there can be any number of them.
        budget.clone().spend(&[list.len() as u64])?;
        (list.values(), (0..=list.len()).map(|row| row * list.value_length() as usize).collect())
    } else {
        return Ok(None);
    };
    let (first, last) = (bounds[0], bounds[bounds.len() - 1]);
    Ok(Some((items.slice(first, last - first), bounds.iter().map(|bound| bound - first).collect())))
}

/// Adds a row per element of `array`, with nested lists flattened.
fn push_rows(column: &mut Column, array: &ArrayRef, budget: &mut Budget) -> Result<(), FileError> {
    budget.clone().spend(&[array.len() as u64])?;
    let (mut items, mut bounds) = (array.clone(), (0..=array.len()).collect::<Vec<_>>());
    while let Some((inner, inner_bounds)) = lists(&items, budget)? {
        bounds.iter_mut().for_each(|bound| *bound = inner_bounds[*bound]);
        items = inner;
    }
    budget.spend(&[items.len().max(array.len()) as u64])?;
    let numbers = numbers(&items);
    let keys = items
        .as_any_dictionary_opt()
        .filter(|named| !named.values().is_empty())
        .map(|named| (named.values(), named.normalized_keys()));
    for (row, pair) in bounds.windows(2).enumerate() {
        match (&numbers, &keys) {
            _ if array.is_null(row) => column.push_missing(),
            (Some(numbers), _) => column.push(&numbers[pair[0]..pair[1]]),
            (None, keys) => {
                let text =
                    keys.as_ref().map_or_else(|| text(&items, row), |(names, keys)| text(names, keys[row]));
                match text.parse() {
                    Ok(number) => column.push(&[number]),
                    Err(_) => column.push_text(text),
                }
            }
        }
    }
    Ok(())
}

fn text(array: &ArrayRef, row: usize) -> &str {
    match array.data_type() {
        DataType::Utf8 => array.as_string::<i32>().value(row),
        DataType::LargeUtf8 => array.as_string::<i64>().value(row),
        DataType::Utf8View => array.as_string_view().value(row),
        _ => "",
    }
}

/// The elements as numbers, with NaN for a null; `None` if they are of another type.
fn numbers(array: &ArrayRef) -> Option<Vec<f64>> {
    fn widen<T: ArrowPrimitiveType>(array: &ArrayRef, convert: impl Fn(T::Native) -> f64) -> Vec<f64> {
        let mut numbers: Vec<f64> =
            array.as_primitive::<T>().values().iter().map(|&value| convert(value)).collect();
        if array.null_count() > 0 {
            (0..array.len()).filter(|&row| array.is_null(row)).for_each(|row| numbers[row] = f64::NAN);
        }
        numbers
    }
    let long = |value: i64| value as f64;
    Some(match array.data_type() {
        DataType::Boolean => {
            array.as_boolean().iter().map(|truth| truth.map_or(f64::NAN, f64::from)).collect()
        }
        DataType::Float16 => widen::<types::Float16Type>(array, f64::from),
        DataType::Float32 => widen::<types::Float32Type>(array, f64::from),
        DataType::Float64 => widen::<types::Float64Type>(array, f64::from),
        DataType::Int8 => widen::<types::Int8Type>(array, f64::from),
        DataType::Int16 => widen::<types::Int16Type>(array, f64::from),
        DataType::Int32 => widen::<types::Int32Type>(array, f64::from),
        DataType::Int64 => widen::<types::Int64Type>(array, long),
        DataType::UInt8 => widen::<types::UInt8Type>(array, f64::from),
        DataType::UInt16 => widen::<types::UInt16Type>(array, f64::from),
        DataType::UInt32 => widen::<types::UInt32Type>(array, f64::from),
        DataType::UInt64 => widen::<types::UInt64Type>(array, |value| value as f64),
        DataType::Timestamp(TimeUnit::Second, _) => widen::<types::TimestampSecondType>(array, long),
        DataType::Timestamp(TimeUnit::Millisecond, _) => {
            widen::<types::TimestampMillisecondType>(array, long)
        }
        DataType::Timestamp(TimeUnit::Microsecond, _) => {
            widen::<types::TimestampMicrosecondType>(array, long)
        }
        DataType::Timestamp(TimeUnit::Nanosecond, _) => widen::<types::TimestampNanosecondType>(array, long),
        DataType::Dictionary(..) => {
            let named = array.as_any_dictionary();
            let values = numbers(named.values())?;
            let keys = numbers(&arrow_array::make_array(named.keys().to_data()))?;
            keys.iter().map(|&key| if key.is_nan() { key } else { values[key as usize] }).collect()
        }
        _ => return None,
    })
}
