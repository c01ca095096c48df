//! Wording that several explanations share.

/// `A, B and C`, cut short where a reader would stop.
pub(crate) fn listed(names: &[&str]) -> String {
    match names {
        [] => String::new(),
        [only] => (*only).into(),
        _ if names.len() > 6 => format!("{} and {} more", names[..5].join(", "), names.len() - 5),
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}
