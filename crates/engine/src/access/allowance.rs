//! Counts what each caller has used of a limit, in a window of time that starts with the first use.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::jobs::locked;

/// Past this many callers in one window, a new one waits. Otherwise names that are made up would fill the memory.
const MOST_CALLERS: usize = 100_000;

pub struct Allowance {
    most: u32,
    window: Duration,
    used: Mutex<Used>,
}

struct Used {
    by_caller: HashMap<String, (Instant, u32)>,
    swept: Instant,
}

impl Allowance {
    pub fn new(most: u32, window: Duration) -> Self {
        Self { most, window, used: Mutex::new(Used { by_caller: HashMap::new(), swept: Instant::now() }) }
    }

    /// The error is how long to wait.
    pub fn take(&self, caller: &str) -> Result<(), Duration> {
        let (Used { by_caller, swept }, now) = (&mut *locked(&self.used), Instant::now());
        if now - *swept > self.window {
            by_caller.retain(|_, (start, _)| now - *start < self.window);
            *swept = now;
        }
        if by_caller.len() >= MOST_CALLERS && !by_caller.contains_key(caller) {
            return Err(self.window);
        }
        let (start, count) = by_caller.entry(caller.into()).or_insert((now, 0));
        if *count == 0 || now - *start >= self.window {
            (*start, *count) = (now, 0);
        }
        if *count >= self.most {
            return Err(self.window - (now - *start));
        }
        *count += 1;
        Ok(())
    }

    pub(super) fn give_back(&self, caller: &str) {
        if let Some((_, count)) = locked(&self.used).by_caller.get_mut(caller) {
            *count = count.saturating_sub(1);
        }
    }

    pub(super) fn forget(&self, is_forgotten: impl Fn(&str) -> bool) {
        locked(&self.used).by_caller.retain(|caller, _| !is_forgotten(caller));
    }

    /// One machine can have a whole /64 of IPv6 addresses.
    pub fn network(address: IpAddr) -> String {
        match address.to_canonical() {
            IpAddr::V4(address) => address.to_string(),
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).to_string(),
        }
    }
}
