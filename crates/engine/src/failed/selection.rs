//! Fixes the set of messages that a bulk action is for.

use std::collections::HashSet;

use harebell_store::failed::{FailedFilter, FailedStatus};

use super::api::Selection;
use super::resubmit::claims;
use super::search;
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};
use crate::scope::{Scope, Target};

impl Selection {
    /// Without the messages of unknown outcome, unless they were asked for: each needs a decision.
    pub(super) fn certain(self) -> Self {
        match self {
            Self::All(filter) if filter.status().is_none() => {
                Self::All(FailedFilter { status: Some(FailedStatus::Unresolved), ..*filter }.into())
            }
            other => other,
        }
    }

    /// Ids in the order given, or else oldest first.
    pub(super) async fn choose(
        &self,
        context: &Context,
        scope: &Scope,
        limit: Option<u32>,
        last_id: Option<i64>,
    ) -> Result<(Target, Vec<i64>)> {
        let ids = match self {
            Self::Ids(ids) => ids,
            Self::All(filter) => {
                let target = context.target(scope).await?;
                let ids = context
                    .store
                    .failed_ids(&search::query(context, &target.key, filter).await?, limit, last_id)
                    .await?;
                return Ok((target, ids));
            }
        };
        claims::recover(context).await?;
        let (mut seen, limit) = (HashSet::new(), limit.map_or(usize::MAX, |limit| limit as usize));
        let ids: Vec<_> = ids.iter().copied().filter(|id| seen.insert(*id)).take(limit).collect();
        let mut groups = Vec::new();
        for (id, key) in context.store.groups_of_failed(&ids).await? {
            groups.push((id, key.filter(|key| context.caller.may_view(key)).ok_or_else(|| missing(id))?));
        }
        let (_, first) = groups.first().ok_or_else(|| ApiError::invalid_request("name at least one message".into()))?;
        let Scope { solution, group } = scope.clone();
        let scope =
            Scope { solution: solution.or(Some(first.solution.clone())), group: group.or(Some(first.group.clone())) };
        let target = context.target(&scope).await?;
        if let Some((id, stray)) = groups.iter().find(|(_, key)| *key != target.key) {
            let message = format!("message {id} failed in the group {} of {}", stray.group, stray.solution);
            return Err(
                ApiError::invalid_request(message).hint("Take the messages of one group at a time, in that group.")
            );
        }
        Ok((target, ids))
    }

    /// For the audit trail. A search's text stays out, as it may be anything from a body.
    pub(super) fn describe(&self) -> String {
        const LISTED: usize = 20;
        match self {
            Self::Ids(ids) => {
                let listed: Vec<_> = ids.iter().take(LISTED).map(i64::to_string).collect();
                let more = if ids.len() > LISTED { format!(" and {} more", ids.len() - LISTED) } else { String::new() };
                format!("{} {}{more}", if ids.len() == 1 { "Message" } else { "Messages" }, listed.join(", "))
            }
            Self::All(filter) => {
                let given =
                    serde_json::to_value(filter).ok().and_then(|it| it.as_object().cloned()).unwrap_or_default();
                let parts: Vec<_> = (given.iter())
                    .filter_map(|(name, value)| match (name.as_str(), value.as_str()) {
                        ("search" | "json_path", _) => Some(format!("a {}", name.replace("json_path", "JSONPath"))),
                        ("status", Some("unresolved")) | ("anywhere", _) => None,
                        ("since" | "until", _) => {
                            Some(format!("{name} {}", harebell_model::message::format_time(value.as_i64()?)))
                        }
                        (_, Some(text)) => Some(format!("{} {text:?}", name.replace('_', " "))),
                        _ => (value == true).then(|| name.clone()),
                    })
                    .collect();
                if parts.is_empty() { "All unresolved".into() } else { format!("All that match {}", parts.join(", ")) }
            }
        }
    }
}

pub(super) fn missing(id: i64) -> ApiError {
    ApiError::new(ErrorCode::NotFound, format!("There is no failed message {id}"))
}
