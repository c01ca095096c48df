//! The headers with which other messaging frameworks mark a failed message.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::trace::{self, Headline};
use super::{ERROR, Failure, Report, SKIPPED, easynetq};
use crate::keyword::keywords;
use crate::message::{Message, Table, Value, parse_time};

keywords!(Framework {
    Harebell = "Harebell",
    MassTransit = "MassTransit",
    NServiceBus = "NServiceBus",
    Spring = "Spring AMQP",
    Rebus = "Rebus",
    EasyNetQ = "EasyNetQ",
});

const MASSTRANSIT_TRACE: &str = "MT-Fault-StackTrace";
const NSERVICEBUS_TRACE: &str = "NServiceBus.ExceptionInfo.StackTrace";
const SPRING_TRACE: &str = "x-exception-stacktrace";
const REBUS_DETAILS: &str = "rbs2-error-details";

/// None, with `failure` untouched, if no framework has marked the message.
pub(super) fn read(message: &Message, failure: &mut Failure) -> Option<()> {
    let headers = Headers(&message.properties.headers);
    easynetq::read(message, failure)
        .or_else(|| masstransit(headers, failure))
        .or_else(|| nservicebus(headers, failure))
        .or_else(|| rebus(headers, failure))
        .or_else(|| spring(headers, failure))
}

pub fn stack_trace(headers: &Table) -> Option<String> {
    let names = [MASSTRANSIT_TRACE, NSERVICEBUS_TRACE, REBUS_DETAILS, SPRING_TRACE];
    names.into_iter().find_map(|name| Headers(headers).string(name))
}

/// Left in, they would mislead about the next failure, or use up the framework's retries at once.
pub(crate) fn remove_failure_headers(headers: &mut Table) {
    const STARTS: [&str; 3] = ["MT-Fault-", "NServiceBus.ExceptionInfo.", "NServiceBus.Retries"];
    const NAMES: [&str; 12] = [
        "MT-Reason",
        "MT-Redelivery-Count",
        "NServiceBus.FailedQ",
        "NServiceBus.TimeOfFailure",
        "ServiceControl.EditOf",
        REBUS_DETAILS,
        "rbs2-source-queue",
        "rbs2-delivery-count",
        SPRING_TRACE,
        "x-exception-message",
        "x-original-exchange",
        "x-original-routingKey",
    ];
    let names_the_failing_host = headers.contains_key("MT-Reason");
    headers.retain(|name, _| match name.as_str() {
        // These two are the sender's.
        "MT-Fault-Address" | "MT-Host-Info" => true,
        name if name.starts_with("MT-Host-") => !names_the_failing_host,
        name => !NAMES.contains(&name) && !STARTS.iter().any(|start| name.starts_with(start)),
    });
}

fn masstransit(headers: Headers, failure: &mut Failure) -> Option<()> {
    headers.any(&["MT-Reason", "MT-Fault-Message", "MT-Fault-ExceptionType", "MT-Fault-InputAddress"])?;
    failure.framework = Some(Framework::MassTransit);
    // rabbitmq://host/vhost/queue?options, or queue:name
    failure.origin_queue = headers.text("MT-Fault-InputAddress").and_then(|address| {
        let path = address.split('?').next()?;
        let name = match path.split_once("://") {
            Some((_, rest)) => rest.rsplit_once('/')?.1,
            None => path.split_once(':')?.1,
        };
        Some(percent_decode_str(name).decode_utf8().ok()?.into())
    });
    failure.message_type = headers.string("MT-Fault-MessageType").or(failure.message_type.take());
    let is_skipped = headers.text("MT-Reason").as_deref() == Some("dead-letter");
    failure.report = Report {
        party: headers.string("MT-Fault-ConsumerType"),
        host: headers.string("MT-Host-MachineName"),
        error_type: headers.string("MT-Fault-ExceptionType"),
        error: headers.string("MT-Fault-Message"),
        attempts: headers.count("MT-Fault-RetryCount").map(|retries| retries + 1),
        time: headers.text("MT-Fault-Timestamp").and_then(|time| parse_time(&time)),
        ..Report::new(if is_skipped { SKIPPED } else { ERROR })
    };
    Some(())
}

fn nservicebus(headers: Headers, failure: &mut Failure) -> Option<()> {
    headers.any(&["NServiceBus.FailedQ", "NServiceBus.ExceptionInfo.ExceptionType"])?;
    failure.framework = Some(Framework::NServiceBus);
    failure.origin_queue = headers.string("NServiceBus.FailedQ");
    let types = headers.text("NServiceBus.EnclosedMessageTypes");
    failure.message_type = types.map(|types| trace::first_type(&types).into()).or(failure.message_type.take());
    // yyyy-MM-dd HH:mm:ss:ffffff Z
    let time = headers.text("NServiceBus.TimeOfFailure").and_then(|time| {
        let (seconds, fraction) = time.strip_suffix(" Z")?.rsplit_once(':')?;
        parse_time(&format!("{seconds}.{fraction}"))
    });
    failure.report = Report {
        party: headers.string("NServiceBus.ProcessingEndpoint"),
        host: headers.string("NServiceBus.ProcessingMachine"),
        error_type: headers.string("NServiceBus.ExceptionInfo.ExceptionType"),
        error: headers.string("NServiceBus.ExceptionInfo.Message"),
        attempts: headers.count("NServiceBus.Retries").map(|retries| retries + 1),
        time,
        ..Report::new(ERROR)
    };
    Some(())
}

fn rebus(headers: Headers, failure: &mut Failure) -> Option<()> {
    headers.any(&[REBUS_DETAILS, "rbs2-source-queue"])?;
    failure.framework = Some(Framework::Rebus);
    failure.origin_queue = headers.string("rbs2-source-queue");
    let kind = headers.text("rbs2-msg-type");
    failure.message_type = kind.map(|kind| trace::first_type(&kind).into()).or(failure.message_type.take());
    let details = headers.text(REBUS_DETAILS).unwrap_or_default();
    let Headline { error_type, error } = trace::headline(&details);
    let counted = details.split_once(" unhandled exceptions").and_then(|(before, _)| before.rsplit(' ').next());
    let attempts = counted.and_then(|count| count.parse::<u32>().ok()).map(i64::from);
    let attempts = attempts.or(headers.count("rbs2-delivery-count"));
    failure.report = Report { error_type, error, attempts, ..Report::new(ERROR) };
    Some(())
}

fn spring(headers: Headers, failure: &mut Failure) -> Option<()> {
    headers.any(&[SPRING_TRACE, "x-exception-message"])?;
    failure.framework = Some(Framework::Spring);
    // The default exchange has the empty name, which `text` takes for none.
    let whole = |name: &str| headers.0.get(name).and_then(Value::as_text).map(String::from);
    if let Some((exchange, key)) = whole("x-original-exchange").zip(whole("x-original-routingKey")) {
        (failure.exchange, failure.routing_key, failure.knows_exchange) = (exchange, key, true);
    }
    failure.message_type = headers.string("__TypeId__").or(failure.message_type.take());
    // The message is that of the first cause, if there is one.
    let trace = headers.text(SPRING_TRACE).unwrap_or_default();
    let Headline { error_type, error } = trace::headline(trace.split_once("\nCaused by: ").map_or(&trace, |it| it.1));
    let error = headers.string("x-exception-message").or(error);
    failure.report = Report { error_type, error, ..Report::new(ERROR) };
    Some(())
}

#[derive(Clone, Copy)]
struct Headers<'a>(&'a Table);

impl<'a> Headers<'a> {
    fn any(self, names: &[&str]) -> Option<()> {
        names.iter().find_map(|name| self.text(name)).map(drop)
    }

    /// A trace that was cut to size may end within a character.
    fn text(self, name: &str) -> Option<Cow<'a, str>> {
        match self.0.get(name)? {
            Value::String(bytes) | Value::Bytes(bytes) if !bytes.is_empty() => Some(String::from_utf8_lossy(bytes)),
            _ => None,
        }
    }

    fn string(self, name: &str) -> Option<String> {
        self.text(name).map(Cow::into_owned)
    }

    fn count(self, name: &str) -> Option<i64> {
        let number = self.0.get(name)?.as_integer().or_else(|| self.text(name)?.parse().ok())?;
        u32::try_from(number).ok().map(i64::from)
    }
}
