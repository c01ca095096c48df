//! Counts, lists, groups and charts collected messages. None of it needs the broker.

use std::collections::BTreeMap;

use harebell_model::limits;
use harebell_store::failed::{FailedFilter, FailedStatus, Page, Query, Timeline};
use harebell_store::groups::GroupKey;

use super::api::*;
use super::resubmit::claims;
use super::search::{self, Criteria};
use super::{announce_change, page_size};
use crate::Role;
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};

pub(crate) async fn summarise(context: &Context, request: Summarise) -> Result<FailedSummary> {
    let target = context.target(&request.scope).await?;
    claims::recover(context).await?;
    let (store, key) = (&context.store, &target.key);
    let counts = store.count_failed(key).await?;
    let sum = |wanted: fn(FailedStatus) -> bool| counts.iter().filter(|it| wanted(it.status)).map(|it| it.count).sum();
    let mut by_party = BTreeMap::<_, i64>::new();
    for (party, count) in
        counts.iter().filter(|it| it.status.is_open()).filter_map(|it| Some((it.party.clone()?, it.count)))
    {
        *by_party.entry(party).or_default() += count;
    }
    let switches = store.switches(key).await?;
    let is_own_and_off = |(queue, on): (&String, &bool)| !on && target.names.is_derived(queue);
    let duplicates = FailedFilter { duplicates: true, ..FailedFilter::default() };
    Ok(FailedSummary {
        unresolved: sum(FailedStatus::is_open),
        unknown: sum(|status| status == FailedStatus::Unknown),
        possible_duplicates: store.total_failed(&Query::new(key, &duplicates, None)).await?,
        resolved: sum(|status| status == FailedStatus::Resolved),
        discarded: sum(|status| status == FailedStatus::Discarded),
        by_party: by_party.into_iter().map(|(party, count)| PartyCount { party, count }).collect(),
        collecting: target.is_serverless() || store.collecting_groups().await?.contains(key),
        collecting_own: target.is_serverless() || (switches.own && !switches.by_queue.iter().any(is_own_and_off)),
        collector_error: context.collectors.error(key),
        unindexed: store.index_backlog().await?,
    })
}

pub(crate) async fn list(context: &Context, request: ListFailed) -> Result<FailedPage> {
    let key = context.target(&request.scope).await?.key;
    let offset = request.offset.unwrap_or(0);
    let page = Page { limit: page_size(request.limit), offset, oldest_first: request.oldest_first };
    let query = search::query(context, &key, &request.filter).await?;
    let (total, mut messages) = context.store.list_failed(&query, page).await?;
    if !context.caller.may_in(Role::Reader, &key) {
        messages.iter_mut().for_each(|row| row.preview.clear());
    }
    Ok(FailedPage { total, messages })
}

pub(crate) async fn groups(context: &Context, request: GroupFailed) -> Result<FailedGroups> {
    let key = context.target(&request.scope).await?.key;
    let query = search::query(context, &key, &request.filter).await?;
    let groups = context.store.group_failed(&query, request.by, page_size(request.limit).max(1)).await?;
    let (total, group_count) = groups.first().map_or((0, 0), |first| (first.total, first.groups));
    Ok(FailedGroups { total, group_count, groups })
}

pub(crate) async fn chart(context: &Context, request: ChartFailed) -> Result<Timeline> {
    let key = context.target(&request.scope).await?.key;
    Ok(context.store.failed_timeline(&search::query(context, &key, &request.filter).await?).await?)
}

pub(crate) async fn searches(context: &Context, request: ListSearches) -> Result<Searches> {
    searches_of(context, &context.target(&request.scope).await?.key).await
}

/// What someone has searched for may be anything from a body.
async fn searches_of(context: &Context, key: &GroupKey) -> Result<Searches> {
    let mut searches = context.store.saved_searches(key).await?;
    searches.retain(|it| !it.filter.0.reads_messages() || context.caller.may_in(Role::Reader, key));
    Ok(Searches { searches })
}

pub(crate) async fn save_search(context: &Context, request: SaveSearch) -> Result<Searches> {
    let (key, name) = (context.target(&request.scope).await?.key, request.name.trim());
    if name.is_empty() || name.len() > limits::NAME_BYTES {
        return Err(ApiError::invalid_request(format!(
            "a saved search has a name of 1 to {} bytes",
            limits::NAME_BYTES
        )));
    }
    request.filter.as_ref().map(Criteria::of).transpose()?;
    if !context.store.save_search(&key, name, request.filter.as_ref()).await? {
        return Err(ApiError::new(ErrorCode::NotFound, format!("There is no saved search {name:?}")));
    }
    announce_change(context, &key);
    searches_of(context, &key).await
}
