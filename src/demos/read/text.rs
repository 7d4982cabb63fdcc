//! What the two text formats share.

/// Turns byte offsets, given in rising order, into line numbers.
pub(super) struct LineCounter<'a> {
    bytes: &'a [u8],
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { bytes: text.as_bytes(), offset: 0, line: 1 }
    }

    /// The line of the first byte from `offset` on that does not end a line.
    pub fn line_at(&mut self, offset: usize) -> usize {
        while let Some(&byte) = self.bytes.get(self.offset) {
            if self.offset >= offset && !matches!(byte, b'\n' | b'\r') {
                break;
            }
            self.offset += 1;
            let lone_return = byte == b'\r' && self.bytes.get(self.offset) != Some(&b'\n');
            self.line += usize::from(byte == b'\n' || lone_return);
        }
        self.line
    }
}

/// Whether a cell is how some program spells "no value".
pub(super) fn means_missing(cell: &str) -> bool {
    let markers = ["na", "n/a", "<na>", "nan", "null", "none", "nil", "-", "--", "?"];
    markers.iter().any(|marker| cell.eq_ignore_ascii_case(marker)) || is_spreadsheet_error(cell)
}

/// `#N/A`, `#DIV/0!`, `#NAME?` and their translations.
pub(super) fn is_spreadsheet_error(cell: &str) -> bool {
    let shouts = |rest: &str| !rest.contains(|letter: char| letter.is_lowercase() || letter == ' ');
    cell.strip_prefix('#')
        .is_some_and(|rest| shouts(rest) && (rest.ends_with(['!', '?']) || rest.starts_with("N/")))
}

/// Whether a cell was probably meant as a number, as `0.5 m` and `(3)` were and a date was not.
pub(super) fn resembles_number(cell: &str) -> bool {
    let rest =
        cell.trim_start_matches(['-', '+', '−', '–', '.', ',', '(', '[', '\'', '~', '<', '>', '$', ' ']);
    let is_date = ['-', '/', '.'].iter().any(|&mark| rest.matches(mark).count() == 2) && rest.len() <= 10;
    rest.starts_with(char::is_numeric) && !rest.contains(':') && !is_date
}
