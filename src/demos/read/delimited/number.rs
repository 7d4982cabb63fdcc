//! Numbers as people and spreadsheets write them.

use crate::demos::FileError;

/// Parses cells, and gathers what they show about the file's decimal mark.
#[derive(Default)]
pub struct NumberParser {
    decimal_comma: Option<bool>,
    comma: Evidence,
    point: Evidence,
}

#[derive(Default)]
struct Evidence {
    /// Some number can only be read with this as its decimal mark.
    is_decimal: bool,
    /// The first line and cell in which it might group thousands instead.
    doubt: Option<(usize, String)>,
}

impl NumberParser {
    pub fn new(decimal_comma: Option<bool>) -> Self {
        Self { decimal_comma, ..Self::default() }
    }

    pub fn parse(&mut self, cell: &str, line: usize) -> Option<f64> {
        let Some(mark) = cell.bytes().rfind(|byte| matches!(byte, b'.' | b',')) else { return plain(cell) };
        let (is_comma, other) = if mark == b',' { (true, '.') } else { (false, ',') };
        let (whole, fraction) = cell.rsplit_once(char::from(mark))?;
        let may_group = fraction.len() == 3 && is_grouped(cell, char::from(mark));
        if may_group && (self.decimal_comma == Some(!is_comma) || whole.contains(char::from(mark))) {
            return plain(&cell.replace(char::from(mark), ""));
        }
        let number = match is_grouped(whole, other) {
            true => plain(&format!("{}.{fraction}", whole.replace(other, ""))),
            false if is_comma => plain(&cell.replace(',', ".")),
            false => plain(cell),
        }?;
        let evidence = if is_comma { &mut self.comma } else { &mut self.point };
        if may_group {
            evidence.doubt.get_or_insert_with(|| (line, cell.to_owned()));
        } else {
            evidence.is_decimal = true;
        }
        Some(number)
    }

    /// Fails if a number such as `1,234` was parsed, and the rest of the file leaves its meaning open.
    pub fn finish(self) -> Result<(), FileError> {
        let comma = self.comma.doubt.filter(|_| !self.comma.is_decimal || self.point.is_decimal);
        let point = self.point.doubt.filter(|_| self.comma.is_decimal);
        match comma.or(point) {
            Some((line, cell)) if self.decimal_comma.is_none() => Err(FileError::Ambiguous {
                question: format!("on line {line}, {cell:?} may have three decimals or be in the thousands"),
                option: "decimal_comma",
            }),
            _ => Ok(()),
        }
    }
}

pub fn is_number(cell: &str) -> bool {
    NumberParser::default().parse(cell, 0).is_some() || list(cell).is_some()
}

/// A list in one cell, as pandas writes `[0.5, 1.0]` for a list and `[0.5 1. ]` for an array.
pub fn list(cell: &str) -> Option<Vec<f64>> {
    let inside = cell.strip_prefix('[')?.strip_suffix(']')?;
    let items = inside.split(|letter: char| letter == ',' || letter.is_whitespace());
    items.filter(|item| !item.is_empty()).map(|item| item.parse().ok()).collect()
}

fn plain(cell: &str) -> Option<f64> {
    let number =
        cell.parse().ok().or_else(|| cell.contains('−').then(|| cell.replace('−', "-").parse().ok())?);
    number.filter(|number: &f64| !number.is_nan())
}

/// Whether `text` is a whole number with `mark` between groups of three digits.
fn is_grouped(text: &str, mark: char) -> bool {
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    text.trim_start_matches(['-', '+', '−']).split_once(mark).is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && digits(first)
            && rest.split(mark).all(|group| group.len() == 3 && digits(group))
    })
}
