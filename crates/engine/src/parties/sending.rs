//! Sends messages as a party, pipelined and at a rate.

use std::collections::VecDeque;
use std::time::Duration;

use harebell_model::limits;
use harebell_model::routing::Sample;
use harebell_party::{Error, Outgoing, Party, Receipt, hosting};
use harebell_store::audit::AuditAction;
use tokio::time::Instant;

use super::api::{SendMessages, Sent};
use super::{clients, memory};
use crate::dispatch::Context;
use crate::error::{ApiError, Result};
use crate::jobs::{Job, check_rate};

/// Also the most that can follow a refused message.
const UNDER_WAY: usize = 256;

pub(crate) async fn send(context: &Context, request: SendMessages) -> Result<Sent> {
    let SendMessages { scope, job, party, topic, headers, properties, body, size, count, rate } = request;
    check_rate(rate)?;
    let body = match (body, size) {
        (Some(_), Some(_)) => return Err(ApiError::invalid_request("give a body or a size, not both".into())),
        (Some(body), None) => body.into_bytes()?,
        (None, size) if size.is_some_and(|size| size as usize > limits::BODY_BYTES) => {
            return Err(ApiError::invalid_request(format!("a body has at most {} bytes", limits::BODY_BYTES)));
        }
        (None, size) => vec![b'x'; size.unwrap_or(0) as usize],
    };
    let properties =
        Sample { headers, properties, ..Sample::default() }.wire_properties().map_err(ApiError::invalid_request)?;
    let (target, job) = (context.target(&scope).await?, Job::begin(context, job)?);
    let detail = format!("{topic}, as {party}");
    let open = clients::find(context, &target.key, &party).ok();
    let party = match &open {
        Some(client) => client.party.clone(),
        None => job.unless_cancelled(super::join(&context.engine, &target, &party)).await?,
    };
    let message = hosting::outgoing(properties, body);
    let outcome = Batch { job: &job, total: count.unwrap_or(1), report: Sent::default() }
        .run(&party, &topic, message, rate)
        .await;
    let late = if open.is_none() { job.unless_cancelled(async { Ok(party.drain().await?) }).await.err() } else { None };
    let mut report = outcome?;
    context.audit(&target.key, AuditAction::Send.with(detail).counting(report.sent)).await?;
    report.error = report.error.or(late.filter(|_| !report.cancelled));
    report
        .warnings
        .extend(hosting::rules(&party).to_send(&topic).ok().and_then(|(topic, _)| memory::warning(context, topic)));
    Ok(report)
}

struct Batch<'a> {
    job: &'a Job<'a>,
    total: u64,
    report: Sent,
}

impl Batch<'_> {
    /// An error means that nothing was sent.
    async fn run(mut self, party: &Party, topic: &str, message: Outgoing, rate: Option<f64>) -> Result<Sent> {
        let (start, stop, mut receipts) = (Instant::now(), self.job.stop.clone(), VecDeque::new());
        let sending = async {
            for index in 0..self.total {
                let due = rate
                    .map(|rate| start + Duration::from_secs_f64(index as f64 / rate))
                    .filter(|due| *due > Instant::now());
                while receipts.len() >= if due.is_some() { 1 } else { UNDER_WAY } {
                    self.hear(party, &mut receipts).await;
                }
                if self.report.error.is_some() {
                    break;
                } else if let Some(due) = due {
                    tokio::time::sleep_until(due).await;
                }
                match party.submit(topic, message.clone()).await {
                    Ok(receipt) => receipts.push_back(receipt),
                    Err(error) if index == 0 => return Err(error),
                    Err(error) => self.report.error = Some(error.into()),
                }
            }
            Ok(())
        };
        let is_complete = stop.run_until_cancelled(sending).await.transpose()?.is_some();
        // After a cancellation, only for as long as a healthy broker takes.
        let patience = async {
            stop.cancelled().await;
            tokio::time::sleep(Duration::from_secs(2)).await;
        };
        let hearing = async {
            while !receipts.is_empty() {
                self.hear(party, &mut receipts).await;
            }
        };
        tokio::select! { () = hearing => {}, () = patience => {} }
        if !receipts.is_empty() {
            self.report.warnings.push(format!("{} more had no answer yet, and may still arrive", receipts.len()));
        }
        Ok(Sent {
            seconds: start.elapsed().as_secs_f64(),
            cancelled: !is_complete || !receipts.is_empty(),
            ..self.report
        })
    }

    /// Waits a moment for the oldest answer, and says why if it is held up.
    async fn hear(&mut self, party: &Party, receipts: &mut VecDeque<Receipt>) {
        let Some(oldest) = receipts.front_mut() else { return };
        let Ok(outcome) = tokio::time::timeout(Duration::from_millis(500), oldest).await else {
            let label =
                party.status().pressure.map_or("Waiting for the broker".into(), |pressure| pressure.to_string());
            return self.job.progress(&label, self.report.sent, Some(self.total));
        };
        receipts.pop_front();
        match outcome {
            Ok(()) => self.report.sent += 1,
            Err(error) => {
                self.report.undelivered += 1;
                self.report.kept += u64::from(matches!(
                    error,
                    Error::Refused { kept: true, .. } | Error::Unanswered { kept: true, .. }
                ));
                self.report.error.get_or_insert(error.into());
            }
        }
        self.job.progress("Sending", self.report.sent, Some(self.total));
    }
}
