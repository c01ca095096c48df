//! Command lines for RabbitMQ's own tools, quoted for a POSIX shell.

pub(super) struct Commands<'a> {
    /// A running node, to send them to.
    pub node: &'a str,
    pub vhost: &'a str,
}

impl Commands<'_> {
    pub fn on_replica(&self, tool: &str, verb: &str, queue: &str, node: &str) -> String {
        let end_of_options = queue.starts_with('-').then_some("--");
        let words = [verb, "--vhost", self.vhost].into_iter().chain(end_of_options).chain([queue, node]);
        self.line(tool, &words.collect::<Vec<_>>())
    }

    pub fn line(&self, tool: &str, words: &[&str]) -> String {
        let host = self.node.rsplit('@').next().unwrap_or_default();
        let start = [tool, "--node", self.node].into_iter().chain(host.contains('.').then_some("--longnames"));
        quoted(start.chain(words.iter().copied()))
    }
}

pub(super) fn quoted<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    // Only a NUL is refused, and it is allowed here.
    shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default()
}
