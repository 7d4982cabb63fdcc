//! A formula as it was written.

use std::{fmt, ops::RangeInclusive};

use crate::ldba::names;

/// A parsed formula. It prints with a pair of parentheses for each binary operator, in a form that
/// both this crate and Spot read back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    /// `true` or `false`.
    Constant(bool),
    /// A proposition, by name.
    Proposition(String),
    /// A prefix operator and its operand.
    Unary(Unary, Box<Formula>),
    /// An operator between two operands.
    Binary(Binary, Box<[Formula; 2]>),
    /// `a & b & …`
    And(Vec<Formula>),
    /// `a | b | …`
    Or(Vec<Formula>),
}

/// A prefix operator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unary {
    /// `!a`
    Not,
    /// `X a` or `X[n] a`: after this many steps.
    Next(usize),
    /// `F a`: now or later.
    Eventually,
    /// `G a`: now and at every later step.
    Always,
    /// `F[m:n] a`: after one of these numbers of steps.
    EventuallyWithin(RangeInclusive<usize>),
    /// `G[m:n] a`: after each of these numbers of steps.
    AlwaysWithin(RangeInclusive<usize>),
}

/// An operator between two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    /// `a -> b`
    Implies,
    /// `a <-> b`
    Equivalent,
    /// `a xor b`
    Xor,
    /// `a U b`: `b` comes, and `a` holds at every step before.
    Until,
    /// `a W b`: as `a U b`, or `a` holds for ever.
    WeakUntil,
    /// `a R b`: `b` holds up to and including a step with `a`, or for ever.
    Release,
    /// `a M b`: as `a R b`, but `a` must come.
    StrongRelease,
}

impl Formula {
    fn write_operand(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Binary(..) | Self::And(_) | Self::Or(_) => write!(f, "({self})"),
            _ => write!(f, "{self}"),
        }
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (operands, between) = match self {
            Self::Constant(value) => return write!(f, "{value}"),
            Self::Proposition(name) => return f.write_str(&names::spelled(name)),
            Self::Unary(operator, operand) => {
                match operator {
                    Unary::Not => write!(f, "!"),
                    Unary::Next(1) => write!(f, "X "),
                    Unary::Next(steps) => write!(f, "X[{steps}] "),
                    Unary::Eventually => write!(f, "F "),
                    Unary::Always => write!(f, "G "),
                    Unary::EventuallyWithin(steps) => write!(f, "F[{}:{}] ", steps.start(), steps.end()),
                    Unary::AlwaysWithin(steps) => write!(f, "G[{}:{}] ", steps.start(), steps.end()),
                }?;
                return operand.write_operand(f);
            }
            Self::And(operands) => (&operands[..], "&"),
            Self::Or(operands) => (&operands[..], "|"),
            Self::Binary(operator, operands) => (&operands[..], operator.symbol()),
        };
        operands.iter().enumerate().try_for_each(|(place, operand)| {
            if place > 0 {
                write!(f, " {between} ")?;
            }
            operand.write_operand(f)
        })
    }
}

impl Binary {
    fn symbol(self) -> &'static str {
        match self {
            Self::Implies => "->",
            Self::Equivalent => "<->",
            Self::Xor => "xor",
            Self::Until => "U",
            Self::WeakUntil => "W",
            Self::Release => "R",
            Self::StrongRelease => "M",
        }
    }
}
