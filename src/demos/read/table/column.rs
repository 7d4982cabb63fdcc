use super::Role;
use crate::demos::ReadOptions;
use crate::demos::read::text::{means_missing, resembles_number};

/// A named run of rows, each a number or a list of `width` numbers.
///
/// A bad value is remembered, not raised: it is an error only if the column is needed.
#[derive(Debug)]
pub struct Column {
    pub name: String,
    pub role: Role,
    pub rows: usize,
    pub width: usize,
    /// Row after row; complete only in a column with no [`fault`](Self::fault).
    pub numbers: Vec<f64>,
    /// Cells that are not numbers, kept where they can name an episode or a time.
    pub texts: Vec<String>,
    /// The rows in each episode, where the column's own shape tells.
    pub lengths: Option<Vec<usize>>,
    /// Why the column has no rows, if it was not read.
    pub unread: Option<&'static str>,
    first_text: Option<(usize, String)>,
    first_gap: Option<(usize, String)>,
    /// The last cell of words, and how many runs of equal ones there have been.
    last_words: String,
    word_runs: usize,
    has_numbers: bool,
}

impl Column {
    pub fn new(name: impl Into<String>, options: &ReadOptions) -> Self {
        let name = name.into();
        Self {
            role: Role::of(&name, options),
            name,
            rows: 0,
            width: 0,
            numbers: Vec::new(),
            texts: Vec::new(),
            lengths: None,
            unread: None,
            first_text: None,
            first_gap: None,
            last_words: String::new(),
            word_runs: 0,
            has_numbers: false,
        }
    }

    /// The column, holding an array whose first axis counts rows.
    pub fn filled(self, rows: usize, numbers: Vec<f64>) -> Self {
        Self { rows, width: numbers.len() / rows.max(1), numbers, has_numbers: true, ..self }
    }

    pub fn left_unread(self, reason: &'static str) -> Self {
        Self { unread: Some(reason), ..self }
    }

    pub fn push(&mut self, numbers: &[f64]) {
        if numbers.is_empty() {
            return self.push_missing();
        }
        if self.width == 0 {
            self.width = numbers.len();
        }
        self.has_numbers = true;
        if numbers.len() != self.width {
            let (found, expected) = (numbers.len(), self.width);
            return self.push_gap(|| format!("has {found} numbers, but the rows before it have {expected}"));
        }
        if self.role.matters() {
            self.numbers.extend_from_slice(numbers);
        }
        self.rows += 1;
    }

    pub fn push_text(&mut self, text: &str) {
        if text.is_empty() {
            return self.push_missing();
        }
        if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") {
            return self.push(&[f64::from(text.eq_ignore_ascii_case("true"))]);
        }
        let problem = || format!("is {:?}, not a number", text.chars().take(60).collect::<String>());
        if means_missing(text) {
            return self.push_gap(problem);
        }
        self.first_text.get_or_insert_with(|| (self.rows, problem()));
        if text != self.last_words {
            text.clone_into(&mut self.last_words);
            self.word_runs += 1;
        }
        self.has_numbers |= resembles_number(text);
        if matches!(self.role, Role::Episode | Role::Time) {
            self.texts.push(text.to_owned());
        }
        self.rows += 1;
    }

    pub fn push_missing(&mut self) {
        self.pad_to(self.rows + 1);
    }

    /// Counts the rows up to `rows` as missing.
    pub fn pad_to(&mut self, rows: usize) {
        if matches!(self.role, Role::First | Role::Last) {
            // People mark the one row where a flag is true, and leave the others blank.
            (self.rows..rows).for_each(|_| self.push(&[0.0]));
        } else if rows > self.rows {
            self.push_gap(|| "is empty".into());
            self.rows = rows;
        }
    }

    /// Adds a row that has no usable value.
    pub fn push_gap(&mut self, problem: impl FnOnce() -> String) {
        self.first_gap.get_or_insert_with(|| (self.rows, problem()));
        self.rows += 1;
    }

    /// Marks the end of an episode, `start` being the number of rows before it.
    pub fn end_episode(&mut self, start: usize) {
        self.lengths.get_or_insert_default().push(self.rows - start);
    }

    /// Whether it holds words, and nothing that was meant as a number.
    pub fn is_text(&self) -> bool {
        self.word_runs > 0 && !self.has_numbers
    }

    /// Whether it holds a word in every row, and the words come in runs, as the names of episodes do.
    pub fn may_name_episodes(&self) -> bool {
        self.is_text()
            && self.first_gap.is_none()
            && self.word_runs > 1
            && self.word_runs * 3 <= self.rows * 2
    }

    /// Whether it goes up by one from each row to the next, for too long to be chance.
    pub fn counts_rows(&self) -> bool {
        self.width == 1
            && self.numbers.len() > 3
            && self.numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
    }

    /// The first row that is not made of numbers, and what is wrong with it.
    pub fn fault(&self) -> Option<&(usize, String)> {
        self.first_text.iter().chain(&self.first_gap).min()
    }

    /// The first row that holds neither numbers nor text.
    pub fn gap(&self) -> Option<&(usize, String)> {
        self.first_gap.as_ref()
    }
}
