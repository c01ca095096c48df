//! The broker, its queues and its nodes, as last read.

use harebell_model::monitor::QueueRow;

use super::api::*;
use super::poller::{Pace, Reading};
use crate::dispatch::{Context, Done};
use crate::error::{ApiError, ErrorCode, Result};
use crate::jobs::locked;

const TRENDS: usize = 500;

pub(crate) async fn status(context: &Context, request: GetStatus) -> Result<BrokerStatus> {
    Ok(context.engine.view(&request.scope).await?.1.snapshot()?.status.clone())
}

pub(crate) async fn refresh(context: &Context, request: Refresh) -> Result<Done> {
    let target = context.target(&request.scope).await?;
    if context.caller.is_administrator() || context.monitors.may_refresh(&target) {
        context.monitors.outdate(&target.key);
    }
    Ok(Done {})
}

pub(crate) async fn queues(context: &Context, request: ListQueues) -> Result<Queues> {
    let (target, reading) = context.engine.view(&request.scope).await?;
    // Two readings of memory topics can fall in one millisecond.
    let unchanged = request.known == Some(reading.at) && !target.is_serverless();
    let queues = &reading.snapshot()?.picture.queues;
    let queues = if unchanged { Vec::new() } else { queues.clone() };
    Ok(Queues { queues, observed_at: reading.at, unchanged, interval: interval(&reading) })
}

pub(crate) async fn trends(context: &Context, request: GetTrends) -> Result<Trends> {
    if request.queues.len() > TRENDS {
        return Err(ApiError::invalid_request(format!("ask for at most {TRENDS} queues at a time")));
    }
    let monitor = context.monitors.of(&context.target(&request.scope).await?);
    let trends = locked(&monitor.trends);
    Ok(Trends { depths: request.queues.iter().map(|queue| trends.depths(queue)).collect() })
}

pub(crate) async fn queue(context: &Context, request: ShowQueue) -> Result<QueueDetail> {
    let (_, reading) = context.engine.view(&request.scope).await?;
    let queue = find_queue(&reading, &request.queue)?.clone();
    let (drains_in, fills_in) = (queue.drains_in(), queue.fills_in());
    Ok(QueueDetail { observed_at: reading.at, facts: queue.inner.clone(), drains_in, fills_in, queue })
}

pub(super) fn find_queue<'a>(reading: &'a Reading, name: &str) -> Result<&'a QueueRow> {
    let snapshot = reading.snapshot()?;
    snapshot.picture.queue(name).ok_or_else(|| {
        let message = format!("There is no queue {name:?} in the vhost {:?}", snapshot.status.vhost);
        ApiError::new(ErrorCode::NotFound, message).hint("Check its name in the list of queues.")
    })
}

pub(crate) async fn overview(context: &Context, request: GetOverview) -> Result<Overview> {
    let (_, reading) = context.engine.view(&request.scope).await?;
    let snapshot = reading.snapshot()?;
    let note =
        "The user lacks the tag monitoring. Without it RabbitMQ shows only alarms, and the user's own connections.";
    Ok(Overview {
        observed_at: reading.at,
        totals: snapshot.picture.totals.clone(),
        nodes: snapshot.picture.nodes.clone(),
        nodes_note: (!snapshot.may_see_nodes && !snapshot.status.in_memory).then(|| note.into()),
        took: reading.took.as_millis() as u64,
        interval: interval(&reading),
    })
}

fn interval(reading: &Reading) -> u64 {
    (reading.rest(Pace::Viewed) + reading.took).as_millis() as u64
}
