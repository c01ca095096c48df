//! What the designer's forms need to know, so that they hold no rules of their own.

use harebell_model::group::{GroupSettings, Server};
use harebell_model::solution::Element;
use harebell_model::transport::{self, Preset};
use harebell_model::{objects, pattern};

use super::api::*;
use crate::dispatch::Context;
use crate::error::{ApiError, ErrorCode, Result};

pub(crate) async fn transport(context: &Context, request: GetTransport) -> Result<TransportForm> {
    let solution = context.newest(request.solution.as_deref()).await?.solution;
    let missing = || ApiError::new(ErrorCode::NotFound, format!("There is no topic {}", request.topic));
    let topic = solution.topic(&request.topic).ok_or_else(missing)?;
    Ok(TransportForm { rows: transport::form(&solution, topic), presets: Preset::rows(&topic.transport) })
}

pub(crate) async fn patterns(context: &Context, request: SuggestPatterns) -> Result<Patterns> {
    let solution = context.newest(request.solution.as_deref()).await?.solution;
    let tree: Vec<_> = solution.topics.iter().flat_map(pattern::choices).collect();
    let patterns = tree.iter().flat_map(|row| row.all_levels.iter().chain([&row.topic])).cloned().collect();
    Ok(Patterns { patterns, tree })
}

pub(crate) async fn cover(context: &Context, request: CoverPattern) -> Result<Cover> {
    let solution = context.newest(request.solution.as_deref()).await?.solution;
    let covered = pattern::cover(&solution, request.pattern.trim());
    Ok(Cover { problem: covered.clone().err(), topics: covered.unwrap_or_default() })
}

pub(crate) async fn objects(context: &Context, request: ListObjects) -> Result<Objects> {
    let solution = context.newest(request.solution.as_deref()).await?.solution;
    let elements = request.group.iter().map(|group| Element::group(group)).chain([request.element.clone()]);
    if let Some(missing) = elements.into_iter().find(|element| !solution.contains(element)) {
        return Err(ApiError::new(ErrorCode::NotFound, format!("There is no {missing}")));
    }
    let group = request.group.and_then(|name| solution.group(&name));
    Ok(Objects { objects: objects::of(&solution, group, &request.element) })
}

pub(crate) async fn group_defaults(_: &Context, _: GroupDefaults) -> Result<GroupSettings> {
    Ok(GroupSettings { servers: vec![Server::default()], ..GroupSettings::default() })
}
