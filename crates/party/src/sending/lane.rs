//! Takes one topic's messages to the broker in order, and sees each through to an answer.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures::future::{BoxFuture, OptionFuture};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use harebell_broker::BrokerError;
use harebell_broker::transfer::{Answer, Outbox, Outcome, TRAVELS_ALONE_BYTES};
use harebell_model::failure;
use harebell_model::message::Message;
use harebell_model::names::UNDELIVERED_KEY;
use harebell_model::rules::TopicRules;
use harebell_model::transport::Transaction;
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio::time::{Instant, MissedTickBehavior};

use super::{FULL, Gate, conclude};
use crate::link::BackOff;
use crate::shared::Shared;
use crate::{Error, Failure, locked};

const TICK: Duration = Duration::from_millis(100);
/// With no transaction: the most messages that wait for the socket.
const UNCONFIRMED: usize = 256;
/// The least time between giving up two channels that were only refused. A full queue looks the same as their fault.
const RENEWAL: Duration = Duration::from_secs(1);

pub(super) struct Job {
    message: Arc<Message>,
    rules: Arc<TopicRules>,
    mode: Transaction,
    answer: Option<super::Answer>,
    /// When it came, and once it has been sent, when that first was.
    since: Instant,
    last_sent: Instant,
    sends: u32,
    _room: OwnedSemaphorePermit,
}

impl Job {
    pub fn new(
        message: Arc<Message>,
        rules: Arc<TopicRules>,
        answer: super::Answer,
        room: OwnedSemaphorePermit,
    ) -> Self {
        let (mode, now) = (rules.transport.transaction, Instant::now());
        let mut job =
            Self { message, rules, mode, answer: Some(answer), since: now, last_sent: now, sends: 0, _room: room };
        if mode == Transaction::None && job.is_large() {
            job.mode = Transaction::Confirms;
        } else if let Some(answer) = job.answer.take_if(|_| mode == Transaction::None) {
            let _ = answer.send(Ok(()));
        }
        job
    }

    /// It may be over the broker's own limit, which closes the channel on all that is under way.
    fn is_large(&self) -> bool {
        self.message.body.len() >= TRAVELS_ALONE_BYTES
    }

    fn may_resend(&self) -> bool {
        self.rules.transport.resubmit_unconfirmed
            && self.since.elapsed() < self.rules.transport.inactivity_timeout.duration()
    }
}

pub(super) struct Lane {
    shared: Arc<Shared>,
    gate: Arc<Gate>,
    /// Both by their number in the order of arrival.
    waiting: BTreeMap<u64, Job>,
    flying: BTreeMap<u64, Job>,
    arrived: u64,
    answers: FuturesUnordered<BoxFuture<'static, (u64, Answer)>>,
    last_answer: Instant,
    outbox: Option<Outbox>,
    opening: Option<BoxFuture<'static, Result<Outbox, Error>>>,
    back_off: BackOff,
    /// The channel has carried a message. The first goes alone, so that a refusal of all is known as such.
    is_proven: bool,
    /// A message on the channel has been taken.
    has_delivered: bool,
    last_renewal: Option<Instant>,
    /// What is under way is one message, and nothing may join it.
    is_alone: bool,
    /// The channel still waits for a commit that has timed out.
    is_stuck: bool,
    /// Ends when the party has moved to another server, for which the outbox is given up once all has been answered.
    dismissal: Option<BoxFuture<'static, ()>>,
    is_dismissed: bool,
    keeping: FuturesUnordered<BoxFuture<'static, ()>>,
}

impl Lane {
    pub fn new(shared: Arc<Shared>, gate: Arc<Gate>) -> Self {
        let (waiting, flying, answers, keeping, back_off) = Default::default();
        let (last_answer, outbox, opening) = (Instant::now(), None, None);
        Self {
            shared,
            gate,
            waiting,
            flying,
            arrived: 0,
            answers,
            last_answer,
            outbox,
            opening,
            back_off,
            is_proven: false,
            has_delivered: false,
            last_renewal: None,
            is_alone: false,
            is_stuck: false,
            dismissal: None,
            is_dismissed: false,
            keeping,
        }
    }

    pub async fn run(mut self, mut arrivals: mpsc::UnboundedReceiver<Job>) {
        let (mut ticks, mut batch, mut is_open) = (tokio::time::interval(TICK), Vec::new(), true);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            self.launch();
            let is_busy = !self.waiting.is_empty() || !self.flying.is_empty();
            if !is_open && !is_busy && self.keeping.is_empty() {
                break;
            }
            tokio::select! {
                biased;
                Some((number, answer)) = self.answers.next() => self.settle(number, answer),
                Some(()) = self.keeping.next() => {}
                Some(opened) = OptionFuture::from(self.opening.as_mut()) => self.opened(opened),
                Some(()) = OptionFuture::from(self.dismissal.as_mut()) => (self.dismissal, self.is_dismissed) = (None, true),
                _ = ticks.tick(), if is_busy => self.expire(),
                count = arrivals.recv_many(&mut batch, UNCONFIRMED), if is_open => {
                    is_open = count > 0;
                    self.waiting.extend((self.arrived..).zip(batch.drain(..)));
                    self.arrived += count as u64;
                }
            }
        }
        retire(&self.shared, self.outbox.take()).await;
    }

    fn launch(&mut self) {
        // On RabbitMQ 3.10, a channel that first meets a quorum queue during an election is refused for good.
        let was_only_refused = self.outbox.is_some() && self.is_proven && !self.has_delivered;
        if was_only_refused && self.last_renewal.is_none_or(|last| last.elapsed() >= RENEWAL) {
            (self.is_dismissed, self.last_renewal) = (true, Some(Instant::now()));
        }
        if self.is_dismissed && self.flying.is_empty() {
            let (shared, old) = (self.shared.clone(), self.outbox.take());
            self.keeping.extend(old.map(|old| async move { retire(&shared, Some(old)).await }.boxed()));
            // Nothing may overtake what the old channel still carries.
            self.is_dismissed = !self.keeping.is_empty();
        }
        if self.is_dismissed {
            return;
        }
        while let Some(next) = self.waiting.first_entry() {
            let job = next.get();
            let Some(outbox) =
                self.outbox.as_ref().filter(|outbox| outbox.mode == job.mode && outbox.is_open() && !self.is_stuck)
            else {
                if self.flying.is_empty() && self.opening.is_none() {
                    let mode = job.mode;
                    self.open(mode);
                }
                return;
            };
            let is_alone = job.is_large() || !self.is_proven || job.mode == Transaction::Transactional;
            let most = match job.mode {
                _ if is_alone || self.is_alone => 1,
                Transaction::None => UNCONFIRMED,
                _ => job.rules.transport.batch_size as usize,
            };
            if self.flying.len() >= most.max(1) || outbox.amqp().blocked().is_some() {
                return;
            }
            let (number, mut job) = next.remove_entry();
            if let Some(objection) = outbox.amqp().objection_to(&job.message.properties) {
                conclude(&self.shared, job.answer, Err(Error::TooLarge(format!("it has {objection}"))));
                continue;
            }
            (job.last_sent, job.sends) = (Instant::now(), job.sends + 1);
            if job.sends == 1 {
                job.since = job.last_sent;
            }
            self.answers.push(outbox.publish(job.message.clone()).map(move |answer| (number, answer)).boxed());
            self.flying.insert(number, job);
            self.is_alone = is_alone;
        }
    }

    fn open(&mut self, mode: Transaction) {
        let (shared, old, not_before) = (self.shared.clone(), self.outbox.take(), self.back_off.until);
        self.answers.clear();
        (self.dismissal, self.is_dismissed) = (None, false);
        self.opening = Some(Box::pin(async move {
            retire(&shared, old).await;
            OptionFuture::from(not_before.map(tokio::time::sleep_until)).await;
            Ok(Outbox::open(&shared.broker()?.sending.get().await?, mode).await?)
        }));
    }

    fn opened(&mut self, opened: Result<Outbox, Error>) {
        *locked(&self.gate.outage) = opened.as_ref().err().map(Error::to_string);
        if opened.is_err() {
            self.back_off.lengthen();
        }
        self.dismissal = opened.as_ref().ok().map(|it| it.amqp().dismissal().clone().cancelled_owned().boxed());
        (self.outbox, self.opening) = (opened.ok(), None);
        (self.is_proven, self.has_delivered, self.is_stuck) = (false, false, false);
    }

    fn settle(&mut self, number: u64, answer: Answer) {
        // An answer that comes after its time-out still spares a resend.
        let late = || matches!(answer, Answer::Taken).then(|| self.waiting.remove(&number))?;
        let Some(job) = self.flying.remove(&number).or_else(late) else { return };
        match answer {
            Answer::Taken | Answer::Refused => {
                let is_taken = matches!(answer, Answer::Taken);
                self.has_delivered |= is_taken;
                (self.last_answer, self.is_proven, self.back_off) = (Instant::now(), true, BackOff::default());
                self.gate.note(is_taken);
                if is_taken { conclude(&self.shared, job.answer, Ok(())) } else { self.keep(job, None) }
            }
            Answer::Rejected(cause) if self.is_alone && job.sends == 1 => {
                let error = match cause {
                    BrokerError::Failed { reason, .. } if reason.contains("message size") => Error::TooLarge(reason),
                    cause => Error::NotSent { topic: job.message.routing_key.clone(), reason: cause.to_string() },
                };
                conclude(&self.shared, job.answer, Err(error));
            }
            Answer::Rejected(cause) if self.is_alone => self.keep(job, Some(cause.to_string())),
            Answer::Rejected(cause) | Answer::Lost(cause) => {
                self.back_off.lengthen();
                self.unanswered(number, job, cause.to_string());
            }
        }
    }

    fn unanswered(&mut self, number: u64, job: Job, reason: String) {
        if job.may_resend() {
            self.waiting.insert(number, job);
        } else {
            self.keep(job, Some(reason));
        }
    }

    /// A blocked broker will answer once it can, so only the longer time-out runs meanwhile.
    fn expire(&mut self) {
        let (now, pressure) = (Instant::now(), self.shared.sending.pressure(self.shared.broker.as_ref()));
        let is_blocked = self.outbox.as_ref().is_some_and(|outbox| outbox.amqp().blocked().is_some());
        let quiet = |job: &Job| {
            let cause = pressure.as_ref().map(|pressure| format!(" ({pressure})")).unwrap_or_default();
            format!("nothing came in {}{cause}", job.rules.transport.inactivity_timeout)
        };
        let is_overdue = |_: &u64, job: &mut Job| {
            let transport = &job.rules.transport;
            if is_blocked || job.mode == Transaction::None {
                job.last_sent = now;
                return now > job.since + transport.inactivity_timeout.duration();
            }
            now > job.last_sent + transport.confirm_timeout.duration()
        };
        for (number, job) in self.flying.extract_if(.., is_overdue).collect::<Vec<_>>() {
            // Any command during a commit would make the broker close the connection.
            self.is_stuck |= job.mode == Transaction::Transactional;
            let timeout = job.rules.transport.confirm_timeout;
            let reason = if is_blocked || job.sends > 1 { quiet(&job) } else { format!("nothing came in {timeout}") };
            self.unanswered(number, job, reason);
        }
        let last_answer = self.last_answer;
        let is_stale = |_: &u64, job: &mut Job| {
            now > job.since.max(last_answer) + job.rules.transport.inactivity_timeout.duration()
        };
        for (_, job) in self.waiting.extract_if(.., is_stale).collect::<Vec<_>>() {
            let (topic, reason) = (job.message.routing_key.clone(), quiet(&job));
            match job.sends {
                0 => conclude(&self.shared, job.answer, Err(Error::NotSent { topic, reason })),
                _ => self.keep(job, Some(reason)),
            }
        }
    }

    /// Tries to put a copy in the Undelivered queue, and then tells the caller. With no `silence`, it was refused.
    fn keep(&mut self, job: Job, silence: Option<String>) {
        let shared = self.shared.clone();
        self.keeping.push(Box::pin(async move {
            let Job { message, rules, answer, sends, _room, .. } = job;
            let failure = match &silence {
                Some(reason) => Failure::because(failure::UNANSWERED, format!("The broker did not answer: {reason}")),
                None => Failure::because(failure::REFUSED, FULL),
            };
            let (topic, exchange) = (message.routing_key.clone(), shared.names.dead_letter_exchange(&rules.name));
            let copy = Message {
                exchange,
                routing_key: UNDELIVERED_KEY.into(),
                ..shared.failed_copy(&message, &topic, failure, sends)
            };
            let patience = rules.transport.confirm_timeout.duration();
            let keeping = OptionFuture::from(shared.broker.as_ref().map(|broker| broker.forward(copy, patience)));
            let kept = keeping.await == Some(Outcome::Delivered);
            let error = match silence {
                Some(reason) => Error::Unanswered { topic, reason, kept },
                None => Error::Refused { topic, kept },
            };
            conclude(&shared, answer, Err(error));
        }));
    }
}

/// With no transaction, a channel that does not close in order is the only sign that messages were turned away.
async fn retire(shared: &Shared, outbox: Option<Outbox>) {
    let Some(outbox) = outbox.filter(|outbox| outbox.amqp().is_connected()) else { return };
    if outbox.mode != Transaction::None {
        return;
    }
    if let Err(error) = outbox.close().await {
        shared.sending.unheard.note(error.into());
    }
}
