//! XPath 1.0. Mistakes that the library would meet only on a message, or never, are refused beforehand.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;
use uppsala::Document;
use uppsala::xpath::{XPathEvaluator, XPathValue};

use super::Operator;
use super::operand::check_expression;
use crate::limits;

/// Strings and axes are matched too, only so that they are passed over.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"[\p{L}_][\w.-]*";
    Regex::new(&format!(r#""[^"]*"|'[^']*'|{name}\s*::|(?:(?<prefix>{name}):)?(?<local>{name}|\*)(?<call>\s*\()?"#))
        .expect("the expression is fixed")
});

/// What may stand before a bracket: functions, node tests and the multiplication sign.
const CALLABLE: &str = "last position count id local-name namespace-uri name string concat starts-with contains \
    substring-before substring-after substring string-length normalize-space translate boolean not true false lang \
    number sum floor ceiling round node text comment processing-instruction *";

pub(super) struct Xpath {
    written: String,
    evaluated: String,
    evaluator: XPathEvaluator,
}

impl Xpath {
    pub fn new(path: &str, namespaces: &BTreeMap<String, String>, op: Operator) -> Result<Self, String> {
        check_expression(path)?;
        for name in NAME.captures_iter(path) {
            // The library lets a prefix that nobody declared match nothing, which would filter every message out.
            let prefix = name.name("prefix").map(|prefix| prefix.as_str());
            if let Some(prefix) = prefix.filter(|prefix| *prefix != "xml" && !namespaces.contains_key(*prefix)) {
                return Err(format!("{path:?} uses the prefix {prefix:?}, which has no namespace"));
            }
            match name.name("call").map(|_| &name["local"]) {
                // Valid XPath, but the library takes the operator for a function.
                Some(word @ ("and" | "or")) => {
                    return Err(format!("in {path:?}, write {word} boolean(…) for {word} (…)"));
                }
                Some(word @ ("div" | "mod")) => {
                    return Err(format!("in {path:?}, write {word} number(…) for {word} (…)"));
                }
                Some(word) if !CALLABLE.split(' ').any(|known| known == word) => {
                    return Err(format!("{path:?} uses {word}(), which XPath 1.0 does not have"));
                }
                _ => {}
            }
        }
        let mut evaluator = XPathEvaluator::new().with_max_node_visits(limits::XPATH_STEPS);
        namespaces.iter().for_each(|(prefix, uri)| evaluator.add_namespace(prefix, uri));
        let (evaluated, empty) = (NAME.replace_all(path, in_ascii).into_owned(), Document::new());
        match evaluator.evaluate(&empty, empty.root(), &evaluated) {
            Err(error) => Err(format!("{path:?} is not an XPath such as /order/total: {error}")),
            Ok(XPathValue::Boolean(_)) if matches!(op, Operator::Exists | Operator::Empty) => Err(format!(
                "{path:?} gives true or false, so it always exists and is never empty; compare it with true"
            )),
            Ok(_) => Ok(Self { written: path.into(), evaluated, evaluator }),
        }
    }

    pub fn find(&self, document: &Document) -> Result<Vec<Value>, String> {
        let text = |value: XPathValue| Value::from(value.to_string_value(document));
        let found = self.evaluator.evaluate(document, document.root(), &self.evaluated);
        Ok(match found.map_err(|error| format!("{:?} fails on this body: {error}", self.written))? {
            XPathValue::NodeSet(nodes) => nodes.into_iter().map(|node| text(XPathValue::NodeSet(vec![node]))).collect(),
            XPathValue::Boolean(holds) => vec![holds.into()],
            XPathValue::Number(number) if number.is_nan() => Vec::new(),
            other => vec![text(other)],
        })
    }
}

/// The library reads names in ASCII alone, so any other is put as the predicate that means the same.
fn in_ascii(name: &Captures) -> String {
    let Some(local) = name.name("local").map(|local| local.as_str()).filter(|local| !local.is_ascii()) else {
        return name[0].into();
    };
    match name.name("prefix") {
        Some(prefix) => format!("{}:*[local-name()='{local}']", prefix.as_str()),
        None => format!("*[local-name()='{local}' and namespace-uri()='']"),
    }
}
