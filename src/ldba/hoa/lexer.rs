//! HOA text to tokens. Line breaks mean nothing in this format.

use super::error::{HoaError, Place};
use crate::ldba::limits::MAX_DEPTH;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// A name followed by a colon, which is not part of it.
    Header(&'a str),
    Word(&'a str),
    /// With its `@`.
    Alias(&'a str),
    Number(usize),
    /// What stands between the quotes, still escaped.
    Text(&'a str),
    Sign(char),
    Body,
    End,
    Nothing,
}

/// Holds one token ready.
pub(super) struct Lexer<'a> {
    pub token: Token<'a>,
    pub place: Place,
    /// The text from the start of `token`, and its length in there.
    rest: &'a str,
    length: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Result<Self, HoaError> {
        let rest = text.trim_start_matches('\u{feff}');
        let mut lexer = Self { token: Token::Nothing, place: Place { line: 1, column: 1 }, rest, length: 0 };
        lexer.advance().map(|()| lexer)
    }

    /// The text from the start of the token on.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn advance(&mut self) -> Result<(), HoaError> {
        self.skip(self.length);
        self.skip_space_and_comments()?;
        (self.token, self.length) = self.scan()?;
        Ok(())
    }

    /// Passes the token if it is `expected`.
    pub fn accept(&mut self, expected: Token<'_>) -> Result<bool, HoaError> {
        if self.token == expected { self.advance().map(|()| true) } else { Ok(false) }
    }

    pub fn expect_sign(&mut self, sign: char) -> Result<(), HoaError> {
        if self.accept(Token::Sign(sign))? { Ok(()) } else { Err(self.unexpected(&format!("`{sign}`"))) }
    }

    /// Passes a number that stands for `what`, of which there are `count` if that is known.
    pub fn number(&mut self, what: &str, count: Option<usize>) -> Result<usize, HoaError> {
        let Token::Number(number) = self.token else { return Err(self.unexpected(&format!("a {what}"))) };
        check_range(self.place, what, number, count)?;
        self.advance().map(|()| number)
    }

    /// Passes a string if one is ahead.
    pub fn text(&mut self) -> Result<Option<String>, HoaError> {
        let Token::Text(escaped) = self.token else { return Ok(None) };
        let mut letters = escaped.chars();
        let unescaped =
            || letters.next().and_then(|letter| if letter == '\\' { letters.next() } else { Some(letter) });
        let text = std::iter::from_fn(unescaped).collect();
        self.advance().map(|()| Some(text))
    }

    /// Passes the `(` or `!` ahead, and returns the depth of what follows.
    pub fn descend(&mut self, depth: usize) -> Result<usize, HoaError> {
        if depth == MAX_DEPTH {
            return Err(self
                .place
                .unsupported(format!("this passes the limit of {MAX_DEPTH} levels of nesting")));
        }
        self.advance().map(|()| depth + 1)
    }

    pub fn unexpected(&self, expected: &str) -> HoaError {
        self.place.malformed(match self.token {
            Token::Nothing => format!("expected {expected}, but the text ends"),
            _ => format!("expected {expected}, found `{:.40}`", &self.rest[..self.length]),
        })
    }

    fn skip(&mut self, bytes: usize) {
        let skipped;
        (skipped, self.rest) = self.rest.split_at(bytes);
        for letter in skipped.chars() {
            let Place { line, column } = self.place;
            self.place = if letter == '\n' {
                Place { line: line + 1, column: 1 }
            } else {
                Place { line, column: column + 1 }
            };
        }
    }

    fn skip_space_and_comments(&mut self) -> Result<(), HoaError> {
        loop {
            self.skip(self.rest.len() - self.rest.trim_start().len());
            if !self.rest.starts_with("/*") {
                return Ok(());
            }
            let (mut depth, mut length) = (1, 2);
            while depth > 0 {
                (depth, length) = match self.rest.as_bytes().get(length..length + 2) {
                    Some(b"/*") => (depth + 1, length + 2),
                    Some(b"*/") => (depth - 1, length + 2),
                    Some(_) => (depth, length + 1),
                    None => return Err(self.place.malformed("this comment is never closed")),
                };
            }
            self.skip(length);
        }
    }

    fn scan(&self) -> Result<(Token<'a>, usize), HoaError> {
        let rest = self.rest;
        let Some(first) = rest.chars().next() else { return Ok((Token::Nothing, 0)) };
        let run = |fits: fn(&u8) -> bool| &rest[..1 + rest.bytes().skip(1).take_while(fits).count()];
        // Dots are not in version 1, but later ones allow them in the names of tools' own headers.
        let name = || run(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(byte));
        Ok(match first {
            '0'..='9' => {
                let digits = run(u8::is_ascii_digit);
                let number = digits.parse().map_err(|_| self.place.malformed("this number is too large"))?;
                (Token::Number(number), digits.len())
            }
            '@' => (Token::Alias(name()), name().len()),
            'a'..='z' | 'A'..='Z' | '_' => match name() {
                name if rest[name.len()..].starts_with(':') => (Token::Header(name), name.len() + 1),
                name => (Token::Word(name), name.len()),
            },
            '"' => {
                let mut escaped = true;
                let closes = |byte: u8| {
                    !std::mem::replace(&mut escaped, false) && {
                        escaped = byte == b'\\';
                        byte == b'"'
                    }
                };
                let end = rest.bytes().position(closes);
                let end = end.ok_or_else(|| self.place.malformed("this string is never closed"))?;
                (Token::Text(&rest[1..end]), end + 1)
            }
            _ if rest.starts_with("--BODY--") => (Token::Body, "--BODY--".len()),
            _ if rest.starts_with("--END--") => (Token::End, "--END--".len()),
            _ if rest.starts_with("--ABORT--") => {
                return Err(self.place.malformed("the tool that wrote this gave up with `--ABORT--`"));
            }
            sign => (Token::Sign(sign), sign.len_utf8()),
        })
    }
}

pub(super) fn check_range(
    place: Place,
    what: &str,
    number: usize,
    count: Option<usize>,
) -> Result<(), HoaError> {
    match count.filter(|&count| number >= count) {
        Some(count) => {
            Err(place.malformed(format!("{what} {number} is not below the declared count of {count}")))
        }
        None => Ok(()),
    }
}
