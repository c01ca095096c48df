//! How failed messages read as text.

use harebell_engine::api::{Body, Collected, Encoding, FailedMessage, FailedPage, FailedSummary, Field, Resubmission};

use crate::output::{count, or_dash, table, time, word};

pub fn collection(collected: &Collected) -> Vec<String> {
    let (messages, queues) = (count(collected.collected, "message"), count(collected.queues.len(), "queue"));
    let mut lines = vec![format!("Collected {messages} from {queues}.")];
    if collected.discarded > 0 {
        lines.push(format!("Discarded {}, as the design says.", count(collected.discarded, "expired message")));
    }
    lines
}

pub fn summary(summary: &FailedSummary) -> Vec<String> {
    let switch = if summary.collecting { "on" } else { "off" };
    let mut lines =
        vec![format!("{} unresolved, {} resolved. Collecting is {switch}.", summary.unresolved, summary.resolved)];
    if !summary.by_party.is_empty() {
        let rows = summary.by_party.iter().map(|row| [row.party.clone(), row.count.to_string()]);
        lines.extend(table(["PARTY", "UNRESOLVED"], &[1], rows));
    }
    lines
}

pub fn page(page: &FailedPage) -> Vec<String> {
    let mut lines = Vec::new();
    if !page.messages.is_empty() {
        let rows = page.messages.iter().map(|row| {
            [
                row.id.to_string(),
                time(row.failed_at),
                word(&row.status),
                row.origin_queue.as_ref().unwrap_or(&row.source_queue).clone(),
                row.routing_key.clone(),
                row.reason.clone(),
                row.error.as_ref().unwrap_or(&row.preview).chars().take(60).collect(),
            ]
        });
        lines = table(["ID", "FAILED", "STATUS", "QUEUE", "ROUTING KEY", "REASON", "ERROR OR BODY"], &[0], rows);
    }
    lines.push(format!("{} of {}.", page.messages.len(), count(page.total, "message")));
    lines
}

pub fn message(message: &FailedMessage) -> Vec<String> {
    let row = &message.row;
    let facts = [
        ("Status", Some(word(&row.status))),
        ("Reason", Some(row.reason.clone())),
        ("Exception", row.exception_type.clone()),
        ("Error", row.error.clone()),
        ("Failed in", row.origin_queue.clone()),
        ("Party", row.party.clone()),
        ("Host", row.host.clone()),
        ("Attempts", row.attempts.map(|attempts| attempts.to_string())),
        ("Exchange", Some(row.exchange.clone())),
        ("Routing key", Some(row.routing_key.clone())),
        ("Failed", Some(time(row.failed_at))),
        ("Collected", Some(format!("{} from {}", time(row.collected_at), row.source_queue))),
        ("Resolved", row.resolved_at.map(time)),
        ("Last resubmit", row.resubmit_error.clone()),
    ];
    let mut lines = vec![format!("Message {}", row.id)];
    for (label, value) in facts {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        lines.extend(
            labels.zip(value.iter().flat_map(|it| it.lines())).map(|(label, line)| format!("{label:14} {line}")),
        );
    }

    let mut section = |section: Vec<String>| lines.extend([String::new()].into_iter().chain(section));
    for (title, fields) in [("PROPERTY", &message.properties), ("HEADER", &message.headers)] {
        if !fields.is_empty() {
            section(table([title, "TYPE", "VALUE"], &[], fields.iter().map(field)));
        }
    }
    if !message.deaths.is_empty() {
        let rows = message.deaths.iter().map(|death| {
            [death.queue.clone(), death.reason.clone(), or_dash(death.count), or_dash(death.time.map(time))]
        });
        section(table(["DEAD-LETTERED FROM", "REASON", "TIMES", "AT"], &[2], rows));
    }
    for (title, content) in [("BODY", Some(&message.body)), ("EDITED BODY", message.edited_body.as_ref())] {
        if let Some(content) = content {
            let encoding = if content.encoding == Encoding::Base64 { " (base64)" } else { "" };
            section([format!("{title}{encoding}")].into_iter().chain(body(content)).collect());
        }
    }
    lines
}

pub fn body(body: &Body) -> Vec<String> {
    body.data.lines().map(|line| line.replace('\t', "    ")).collect()
}

pub fn resubmission(result: &Resubmission) -> Vec<String> {
    let mut lines: Vec<String> = result
        .problems
        .iter()
        .map(|problem| format!("Message {} was not sent: {}", problem.id, problem.error))
        .collect();
    let not_sent = if result.not_sent == 0 { String::new() } else { format!(", {} not sent", result.not_sent) };
    let stopped = if result.cancelled { " Stopped before the end." } else { "" };
    lines.push(format!("Resubmitted {}{not_sent}.{stopped}", count(result.resubmitted, "message")));
    lines
}

fn field(field: &Field) -> [String; 3] {
    [field.name.clone(), field.kind.to_string(), field.value.clone()]
}
