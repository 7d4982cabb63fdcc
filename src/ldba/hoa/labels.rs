//! The Boolean expressions on states and edges.

use rustc_hash::FxHashMap;

use super::{
    error::{HoaError, Place},
    lexer::{Lexer, Token, check_range},
};
use crate::ldba::{
    Label, NameError,
    diagram::{Diagram, Diagrams},
    limits::{Bounded, Budget},
    numbering::Numbering,
};

pub(super) struct Labels<'a> {
    pub diagrams: Diagrams,
    aliases: FxHashMap<&'a str, Diagram>,
    /// Propositions become variables as they are first used, which keeps related ones together.
    variables: Numbering<usize>,
    /// An alias may use a proposition before `AP:` says how many there are.
    highest: Option<(usize, Place)>,
}

impl<'a> Labels<'a> {
    pub fn new(budget: &Budget) -> Self {
        let (aliases, variables, highest) = Default::default();
        Self { diagrams: Diagrams::new(budget), aliases, variables, highest }
    }

    /// Fails if a label so far uses a proposition that is not among the first `count`.
    pub fn check_propositions(&self, count: usize) -> Result<(), HoaError> {
        self.highest.map_or(Ok(()), |(number, place)| check_range(place, "proposition", number, Some(count)))
    }

    /// The diagrams, and the name of each of their variables.
    pub fn finish(self, propositions: &[String]) -> (Diagrams, Vec<String>) {
        (self.diagrams, self.variables.values.iter().map(|&number| propositions[number].clone()).collect())
    }

    /// Reads what follows `Alias:`.
    pub fn define_alias(&mut self, lexer: &mut Lexer<'a>) -> Result<(), HoaError> {
        let Token::Alias(name) = lexer.token else { return Err(lexer.unexpected("a name such as `@goal`")) };
        if self.aliases.contains_key(name) {
            return Err(lexer.place.malformed(format!("the alias {name:.40} is defined twice")));
        }
        lexer.advance()?;
        let meaning = self.disjunction(lexer, 0)?;
        self.aliases.insert(name, meaning);
        Ok(())
    }

    /// Reads a label in square brackets, if one is ahead.
    pub fn bracketed(&mut self, lexer: &mut Lexer<'a>) -> Result<Option<Diagram>, HoaError> {
        if !lexer.accept(Token::Sign('['))? {
            return Ok(None);
        }
        let label = self.disjunction(lexer, 0)?;
        lexer.expect_sign(']').map(|()| Some(label))
    }

    /// The label that holds only for the letter with these `bits`.
    pub fn letter(&mut self, bits: usize, propositions: usize) -> Bounded<Diagram> {
        (0..propositions).try_fold(Diagram::TRUE, |letter, number| {
            let literal = self.diagrams.literal(self.variables.number(number), bits >> number & 1 == 1);
            self.diagrams.and(letter, literal)
        })
    }

    fn disjunction(&mut self, lexer: &mut Lexer<'a>, depth: usize) -> Result<Diagram, HoaError> {
        let (mut sum, mut product) = (Diagram::FALSE, Diagram::TRUE);
        loop {
            let factor = self.factor(lexer, depth)?;
            product = self.diagrams.and(product, factor)?;
            if !lexer.accept(Token::Sign('&'))? {
                sum = self.diagrams.or(sum, std::mem::replace(&mut product, Diagram::TRUE))?;
                if !lexer.accept(Token::Sign('|'))? {
                    return Ok(sum);
                }
            }
        }
    }

    fn factor(&mut self, lexer: &mut Lexer<'a>, depth: usize) -> Result<Diagram, HoaError> {
        self.diagrams.budget.spend(1)?;
        let factor = match lexer.token {
            Token::Sign('!') => {
                let depth = lexer.descend(depth)?;
                let operand = self.factor(lexer, depth)?;
                return Ok(self.diagrams.and_not(Diagram::TRUE, operand)?);
            }
            Token::Sign('(') => {
                let depth = lexer.descend(depth)?;
                let inner = self.disjunction(lexer, depth)?;
                return lexer.expect_sign(')').map(|()| inner);
            }
            Token::Word("t") => Diagram::TRUE,
            Token::Word("f") => Diagram::FALSE,
            Token::Alias(name) => *self.aliases.get(name).ok_or_else(|| {
                lexer.place.malformed(format!("the alias {name:.40} is not defined before this use"))
            })?,
            Token::Number(number) => self.proposition(number, lexer.place)?,
            _ => return Err(lexer.unexpected("a proposition's number, an alias, `t`, `f`, `!` or `(`")),
        };
        lexer.advance().map(|()| factor)
    }

    fn proposition(&mut self, number: usize, place: Place) -> Result<Diagram, HoaError> {
        if self.highest.is_none_or(|(highest, _)| highest < number) {
            self.highest = Some((number, place));
        }
        match self.variables.number(number) {
            variable @ Label::CAPACITY.. => {
                Err(place.unsupported(NameError::TooMany(variable + 1).to_string()))
            }
            variable => Ok(self.diagrams.literal(variable, true)),
        }
    }
}
