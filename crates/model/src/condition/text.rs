//! Conditions as one line of text, for people to read.

use std::fmt::{Display, Formatter, Result};

use super::{Condition, Leaf, Literal, Operand, When};

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let nested = |child: &Condition| match child {
            Self::Leaf(_) | Self::Not { .. } => child.to_string(),
            _ => format!("({child})"),
        };
        let joiner = match self {
            Self::Leaf(leaf) => return leaf.fmt(f),
            Self::Not { condition } => return write!(f, "not {}", nested(condition)),
            Self::All { .. } => " and ",
            Self::Any { .. } => " or ",
            Self::Xor { .. } => " xor ",
        };
        f.write_str(&self.children().iter().map(nested).collect::<Vec<_>>().join(joiner))
    }
}

impl Display for When {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Named { name } => name.fmt(f),
            Self::Inline { condition } => condition.fmt(f),
        }
    }
}

impl Display for Leaf {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match &self.operand {
            Operand::Header { name } => write!(f, "header {name}"),
            Operand::Property { name } => name.fmt(f),
            Operand::Json { path } => path.fmt(f),
            Operand::Xpath { path, namespaces } => {
                path.fmt(f)?;
                namespaces.iter().try_for_each(|(prefix, uri)| write!(f, " ({prefix}: {uri})"))
            }
            Operand::Body => f.write_str("body"),
        }?;
        write!(f, " {}", self.op)?;
        self.value.iter().try_for_each(|value| write!(f, " {value}"))
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        match self {
            Self::Text(text) => write!(f, "\"{text}\""),
            Self::Number(number) => String::from(*number).fmt(f),
            Self::Boolean(switch) => switch.fmt(f),
            Self::List(items) => write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
        }
    }
}
