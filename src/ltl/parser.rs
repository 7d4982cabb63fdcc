//! Tokens to a formula, by precedence climbing. The precedence is Spot's.

use super::{
    Binary, Formula, LtlError, Unary,
    lexer::{Kind, Lexer, Token, syntax_error},
};
use crate::ldba::{Label, NameError, limits::MAX_DEPTH};

const MAX_BYTES: usize = 1 << 20;

/// The formula, and its propositions in the order of their first use.
pub(super) fn parse(text: &str, known: Option<&[String]>) -> Result<(Formula, Vec<String>), LtlError> {
    if text.len() > MAX_BYTES {
        return Err(LtlError::TooLong { limit: MAX_BYTES });
    }
    let mut lexer = Lexer::new(text, known);
    let mut parser = Parser { ahead: lexer.token()?, lexer, used: Vec::new() };
    let formula = parser.expression(0, 0)?;
    match parser.ahead.kind {
        Kind::End => Ok((formula, parser.used)),
        _ => Err(parser.fault("an operator such as `&`, `|`, `->` or `U`, or the end")),
    }
}

/// How tightly an operator between operands binds.
fn binding(kind: &Kind) -> Option<u8> {
    match kind {
        Kind::Infix(Binary::Implies | Binary::Equivalent) => Some(0),
        Kind::Or => Some(1),
        Kind::Infix(Binary::Xor) => Some(2),
        Kind::And => Some(3),
        Kind::Infix(_) => Some(4),
        _ => None,
    }
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    ahead: Token<'a>,
    used: Vec<String>,
}

impl Parser<'_> {
    fn advance(&mut self) -> Result<(), LtlError> {
        self.ahead = self.lexer.token()?;
        Ok(())
    }

    fn fault(&self, expected: &str) -> LtlError {
        syntax_error(self.ahead.position, expected, self.ahead.text)
    }

    /// Passes the token ahead, which nests what follows by `levels`, and returns the new depth.
    fn descend(&mut self, depth: usize, levels: usize) -> Result<usize, LtlError> {
        if levels > MAX_DEPTH - depth {
            return Err(LtlError::TooDeep { position: self.ahead.position, limit: MAX_DEPTH });
        }
        self.advance()?;
        Ok(depth + levels)
    }

    /// A formula whose outermost operators bind at least as tightly as `loosest`.
    fn expression(&mut self, loosest: u8, depth: usize) -> Result<Formula, LtlError> {
        let mut left = self.operand(depth)?;
        while let Some(level) = binding(&self.ahead.kind).filter(|&level| level >= loosest) {
            left = if let Kind::Infix(operator) = self.ahead.kind {
                let depth = self.descend(depth, 1)?;
                Formula::Binary(operator, Box::new([left, self.expression(level, depth)?]))
            } else {
                let join = if self.ahead.kind == Kind::And { Formula::And } else { Formula::Or };
                let mut operands = vec![left];
                while binding(&self.ahead.kind) == Some(level) {
                    self.advance()?;
                    operands.push(self.expression(level + 1, depth)?);
                }
                join(operands)
            };
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Result<Formula, LtlError> {
        match self.ahead.kind.clone() {
            Kind::Prefix(operator) => {
                let levels = match &operator {
                    Unary::Next(steps) => *steps,
                    Unary::EventuallyWithin(steps) | Unary::AlwaysWithin(steps) => *steps.end(),
                    _ => 1,
                };
                let depth = self.descend(depth, levels.max(1))?;
                Ok(Formula::Unary(operator, Box::new(self.operand(depth)?)))
            }
            Kind::Open => {
                let opened = self.ahead.position;
                let depth = self.descend(depth, 1)?;
                let inner = self.expression(0, depth)?;
                self.close(opened).map(|()| inner)
            }
            Kind::Constant(value) => self.advance().map(|()| Formula::Constant(value)),
            Kind::Name(name) => self.proposition(name),
            Kind::Infix(_) if self.ahead.text.chars().all(char::is_alphabetic) => {
                Err(self.fault("a proposition (one that is spelled like an operator needs quotes)"))
            }
            _ => Err(self.fault("a proposition, `(`, `!`, `X`, `F` or `G`")),
        }
    }

    fn close(&mut self, opened: usize) -> Result<(), LtlError> {
        if self.ahead.kind != Kind::Close {
            return Err(self.fault(&format!("an operator, or a `)` for the `(` at character {opened}")));
        }
        self.advance()
    }

    fn proposition(&mut self, name: String) -> Result<Formula, LtlError> {
        if !self.used.contains(&name) {
            self.used.push(name.clone());
        }
        if self.used.len() > Label::CAPACITY {
            let cause = NameError::TooMany(self.used.len());
            return Err(LtlError::Proposition { position: self.ahead.position, cause });
        }
        self.advance().map(|()| Formula::Proposition(name))
    }
}
