//! What the designer's forms need to know, so that they hold no rules of their own.

use harebell_model::group::{GroupSettings, Server};
use harebell_model::pattern;

use super::api::*;
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};

pub(crate) async fn transport(context: &Context, request: GetTransport) -> Result<TransportForm> {
    let solution = context.newest(request.solution.as_deref()).await?.solution;
    let missing = || ApiError::new(ErrorCode::NotFound, format!("There is no topic {}", request.topic));
    let topic = solution.topic(&request.topic).ok_or_else(missing)?;
    Ok(TransportForm { rows: harebell_model::transport::form(&solution, topic) })
}

pub(crate) async fn patterns(context: &Context, request: SuggestPatterns) -> Result<Patterns> {
    let solution = context.newest(request.solution.as_deref()).await?.solution;
    Ok(Patterns { patterns: solution.topics.iter().flat_map(pattern::suggestions).collect() })
}

pub(crate) async fn group_defaults(_: &Context, _: GroupDefaults) -> Result<GroupSettings> {
    Ok(GroupSettings { servers: vec![Server::default()], ..GroupSettings::default() })
}
