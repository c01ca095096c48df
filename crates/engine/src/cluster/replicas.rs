//! Adds and removes one replica of a quorum queue, and waits until the queue has settled.

use std::time::{Duration, Instant};

use harebell_broker::management::Management;
use harebell_broker::{BrokerError, Deployer};
use harebell_model::cluster::Placed;
use harebell_model::version::BrokerVersion;

const POLL: Duration = Duration::from_millis(200);
/// A queue takes one change of its members at a time, and none while it elects a leader.
const BUSY_PATIENCE: Duration = Duration::from_secs(30);
const COPY_PATIENCE: Duration = Duration::from_secs(600);

type Result<T> = std::result::Result<T, BrokerError>;

pub(super) struct Replicas<'a> {
    pub management: &'a Management,
    pub deployer: &'a Deployer,
    pub version: BrokerVersion,
}

/// Before RabbitMQ 4, a new replica votes at once, so its queue takes no further change until a majority has caught up.
pub(super) async fn learners(management: &Management, version: BrokerVersion, queue: &Placed) -> Result<Vec<String>> {
    if version.major < 4 { Ok(Vec::new()) } else { management.learners(&queue.vhost, &queue.queue.name).await }
}

impl Replicas<'_> {
    pub async fn add(&self, queue: &str, node: &str) -> Result<()> {
        self.insist(|| self.management.add_replica(queue, node, self.version.major < 4)).await?;
        let is_in_step =
            |it: &Placed| it.online.iter().any(|it| it == node) && !it.learners.iter().any(|it| it == node);
        self.until(queue, COPY_PATIENCE, &format!("is still being copied to {node}"), is_in_step).await
    }

    /// The plan has checked the majority too, but a node may have gone since.
    pub async fn remove(&self, queue: &str, node: &str) -> Result<()> {
        let doubt = format!("would have no majority without {node}, so it keeps that replica");
        self.until(queue, BUSY_PATIENCE, &doubt, |it| it.can_spare(node)).await?;
        self.insist(|| self.management.remove_replica(queue, node)).await?;
        self.until(queue, BUSY_PATIENCE, "has not elected a leader yet", |it| !it.has(node) && it.leader.is_some())
            .await
    }

    async fn insist<F: Future<Output = Result<()>>>(&self, change: impl Fn() -> F) -> Result<()> {
        let deadline = Instant::now() + BUSY_PATIENCE;
        loop {
            self.deployer.may_go_on()?;
            match change().await {
                Err(BrokerError::Failed { reason, .. }) if is_passing(&reason) && Instant::now() < deadline => {}
                outcome => return outcome,
            }
            tokio::time::sleep(POLL).await;
        }
    }

    async fn until(&self, queue: &str, patience: Duration, doubt: &str, test: impl Fn(&Placed) -> bool) -> Result<()> {
        let deadline = Instant::now() + patience;
        loop {
            let found = self.management.placed_queue(queue).await?;
            let learners = learners(self.management, self.version, &found).await?;
            if test(&Placed { learners, ..found }) {
                return Ok(());
            } else if Instant::now() > deadline {
                return Err(BrokerError::Occupied { queue: queue.into(), reason: doubt.into() });
            }
            self.deployer.may_go_on()?;
            tokio::time::sleep(POLL).await;
        }
    }
}

fn is_passing(reason: &str) -> bool {
    ["cluster_change_not_permitted", "timeout", "noproc", "no_more_servers"].iter().any(|it| reason.contains(it))
}
