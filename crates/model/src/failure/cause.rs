//! What failures have in common, once the parts that differ from message to message are taken out.

const CAUSE_BYTES: usize = 200;

/// The exception's type and the error's first and last lines, with `#` for each id, number, time and mail address.
/// The last line of a party's error is its root cause.
pub fn cause(reason: &str, error_type: Option<&str>, error: Option<&str>) -> String {
    let mut lines = error.into_iter().flat_map(str::lines).map(str::trim).filter(|line| !line.is_empty());
    let (first, last) = (lines.next(), lines.next_back());
    // A name with a namespace would fill the line before the error starts.
    let name = error_type
        .filter(|name| first.is_none_or(|first| !first.contains(name)))
        .map(|name| name.rsplit(['.', ':']).next().filter(|_| !name.contains(['<', '[', ' '])).unwrap_or(name));
    let parts: Vec<_> =
        name.map(String::from).into_iter().chain(first.into_iter().chain(last).map(normalise)).collect();
    let mut cause = if parts.is_empty() { reason.into() } else { parts.join(": ") };
    cause.truncate(cause.floor_char_boundary(CAUSE_BYTES));
    cause
}

fn normalise(mut rest: &str) -> String {
    // Scripts without spaces have no words to keep whole, so there only the digits go.
    let is_inner = |c: char| (c.is_alphanumeric() && !crate::search::stands_alone(c)) || "-_.:@+".contains(c);
    let mut plain = String::new();
    while let Some(start) = rest.find(char::is_alphanumeric).filter(|_| plain.len() < CAUSE_BYTES) {
        let run = rest[start..].split(|c| !is_inner(c)).next().unwrap_or_default();
        let word = run.trim_end_matches(|c: char| !c.is_alphanumeric());
        let end = rest.ceil_char_boundary(start + word.len().max(1));
        let is_hex = word.len() >= 8 && word.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
        let varies = is_hex || word.contains(|c: char| c.is_numeric() || c == '@');
        let before = &rest[..start];
        // A sign and a thousands separator belong to the number.
        if !(varies && before == "," && plain.ends_with('#')) {
            plain += if varies { before.strip_suffix('-').unwrap_or(before) } else { before };
            plain += if varies { "#" } else { &rest[start..end] };
        }
        rest = &rest[end..];
    }
    plain + &rest[..rest.floor_char_boundary(CAUSE_BYTES)]
}
