use std::time::{Duration, Instant};

/// Generous, since only a failing test waits it out.
pub(crate) const DEADLINE: Duration = Duration::from_secs(90);
pub(crate) const INTERVAL: Duration = Duration::from_millis(50);

/// Polls until `probe` gives a value, and panics with `what` at the deadline.
pub async fn eventually<T>(what: &str, probe: impl AsyncFnMut() -> Option<T>) -> T {
    within(DEADLINE, what, probe).await
}

pub async fn within<T>(patience: Duration, what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + patience;
    loop {
        if let Some(value) = probe().await {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        tokio::time::sleep(INTERVAL).await;
    }
}
