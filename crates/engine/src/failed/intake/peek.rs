//! Shows what waits in a classic queue, and leaves it there.

use harebell_broker::{Amqp, transfer};
use harebell_model::failure::{self, Failure};
use harebell_store::audit::AuditAction;

use super::sources;
use crate::Role;
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::failed::api::{Peek, Peeked, PeekedMessage};
use crate::failed::contents::{Payload, preview};

const LIMIT: u32 = 20;
const LARGEST_LIMIT: u32 = 200;

pub(crate) async fn peek(context: &Context, request: Peek) -> Result<Peeked> {
    let (target, queue) = (context.target(&request.scope).await?, &request.queue);
    context.require_queue(&[Role::Operator, Role::Reader], &target, queue).await?;
    let queues = sources::queues(context, &target).await?;
    let found = sources::find(&queues, &target, queue)?;
    let source = sources::Source::new(found, &target)?;
    if found.kind() != "classic" {
        let message = format!(
            "{queue} is a {} queue, which counts a peek as a delivery, and destroys a message at its delivery limit",
            found.kind()
        );
        let hint = "Collect it instead: that moves its messages into the database, where they can be read at will.";
        return Err(ApiError::new(ErrorCode::Unsupported, message).hint(hint));
    }
    let amqp = Amqp::connect(&context.session(&target.group).await?.login, "peek").await?;
    let peeked = transfer::peek(&amqp, queue, request.limit.unwrap_or(LIMIT).min(LARGEST_LIMIT) as usize).await;
    amqp.close().await;
    let (messages, ready) = peeked?;
    context.audit(&target.key, AuditAction::Peek.with(queue).counting(messages.len() as u64)).await?;

    let mut failures: Vec<_> =
        messages.iter().map(|it| failure::decode(it, queue, &target.names, source.owner.as_ref())).collect();
    if failures.iter().any(Failure::lacks_origin) {
        let estate = sources::estate(context, &target).await?;
        failures.iter_mut().filter(|it| it.lacks_origin()).for_each(|it| estate.infer_origin(queue, it));
    }
    let messages = messages.into_iter().zip(failures).map(
        |(message, Failure { report, framework, origin_queue, origin_note, routing_key, .. })| {
            let payload = Payload::new(message.properties, message.body);
            PeekedMessage {
                origin_queue,
                origin_note,
                routing_key,
                framework: framework.map(|it| it.to_string()),
                reason: report.reason,
                exception_type: report.error_type,
                error: report.error,
                attempts: report.attempts,
                failed_at: report.time,
                size: payload.body.len() as u64,
                preview: preview(&payload.properties, &payload.body),
                contents: payload.show(),
            }
        },
    );
    Ok(Peeked { ready: ready.into(), messages: messages.collect() })
}
