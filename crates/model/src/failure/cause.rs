//! What failures have in common, once the parts that differ from message to message are taken out.

const CAUSE_BYTES: usize = 200;

/// The exception's type and the first line of the error, with `#` for each id, number, time and mail address.
pub fn cause(reason: &str, error_type: Option<&str>, error: Option<&str>) -> String {
    let line = error.and_then(|error| error.lines().map(str::trim).find(|line| !line.is_empty()));
    // A name with a namespace would fill the line before the error starts.
    let name =
        error_type.map(|name| name.rsplit(['.', ':']).next().filter(|_| !name.contains(['<', '['])).unwrap_or(name));
    let mut cause = match (name, line) {
        (Some(name), Some(line)) => format!("{name}: {}", normalise(line)),
        (None, Some(line)) => normalise(line),
        (name, None) => name.unwrap_or(reason).into(),
    };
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
