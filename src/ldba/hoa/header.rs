//! Everything before `--BODY--`.

use super::{
    error::{HoaError, Place},
    labels::Labels,
    lexer::{Lexer, Token},
};
use crate::ldba::{Label, NameError, names};

/// The header that tells jumps from the edges that stand for them.
pub(super) const JUMPS: &str = "tiloil-jumps";

/// The conjuncts that an edge meets are kept as the bits of a `u64`.
const MAX_CONJUNCTS: usize = 64;

/// One conjunct of the acceptance condition: edges that must be taken again and again.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Conjunct {
    Marked(usize),
    Unmarked(usize),
    Impossible,
}

#[derive(Default)]
pub(super) struct Header {
    pub states: Option<usize>,
    pub starts: Vec<(usize, Place)>,
    pub propositions: Vec<String>,
    pub sets: usize,
    pub conjuncts: Vec<Conjunct>,
    /// The refusal of the acceptance condition. It waits, since alternation is the deeper obstacle.
    pub not_buchi: Option<(Place, String)>,
    /// Sources and targets in turn.
    pub jumps: Vec<usize>,
}

pub(super) fn read<'a>(lexer: &mut Lexer<'a>, labels: &mut Labels<'a>) -> Result<Header, HoaError> {
    if !lexer.accept(Token::Header("HOA"))? {
        return Err(lexer.unexpected("`HOA: v1` at the start"));
    }
    if !lexer.accept(Token::Word("v1"))? {
        return Err(lexer.unexpected("version `v1`"));
    }
    let (mut header, mut seen) = (Header::default(), vec!["HOA"]);
    while let Token::Header(name) = lexer.token {
        let place = lexer.place;
        if seen.contains(&name) {
            return Err(place.malformed(format!("the header `{name}:` is given twice")));
        }
        if ["States", "AP", "Acceptance", JUMPS].contains(&name) {
            seen.push(name);
        }
        labels.diagrams.budget.spend(1)?;
        lexer.advance()?;
        match name {
            "States" => header.states = Some(lexer.number("number of states", None)?),
            "Start" => header.starts.push((state(lexer, None)?, place)),
            "AP" => header.propositions = propositions(lexer)?,
            "Alias" => labels.define_alias(lexer)?,
            "Acceptance" => header.acceptance(lexer)?,
            _ => header.other(name, place, lexer)?,
        }
    }
    if lexer.token != Token::Body {
        return Err(lexer.unexpected("a header or `--BODY--`"));
    }
    if !seen.contains(&"Acceptance") {
        return Err(lexer.place.malformed("the header `Acceptance:` is missing"));
    }
    labels.check_propositions(header.propositions.len())?;
    lexer.advance().map(|()| header)
}

/// Reads the state of a `Start:` or of an edge, of which there are `count` if that is known.
pub(super) fn state(lexer: &mut Lexer<'_>, count: Option<usize>) -> Result<usize, HoaError> {
    let state = lexer.number("state", count)?;
    if lexer.token == Token::Sign('&') {
        return Err(lexer.place.unsupported("alternating automata are not supported"));
    }
    Ok(state)
}

fn propositions(lexer: &mut Lexer<'_>) -> Result<Vec<String>, HoaError> {
    let place = lexer.place;
    let count = lexer.number("number of propositions", None)?;
    if count > Label::CAPACITY {
        return Err(place.unsupported(NameError::TooMany(count).to_string()));
    }
    let listed =
        std::iter::from_fn(|| lexer.text().transpose()).take(count + 1).collect::<Result<Vec<_>, _>>()?;
    if listed.len() != count {
        let found = if listed.len() > count { "more".to_owned() } else { listed.len().to_string() };
        return Err(
            place.malformed(format!("`AP:` declares {count} names in straight quotes, but has {found}"))
        );
    }
    names::checked(&listed).map_err(|error| place.malformed(error.to_string()))
}

impl Header {
    /// The format lets a reader skip the headers that start in lower case.
    fn other(&mut self, name: &str, place: Place, lexer: &mut Lexer<'_>) -> Result<(), HoaError> {
        let standard = ["States", "Start", "AP", "Alias", "Acceptance"];
        // Skipping a mistyped `start:` would silently leave the empty language.
        if let Some(meant) = standard.into_iter().find(|meant| meant.eq_ignore_ascii_case(name)) {
            return Err(place.malformed(format!("the header `{name}:` must be spelled `{meant}:`")));
        }
        if name == "State" {
            return Err(place.malformed("`--BODY--` is missing before the first `State:`"));
        }
        if name.starts_with(|first: char| first.is_ascii_uppercase()) {
            return Err(
                place.unsupported(format!("the header `{name:.40}:` is unknown, and may change the meaning"))
            );
        }
        while let Token::Word(_) | Token::Number(_) | Token::Text(_) = lexer.token {
            if let (JUMPS, Token::Number(state)) = (name, lexer.token) {
                self.jumps.push(state);
            }
            lexer.advance()?;
        }
        Ok(())
    }

    fn acceptance(&mut self, lexer: &mut Lexer<'_>) -> Result<(), HoaError> {
        self.sets = lexer.number("number of acceptance sets", None)?;
        let (place, text) = (lexer.place, lexer.rest());
        if !self.condition(lexer, 0)? {
            let condition = text[..text.len() - lexer.rest().len()].trim();
            let problem = format!(
                "acceptance \"{condition:.100}\" is not Büchi or generalised Büchi; give the LTL formula instead"
            );
            self.not_buchi = Some((place, problem));
        }
        Ok(())
    }

    /// Reads a condition, and returns whether it is a conjunction without `Fin`.
    fn condition(&mut self, lexer: &mut Lexer<'_>, depth: usize) -> Result<bool, HoaError> {
        let mut is_buchi = true;
        loop {
            is_buchi &= self.conjunct(lexer, depth)?;
            if lexer.accept(Token::Sign('|'))? {
                is_buchi = false;
            } else if !lexer.accept(Token::Sign('&'))? {
                return Ok(is_buchi);
            }
        }
    }

    fn conjunct(&mut self, lexer: &mut Lexer<'_>, depth: usize) -> Result<bool, HoaError> {
        let (token, place) = (lexer.token, lexer.place);
        let conjunct = match token {
            Token::Sign('(') => {
                let depth = lexer.descend(depth)?;
                let is_buchi = self.condition(lexer, depth)?;
                return lexer.expect_sign(')').map(|()| is_buchi);
            }
            Token::Word("t") => return lexer.advance().map(|()| true),
            Token::Word("f") => lexer.advance().map(|()| Conjunct::Impossible)?,
            Token::Word("Inf" | "Fin") => {
                lexer.advance()?;
                lexer.expect_sign('(')?;
                let conjunct =
                    if lexer.accept(Token::Sign('!'))? { Conjunct::Unmarked } else { Conjunct::Marked };
                let set = lexer.number("set", Some(self.sets))?;
                lexer.expect_sign(')').map(|()| conjunct(set))?
            }
            _ => return Err(lexer.unexpected("`Inf`, `Fin`, `t`, `f` or `(`")),
        };
        if !self.conjuncts.contains(&conjunct) {
            self.conjuncts.push(conjunct);
        }
        if self.conjuncts.len() > MAX_CONJUNCTS {
            return Err(place.unsupported(format!("the condition passes the limit of {MAX_CONJUNCTS} sets")));
        }
        Ok(token != Token::Word("Fin"))
    }
}
