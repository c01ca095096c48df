//! A condition, compiled once and then tried on messages.
//!
//! A row that cannot be decided leaves its branch undecided only where it could have changed the answer. So a test of
//! the content type guards a JSONPath beside it, whichever comes first.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::comparison::Comparison;
use super::operand::{Reader, Subject};
use super::{Condition, Leaf};
use crate::keyword::keywords;
use crate::limits;

/// Any condition compiles. A row that makes no sense is kept as that, so that a draft can be tried row by row.
pub struct Matcher {
    text: String,
    node: Node,
}

enum Node {
    Branch(Branch, Vec<Matcher>),
    Test(Box<(Reader, Comparison)>),
    Invalid(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    All,
    Any,
    Xor,
    Not,
}

/// Why a condition neither holds nor fails. Such a message must be kept, never discarded.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Undecided {
    #[error("{0}")]
    Unreadable(String),
    #[error("{0}")]
    Invalid(String),
}

pub type Decision = Result<bool, Undecided>;

/// One line of a condition, and what it made of a message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ConditionRow {
    /// Child indexes from the root. The child of a `not` is 0.
    pub path: Vec<usize>,
    pub text: String,
    /// Null when there is no message to try.
    pub verdict: Option<Verdict>,
    /// The first values that a leaf read. None means that its operand is missing.
    pub found: Vec<String>,
    pub problem: Option<String>,
    /// A leaf that decided the whole.
    pub decisive: bool,
}

keywords!(Verdict { Holds = "holds", Fails = "fails", Unreadable = "unreadable", Invalid = "invalid" });

impl Matcher {
    pub fn new(condition: &Condition) -> Self {
        match check_depth(condition) {
            Ok(()) => Self::compile(condition),
            Err(reason) => Self { text: "a condition".into(), node: Node::Invalid(reason) },
        }
    }

    fn compile(condition: &Condition) -> Self {
        let (text, branch) = match condition {
            Condition::Leaf(leaf) => return Self { text: leaf.to_string(), node: test(leaf) },
            Condition::All { .. } => ("all of", Branch::All),
            Condition::Any { .. } => ("any of", Branch::Any),
            Condition::Xor { .. } => ("an odd number of", Branch::Xor),
            Condition::Not { .. } => ("not", Branch::Not),
        };
        let node = match condition.children() {
            [] => Node::Invalid("a branch has nothing in it".into()),
            children => Node::Branch(branch, children.iter().map(Self::compile).collect()),
        };
        Self { text: text.into(), node }
    }

    /// What is wrong with its rows, whatever the message.
    pub fn problems(&self) -> Vec<&str> {
        match &self.node {
            Node::Branch(_, children) => children.iter().flat_map(Self::problems).collect(),
            Node::Test(_) => Vec::new(),
            Node::Invalid(reason) => vec![reason],
        }
    }

    /// Reads no more of the message than the answer needs.
    pub fn decide(&self, subject: &Subject) -> Decision {
        match &self.node {
            Node::Branch(branch, children) => branch.combine(children.iter().map(|child| child.decide(subject))),
            Node::Test(test) => Ok(test.0.read(subject)?.iter().any(|value| test.1.accepts(value))),
            Node::Invalid(reason) => Err(Undecided::Invalid(reason.clone())),
        }
    }

    /// Every row, parents first.
    pub fn explain(&self, subject: Option<&Subject>) -> Vec<ConditionRow> {
        let mut rows = Vec::new();
        self.add_rows(subject, Vec::new(), subject.is_some(), &mut rows);
        rows
    }

    fn add_rows(&self, subject: Option<&Subject>, path: Vec<usize>, decisive: bool, rows: &mut Vec<ConditionRow>) {
        let decision = match &self.node {
            Node::Invalid(reason) => Some(Err(Undecided::Invalid(reason.clone()))),
            _ => subject.map(|subject| self.decide(subject)),
        };
        let found = match (&self.node, subject) {
            (Node::Test(test), Some(subject)) => test.0.read(subject).unwrap_or_default(),
            _ => Vec::new(),
        };
        let is_leaf = !matches!(self.node, Node::Branch(..));
        rows.push(ConditionRow {
            path: path.clone(),
            text: self.text.clone(),
            verdict: decision.as_ref().map(Verdict::of),
            found: found.iter().take(5).map(|value| excerpt(value)).collect(),
            problem: decision.clone().and_then(Result::err).filter(|_| is_leaf).map(|why| why.to_string()),
            decisive: decisive && is_leaf,
        });
        let Node::Branch(branch, children) = &self.node else { return };
        let answer = decision.and_then(Result::ok);
        for (index, child) in children.iter().enumerate() {
            let counts = |subject| match answer {
                Some(_) if matches!(branch, Branch::Xor | Branch::Not) => true,
                _ => child.decide(subject).ok() == answer,
            };
            child.add_rows(subject, [&path[..], &[index]].concat(), decisive && subject.is_some_and(counts), rows);
        }
    }
}

impl Branch {
    fn combine(self, mut decisions: impl Iterator<Item = Decision>) -> Decision {
        match self {
            Self::All => any_holds(decisions.map(|decision| decision.map(|holds| !holds))).map(|one_fails| !one_fails),
            Self::Any => any_holds(decisions),
            Self::Xor => decisions.try_fold(false, |odd, decision| Ok(odd != decision?)),
            Self::Not => any_holds(decisions).map(|holds| !holds),
        }
    }
}

/// One that holds settles it, whatever became of the others.
pub fn any_holds(decisions: impl Iterator<Item = Decision>) -> Decision {
    let mut answer = Ok(false);
    for decision in decisions {
        match decision {
            Ok(true) => return Ok(true),
            Err(why) if answer.is_ok() => answer = Err(why),
            _ => {}
        }
    }
    answer
}

impl Verdict {
    fn of(decision: &Decision) -> Self {
        match decision {
            Ok(true) => Self::Holds,
            Ok(false) => Self::Fails,
            Err(Undecided::Unreadable(_)) => Self::Unreadable,
            Err(Undecided::Invalid(_)) => Self::Invalid,
        }
    }
}

fn test(leaf: &Leaf) -> Node {
    let compiled = Reader::new(leaf).and_then(|reader| Ok((reader, Comparison::new(leaf)?)));
    compiled.map_or_else(Node::Invalid, |test| Node::Test(Box::new(test)))
}

pub(crate) fn check_depth(condition: &Condition) -> Result<(), String> {
    match condition.depth() {
        ..=limits::CONDITION_DEPTH => Ok(()),
        depth => Err(format!("it is nested {depth} deep, and the limit is {}", limits::CONDITION_DEPTH)),
    }
}

fn excerpt(value: &Value) -> String {
    const LONGEST: usize = 80;
    let text = value.to_string();
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
