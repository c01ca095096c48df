//! The largest input that is accepted. Each limit is far above real use, and is stated in the manual.

pub const FILE_BYTES: usize = 16 << 20;
/// Topics, subtopics, parties, subscriptions, rows of conditions, groups and routing tests together.
pub const ELEMENTS: usize = 50_000;
/// Exchanges, queues, bindings and policies together.
pub const PLAIN_OBJECTS: usize = 50_000;
/// Each is tried on every name.
pub const POLICIES: usize = 1_000;
pub const GROUPS: usize = 100;
pub const LINKS: usize = 500;
/// Of all links together. Each may be compared with each, in search of a loop.
pub const LINK_PATTERNS: usize = 1_000;
pub const ROUTING_TESTS: usize = 1_000;
/// The body, headers and properties of one sample message.
pub const SAMPLE_BYTES: usize = 256 << 10;
pub const CONDITION_DEPTH: usize = 32;
/// The text of one regular expression, JSONPath or XPath.
pub const EXPRESSION_BYTES: usize = 2_000;
/// Brackets within one of those.
pub const EXPRESSION_DEPTH: usize = 8;
/// What one regular expression may compile to.
pub const REGEX_PROGRAM_BYTES: usize = 2 << 20;
/// In one solution. Each takes time to compile.
pub const REGEXES: usize = 500;
/// Nodes that one XPath may visit in one body.
pub const XPATH_STEPS: usize = 2_000_000;
/// AMQP's limit on a name or a routing key.
pub const NAME_BYTES: usize = 255;
/// The body of a message that a party sends: what RabbitMQ 4 takes by default.
pub const BODY_BYTES: usize = 16 << 20;
/// Its properties and headers. Half of a frame, which leaves room for what is added when it fails.
pub const HEADER_BYTES: usize = 64 << 10;
/// The error that a failed message carries.
pub const ERROR_BYTES: usize = 8 << 10;
/// Tables and arrays within one header.
pub const HEADER_DEPTH: usize = 24;
/// What a compressed body may open to.
pub const OPENED_BYTES: usize = 16 << 20;
/// The body of an edited or imported failed message: what RabbitMQ 3 takes by default.
pub const STORED_BODY_BYTES: usize = 128 << 20;
pub const SEARCH_BYTES: usize = 1_000;
pub const NOTE_BYTES: usize = 10_000;
pub const ALERT_RULES: usize = 1_000;
pub const CHANNELS: usize = 100;
/// Of one mail channel.
pub const RECIPIENTS: usize = 50;
pub const TEMPLATE_BYTES: usize = 32 << 10;
/// In one template.
pub const PLACEHOLDERS: usize = 100;
