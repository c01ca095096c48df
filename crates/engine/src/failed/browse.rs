//! Lists, shows and edits collected messages. None of it needs the broker.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use harebell_broker::wire;
use harebell_model::failure;
use harebell_store::failed::{FailedRow, Page};

use super::api::*;
use super::{announce_change, claims};
use crate::dispatch::Context;
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};

const DEFAULT_PAGE: u32 = 100;
const LARGEST_PAGE: u32 = 10_000;

pub(crate) async fn summarise(context: &Context, request: Summarise) -> Result<FailedSummary> {
    let target = context.target(&request.scope).await?;
    let key = target.key.clone();
    let (resolved, unresolved): (Vec<_>, Vec<_>) =
        context.store.count_failed(&key).await?.into_iter().partition(|it| it.resolved);
    Ok(FailedSummary {
        unresolved: unresolved.iter().map(|it| it.count).sum(),
        resolved: resolved.iter().map(|it| it.count).sum(),
        by_party: unresolved
            .into_iter()
            .filter_map(|it| Some(PartyCount { party: it.party?, count: it.count }))
            .collect(),
        collecting: target.is_serverless() || context.store.collecting_groups().await?.contains(&key),
        collector_error: context.collectors.error(&key),
    })
}

pub(crate) async fn list(context: &Context, request: ListFailed) -> Result<FailedPage> {
    let key = context.target(&request.scope).await?.key;
    claims::recover(context).await?;
    let page = Page {
        limit: request.limit.unwrap_or(DEFAULT_PAGE).min(LARGEST_PAGE),
        offset: request.offset.unwrap_or(0),
        oldest_first: request.oldest_first,
    };
    let (total, messages) = context.store.list_failed(&key, &request.filter, page).await?;
    Ok(FailedPage { total, messages })
}

pub(crate) async fn show(context: &Context, request: ShowFailed) -> Result<FailedMessage> {
    claims::recover(context).await?;
    let row = row(context, request.id).await?;
    let content = context.store.failed_content(row.id).await?;
    let properties = wire::decode(&content.properties)?;
    Ok(FailedMessage {
        row,
        properties: properties.fields(),
        headers: properties.header_fields(),
        deaths: failure::deaths(&properties),
        body: content.body.into(),
        edited_body: content.edited_body.map(Body::from),
    })
}

pub(crate) async fn edit(context: &Context, request: EditFailed) -> Result<FailedMessage> {
    claims::recover(context).await?;
    let row = row(context, request.id).await?;
    let body = request.body.map(Body::into_bytes).transpose()?;
    if !context.store.edit_failed(row.id, body).await? {
        let message = format!("Message {} has been resubmitted, or is being, so it can no longer be edited", row.id);
        return Err(ApiError::new(ErrorCode::Conflict, message));
    }
    tracing::info!(id = row.id, "edited a failed message");
    announce_change(context, &row.key);
    show(context, ShowFailed { id: row.id }).await
}

pub(super) async fn row(engine: &Shared, id: i64) -> Result<FailedRow> {
    let row = engine.store.failed_row(id).await?;
    row.ok_or_else(|| ApiError::new(ErrorCode::NotFound, format!("There is no failed message {id}")))
}

impl From<Vec<u8>> for Body {
    fn from(bytes: Vec<u8>) -> Self {
        match String::from_utf8(bytes) {
            Ok(data) => Self { encoding: Encoding::Text, data },
            Err(error) => Self { encoding: Encoding::Base64, data: BASE64_STANDARD.encode(error.as_bytes()) },
        }
    }
}

impl Body {
    pub fn into_bytes(self) -> Result<Vec<u8>> {
        match self.encoding {
            Encoding::Text => Ok(self.data.into_bytes()),
            Encoding::Base64 => (BASE64_STANDARD.decode(self.data.split_whitespace().collect::<String>()))
                .map_err(|error| ApiError::new(ErrorCode::InvalidRequest, format!("The body is not base64: {error}"))),
        }
    }
}
