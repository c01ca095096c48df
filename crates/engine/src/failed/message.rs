//! Shows one message whole, and edits it.

use harebell_broker::wire;
use harebell_model::message::{self, Properties};
use harebell_model::{limits, republish};
use harebell_store::audit::AuditAction;
use harebell_store::failed::{FailedRow, FailedStatus};

use super::api::*;
use super::contents::{self, Payload};
use super::resubmit::claims;
use super::selection::missing;
use super::{announce_change, aside};
use crate::dispatch::{Context, Done};
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};

struct Versions {
    row: FailedRow,
    original: Payload,
    properties: Option<Properties>,
    body: Option<Vec<u8>>,
}

pub(crate) async fn show(context: &Context, request: ShowFailed) -> Result<FailedMessage> {
    Versions::read(context, request.id).await?.show(context).await
}

pub(crate) async fn edit(context: &Context, request: EditFailed) -> Result<FailedMessage> {
    let (id, is_dry_run, mut versions) = (request.id, request.dry_run, Versions::read(context, request.id).await?);
    let versions = aside(move || versions.apply(request).map(|()| versions)).await??;
    let is_open = matches!(versions.row.status, FailedStatus::Unresolved | FailedStatus::Unknown);
    let properties = versions.properties.as_ref().map(wire::encode).transpose()?;
    if !is_open || !(is_dry_run || context.store.edit_failed(id, properties, versions.body.clone()).await?) {
        let message = format!("Message {id} is resolved, discarded or being sent, so it cannot be edited");
        return Err(ApiError::new(ErrorCode::Conflict, message).hint("Restore it first."));
    }
    if !is_dry_run {
        let changed = versions.changes().into_iter().map(|change| change.name);
        let parts: Vec<_> = versions.body.iter().map(|_| "the body".into()).chain(changed).collect();
        let detail =
            if parts.is_empty() { "Back to the original".into() } else { format!("Differs in {}", parts.join(", ")) };
        context.audit(&versions.row.key, AuditAction::Edit.with(detail).on(&[id])).await?;
        announce_change(context, &versions.row.key);
    }
    versions.show(context).await
}

pub(crate) async fn note(context: &Context, request: NoteFailed) -> Result<Done> {
    let row = context.store.failed_row(request.id).await?.ok_or_else(|| missing(request.id))?;
    let note = Some(request.note.trim()).filter(|note| !note.is_empty());
    if request.note.len() > limits::NOTE_BYTES {
        return Err(ApiError::invalid_request(format!("a note has at most {} bytes", limits::NOTE_BYTES)));
    }
    context.store.note_failed(row.id, note).await?;
    let detail = if note.is_some() { "Wrote a note" } else { "Removed the note" };
    context.audit(&row.key, AuditAction::Note.with(detail).on(&[row.id])).await?;
    announce_change(context, &row.key);
    Ok(Done {})
}

impl Versions {
    async fn read(engine: &Shared, id: i64) -> Result<Self> {
        claims::recover(engine).await?;
        let row = engine.store.failed_row(id).await?.ok_or_else(|| missing(id))?;
        let content = engine.store.next_contents(&mut &[id][..]).await?.pop().ok_or_else(|| missing(id))?;
        let properties = content.edited_properties.as_deref().map(wire::decode).transpose()?;
        Ok(Self {
            row,
            original: Payload::stored(&content.properties, content.body)?,
            properties,
            body: content.edited_body,
        })
    }

    fn apply(&mut self, request: EditFailed) -> Result<()> {
        let original = &self.original;
        let mut properties =
            self.properties.take().filter(|_| !request.reset).unwrap_or_else(|| original.properties.clone());
        for change in &request.headers {
            properties.change_header(change).map_err(ApiError::invalid_request)?;
        }
        for change in &request.properties {
            properties.change_property(&change.name, change.value.as_deref()).map_err(ApiError::invalid_request)?;
        }
        // What came over the wire may be edited, however large.
        if properties.size() > original.properties.size() + limits::HEADER_BYTES {
            return Err(ApiError::invalid_request(format!(
                "an edit may add {} bytes of headers",
                limits::HEADER_BYTES
            )));
        }
        let body = match request.body {
            None => self.body.take().filter(|_| !request.reset),
            Some(None) => None,
            Some(Some(body)) if request.compress => {
                let not_compressed = || ApiError::invalid_request("the original body is not compressed".into());
                let compression = Compression::of(&original.properties, &original.body).ok_or_else(not_compressed)?;
                let opened = Some(body.into_bytes()?).filter(|opened| **opened != *original.readable());
                // A file that is gzip already must not be wrapped a second time.
                let is_gzip = |bytes: &[u8]| Compression::of(&Properties::default(), bytes) == Some(compression);
                let close = |given: Vec<u8>| if is_gzip(&given) { Ok(given) } else { compression.close(&given) };
                opened.map(close).transpose().map_err(ApiError::internal)?
            }
            Some(Some(body)) => Some(body.into_bytes()?),
        };
        if body.as_ref().is_some_and(|body| body.len() > limits::STORED_BODY_BYTES) {
            return Err(ApiError::invalid_request(format!(
                "a body has at most {} MiB",
                limits::STORED_BODY_BYTES >> 20
            )));
        }
        self.body = body.filter(|body| *body != original.body);
        self.properties = Some(properties).filter(|it| !message::differences(&original.properties, it).is_empty());
        self.row.edited = self.body.is_some() || self.properties.is_some();
        Ok(())
    }

    fn changes(&self) -> Vec<message::FieldDifference> {
        self.properties.iter().flat_map(|edited| message::differences(&self.original.properties, edited)).collect()
    }

    async fn show(self, context: &Context) -> Result<FailedMessage> {
        let (mut chain, actions) =
            (context.store.failed_chain(self.row.id).await?, context.store.audit_of_message(self.row.id).await?);
        chain.retain(|row| context.caller.may_in(crate::Role::Reader, &row.key));
        let target = context.target_of(&self.row.key).await.ok();
        let username = target.map(|target| target.group.settings.username).unwrap_or_default();
        aside(move || {
            let current = self.properties.as_ref().unwrap_or(&self.original.properties);
            let mut sent = current.clone();
            republish::for_resubmit(&mut sent, &username);
            let cleaned = message::differences(current, &sent).into_iter().filter(|it| it.after.is_none());
            FailedMessage {
                changes: self.changes(),
                cleaned: cleaned.map(|it| it.name).collect(),
                edited_opened: self.body.as_ref().and_then(|body| contents::opened(current, body)),
                edited_body: self.body.map(Body::from),
                edited_properties: self.properties.as_ref().map(Properties::fields),
                edited_headers: self.properties.as_ref().map(Properties::header_fields),
                contents: self.original.show(),
                row: self.row,
                chain,
                actions,
            }
        })
        .await
    }
}
