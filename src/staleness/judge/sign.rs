//! What a rule saw in a file, in a form that can be tried on every version of it.

use super::finding::FindingKind;
use crate::git::Spot;
use crate::syntax::Source;
use crate::syntax::substance::Token;

/// A line of one of the plan's documents.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Said {
    pub document: usize,
    pub line: u32,
}

pub struct Sign {
    pub kind: FindingKind,
    pub symbol: Option<String>,
    pub said: Said,
    pub message: String,
    pub probe: Probe,
    pub spot: Option<Spot>,
}

/// Something about a file that a commit can alter.
pub enum Probe {
    Exists,
    Defines(String),
    Uses(String),
    /// Squeezed.
    Quotes(String),
    Body(String),
    /// These tokens, in a row.
    Holds(Vec<Token>),
}

impl Sign {
    pub fn new(kind: FindingKind, said: Said, message: String) -> Self {
        Self { kind, symbol: None, said, message, probe: Probe::Exists, spot: None }
    }

    pub fn of(self, symbol: &str) -> Self {
        Self { symbol: Some(symbol.to_owned()), ..self }
    }

    pub fn shown_by(self, probe: Probe, spot: Spot) -> Self {
        Self { probe, spot: Some(spot), ..self }
    }
}

impl Probe {
    /// `None` is a file that is not there.
    pub fn differs(&self, old: Option<&Source>, new: Option<&Source>) -> bool {
        let holds = |source: Option<&Source>| {
            source.is_some_and(|source| match self {
                Self::Exists | Self::Body(_) => true,
                Self::Defines(name) => {
                    name.split('.').all(|part| source.text.contains(part)) && source.definitions(name).next().is_some()
                }
                Self::Uses(name) => source.uses(name),
                Self::Quotes(quote) => source.has_quote(quote),
                Self::Holds(tokens) => places_of(tokens, source).next().is_some(),
            })
        };
        match (self, old, new) {
            (Self::Body(name), Some(old), Some(new)) => !is_same(&body(old, name), &body(new, name)),
            _ => holds(old) != holds(new),
        }
    }
}

/// The tokens of every definition with that name.
pub fn body(source: &Source, name: &str) -> Vec<Token> {
    source.definitions(name).flat_map(|symbol| source.tokens_in(&symbol.lines)).copied().collect()
}

pub fn is_same(a: &[Token], b: &[Token]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.hash == b.hash)
}

pub fn places_of<'s>(tokens: &[Token], source: &'s Source) -> impl Iterator<Item = &'s [Token]> {
    source.tokens().windows(tokens.len().max(1)).filter(move |window| is_same(window, tokens))
}
