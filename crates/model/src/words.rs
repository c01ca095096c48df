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

pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A length of time in one round unit.
pub fn lasting(seconds: f64) -> String {
    let units = [(86_400.0, "d"), (3_600.0, "h"), (60.0, "min")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= 1.5 * size).unwrap_or((1.0, "s"));
    format!("{:.0} {unit}", seconds / size)
}
