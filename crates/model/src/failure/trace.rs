//! Finds the exception in the text of a .NET or Java stack trace.

use std::sync::LazyLock;

use regex::Regex;

pub(super) struct Headline {
    pub error_type: Option<String>,
    pub error: Option<String>,
}

/// These only carry the exception that matters.
const WRAPPERS: [&str; 4] = [
    "AggregateException",
    "TargetInvocationException",
    "ListenerExecutionFailedException",
    "InvocationTargetException",
];

pub(super) fn headline(trace: &str) -> Headline {
    static EXCEPTION: LazyLock<Regex> = LazyLock::new(|| {
        let name = r"[A-Za-z_][A-Za-z0-9_]*(?:\.[A-Za-z0-9_`+$]+)+|[A-Za-z0-9_]+Exception";
        Regex::new(&format!(r"(?mR)(?:^|: |---> )({name})(?: \([0-9A-Fa-fx]+\))?(?:: |$)")).expect("it is fixed")
    });
    let mut exceptions = EXCEPTION.captures_iter(trace).filter_map(|found| Some((found.get(1)?, found.get(0)?.end())));
    let first = exceptions.next();
    let is_wrapper = |name: &str| WRAPPERS.iter().any(|wrapper| name.ends_with(wrapper));
    let found = first.into_iter().chain(exceptions).find(|(name, _)| !is_wrapper(name.as_str())).or(first);
    let line = found.map_or(trace.trim_start(), |(_, end)| &trace[end..]).lines().next().unwrap_or_default();
    let error = line.split(" ---> ").next().map(str::trim).filter(|error| !error.is_empty());
    Headline { error_type: found.map(|(name, _)| name.as_str().into()), error: error.map(String::from) }
}

/// Of a list of .NET types, without its assembly.
pub(super) fn first_type(types: &str) -> &str {
    types.split([',', ';', ':']).next().unwrap_or(types).trim()
}
