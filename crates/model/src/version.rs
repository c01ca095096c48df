//! RabbitMQ's version, as far as it changes what can be deployed.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BrokerVersion {
    pub major: u32,
    pub minor: u32,
}

impl BrokerVersion {
    /// The first with at-least-once dead-lettering, without which a quorum queue can lose a failed message.
    pub const OLDEST_SUPPORTED: Self = Self::new(3, 10);

    /// What a design is judged by, until its broker is known.
    pub const CURRENT: Self = Self::new(4, 2);

    pub const fn new(major: u32, minor: u32) -> Self {
        Self { major, minor }
    }

    /// Reads `4.2.5`, `3.13.0-rc.1` and the like.
    pub fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty());
        Some(Self::new(numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?))
    }

    pub fn has_lazy_queues(self) -> bool {
        self < Self::new(3, 12)
    }

    pub fn has_predeclared_shovels(self) -> bool {
        self.major >= 4
    }

    pub fn has_mirroring(self) -> bool {
        self.major < 4
    }
}

impl std::fmt::Display for BrokerVersion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}
