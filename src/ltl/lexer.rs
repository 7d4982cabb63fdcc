//! Formula text to tokens.

use super::{Binary, LtlError, Unary};
use crate::ldba::names;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Constant(bool),
    Name(String),
    Prefix(Unary),
    Infix(Binary),
    And,
    Or,
    Open,
    Close,
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The character at which it starts, from 1.
    pub position: usize,
}

const SPELLINGS: &[(Kind, &[&str])] = &[
    (Kind::Infix(Binary::Implies), &["->", "-->", "=>", "==>", "IMP", "→", "⇒"]),
    (Kind::Infix(Binary::Equivalent), &["<->", "<-->", "<=>", "BIIMP", "↔", "⇔"]),
    (Kind::Or, &["|", "||", "\\/", "+", "OR", "∨"]),
    (Kind::Infix(Binary::Xor), &["xor", "XOR", "^", "⊕"]),
    (Kind::And, &["&", "&&", "/\\", "*", "AND", "∧"]),
    (Kind::Infix(Binary::Until), &["U"]),
    (Kind::Infix(Binary::WeakUntil), &["W"]),
    (Kind::Infix(Binary::Release), &["R", "V"]),
    (Kind::Infix(Binary::StrongRelease), &["M"]),
    (Kind::Prefix(Unary::Not), &["!", "~", "NOT", "¬"]),
    (Kind::Prefix(Unary::Next(1)), &["X", "()", "○", "◯"]),
    (Kind::Prefix(Unary::Eventually), &["F", "<>", "◇", "◊", "⋄", "♢"]),
    (Kind::Prefix(Unary::Always), &["G", "[]", "□", "◻"]),
    (Kind::Constant(true), &["1", "tt", "⊤"]),
    (Kind::Constant(false), &["0", "ff", "⊥"]),
    (Kind::Open, &["("]),
    (Kind::Close, &[")"]),
];

fn spellings() -> impl Iterator<Item = (&'static Kind, &'static str)> {
    SPELLINGS.iter().flat_map(|(kind, spellings)| spellings.iter().map(move |&spelling| (kind, spelling)))
}

fn keyword(word: &str) -> Option<Kind> {
    truth(word).or_else(|| spellings().find(|&(_, spelling)| spelling == word).map(|(kind, _)| kind.clone()))
}

fn truth(word: &str) -> Option<Kind> {
    [("true", true), ("false", false)]
        .into_iter()
        .find(|(spelling, _)| word.eq_ignore_ascii_case(spelling))
        .map(|(_, value)| Kind::Constant(value))
}

fn is_word_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || letter == '.'
}

/// Reads one token at a time, so that the first fault in the text is the one reported.
pub(super) struct Lexer<'a> {
    rest: &'a str,
    position: usize,
    known: Option<&'a [String]>,
    /// How many of the coming letters are operators that were written against a name.
    glued_operators: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, known: Option<&'a [String]>) -> Self {
        Self { rest: text.trim_start_matches('\u{feff}'), position: 1, known, glued_operators: 0 }
    }

    pub fn token(&mut self) -> Result<Token<'a>, LtlError> {
        self.take(self.rest.len() - self.rest.trim_start().len());
        let (start, position) = (self.rest, self.position);
        let kind = match self.rest.chars().next() {
            None => Kind::End,
            Some(quote @ ('"' | '\'')) => Kind::Name(self.quoted(quote)?),
            Some(letter) if is_word_letter(letter) => self.word()?,
            Some(_) => self.symbol()?,
        };
        let kind = self.with_steps(kind)?;
        if let (Kind::Name(name), Some(known)) = (&kind, self.known) {
            names::place(name, known).map_err(|cause| LtlError::Proposition { position, cause })?;
        }
        Ok(Token { kind, text: &start[..start.len() - self.rest.len()], position })
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        self.position += taken.chars().count();
        taken
    }

    fn fault(&self, expected: &str, found: &str) -> LtlError {
        syntax_error(self.position, expected, found)
    }

    fn symbol(&mut self) -> Result<Kind, LtlError> {
        let fitting = spellings().filter(|(_, spelling)| self.rest.starts_with(spelling));
        let Some((kind, spelling)) = fitting.max_by_key(|(_, spelling)| spelling.len()) else {
            let expected = "an operator or a proposition (a name with other characters than A-Z, a-z, 0-9, \
                            `_` and `.` needs straight quotes)";
            return Err(self.fault(expected, &self.rest[..self.rest.ceil_char_boundary(1)]));
        };
        self.take(spelling.len());
        Ok(kind.clone())
    }

    fn quoted(&mut self, quote: char) -> Result<String, LtlError> {
        let (mut name, mut letters) = (String::new(), self.rest.char_indices().skip(1).peekable());
        while let Some((offset, letter)) = letters.next() {
            if letter == quote && name.is_empty() {
                return Err(self.fault("a name between the quotes", &self.rest[..2]));
            }
            if letter == quote {
                self.take(offset + 1);
                return Ok(name);
            }
            let escaped =
                letters.next_if(|&(_, next)| (quote, letter) == ('"', '\\') && "\"\\".contains(next));
            name.push(escaped.map_or(letter, |(_, escaped)| escaped));
        }
        Err(self.fault(&format!("a closing {quote} for the name that starts here"), ""))
    }

    fn word(&mut self) -> Result<Kind, LtlError> {
        if self.glued_operators == 0 {
            let word = self.rest.split(|letter| !is_word_letter(letter)).next().unwrap_or_default();
            let whole = keyword(word);
            self.glued_operators = if whole.is_some() { 0 } else { self.operators_before_name(word)? };
            if self.glued_operators == 0 {
                self.take(word.len());
                return Ok(whole.unwrap_or_else(|| Kind::Name(word.to_owned())));
            }
        }
        self.glued_operators -= 1;
        Ok(Kind::Prefix(match self.take(1) {
            "F" => Unary::Eventually,
            "G" => Unary::Always,
            _ => Unary::Next(1),
        }))
    }

    /// How many leading `F`, `G` and `X` letters of `word` are operators.
    fn operators_before_name(&self, word: &str) -> Result<usize, LtlError> {
        let bare = word.trim_start_matches(['F', 'G', 'X']);
        let most = word.len() - bare.len();
        let Some(known) = self.known else {
            let before_digit = most > 0 && bare.starts_with(|letter: char| letter.is_ascii_digit());
            return Ok(most - usize::from(before_digit));
        };
        let stands_alone =
            |rest: &str| rest.is_empty() || truth(rest).is_some() || known.iter().any(|name| name == rest);
        (0..=most).find(|&count| stands_alone(&word[count..])).ok_or_else(|| {
            let readings = [word, &word[most.saturating_sub(1)..], bare];
            LtlError::Proposition { position: self.position, cause: names::unknown(word, &readings, known) }
        })
    }

    /// Reads the `[3]` of `X[3]`, or the `[1:3]` of `F[1:3]` or `G[1:3]`, if there is one.
    fn with_steps(&mut self, kind: Kind) -> Result<Kind, LtlError> {
        let Kind::Prefix(operator @ (Unary::Next(_) | Unary::Eventually | Unary::Always)) = &kind else {
            return Ok(kind);
        };
        if !self.rest.starts_with('[') || self.rest.starts_with("[]") {
            return Ok(kind);
        }
        let brackets = self.rest.split_inclusive(']').next().unwrap_or_default();
        let inside = brackets[1..].strip_suffix(']').unwrap_or_default();
        let number = |text: &str| text.trim().parse::<usize>().ok();
        let window = || {
            let (first, last) = inside.split_once(':').or_else(|| inside.split_once(".."))?;
            Some(number(first)?..=number(last)?).filter(|steps| !steps.is_empty())
        };
        let (bounded, expected) = match operator {
            Unary::Next(_) if inside == "!" => (Some(Unary::Next(1)), ""),
            Unary::Next(_) => (number(inside).map(Unary::Next), "a number of steps, such as `[3]`"),
            Unary::Eventually => (window().map(Unary::EventuallyWithin), WINDOW),
            _ => (window().map(Unary::AlwaysWithin), WINDOW),
        };
        let bounded = bounded.ok_or_else(|| self.fault(expected, brackets))?;
        self.take(brackets.len());
        Ok(Kind::Prefix(bounded))
    }
}

const WINDOW: &str = "the first and the last step, such as `[1:3]`";

/// An empty `found` stands for the end of the text.
pub(super) fn syntax_error(position: usize, expected: &str, found: &str) -> LtlError {
    let found = if found.is_empty() { "the end".to_owned() } else { format!("`{found:.40}`") };
    LtlError::Syntax { position, expected: expected.to_owned(), found }
}
