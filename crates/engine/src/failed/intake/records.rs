//! Turns a message and its failure into what the database keeps.

use std::collections::HashMap;

use harebell_broker::wire;
use harebell_model::failure::{Failure, Framework, easynetq};
use harebell_model::message::Message;
use harebell_model::republish;
use harebell_store::failed::NewFailed;

use crate::engine::Shared;
use crate::error::Result;
use crate::failed::contents::preview;

/// The properties and the body stay as they came, also around a message that EasyNetQ has wrapped.
pub(in crate::failed) fn record(source_queue: String, failure: Failure, message: Message) -> Result<(NewFailed, Link)> {
    let is_wrapped = failure.framework == Some(Framework::EasyNetQ);
    let inner = is_wrapped.then(|| easynetq::unwrap(&message.properties, &message.body)).flatten();
    let (properties, body) =
        inner.as_ref().map_or((&message.properties, &message.body), |it| (&it.properties, &it.body));
    let link = republish::linked(properties).map(|(token, id)| (token.into(), id));
    let (message_id, preview) = (properties.message_id.clone(), preview(properties, body));
    let properties = wire::encode(&message.properties)?;
    Ok((
        NewFailed { source_queue, failure, message_id, preview, properties, body: message.body, ..Default::default() },
        link,
    ))
}

/// The token of a resubmit, and the message that it sent.
type Link = Option<(String, i64)>;

/// Each comes with the queue that it was in. One that this database has resubmitted is linked to what it was.
pub(crate) async fn linked(engine: &Shared, messages: Vec<(String, Failure, Message)>) -> Result<Vec<NewFailed>> {
    let records = messages.into_iter().map(|(source, failure, message)| record(source, failure, message));
    let (mut records, links): (Vec<_>, Vec<_>) = records.collect::<Result<_>>()?;
    let claimed: Vec<_> = links.iter().flatten().map(|(token, id)| (token.as_str(), *id)).collect();
    if claimed.is_empty() {
        return Ok(records);
    }
    let known: HashMap<_, _> = engine.store.predecessors(&claimed).await?.into_iter().map(|it| (it.id, it)).collect();
    for (record, link) in records.iter_mut().zip(&links) {
        // Some frameworks copy a message's headers to all that its handler sends.
        let earlier = link.as_ref().and_then(|(_, id)| known.get(id));
        let Some(earlier) = earlier.filter(|it| it.edited || it.message_id == record.message_id) else { continue };
        record.previous = Some((earlier.id, earlier.resubmit));
        let failure = &mut record.failure;
        if earlier.knows_exchange && !failure.knows_exchange {
            (failure.exchange, failure.knows_exchange) = (earlier.exchange.clone(), true);
        }
    }
    Ok(records)
}
