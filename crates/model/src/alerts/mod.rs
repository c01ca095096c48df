//! Alert rules, the channels that they notify, and what is said there.

mod channel;
mod evaluation;
mod notice;
mod rule;
mod template;

pub use self::channel::{Channel, DESKTOP, Mail, Medium, Security, Smtp, Webhook, WebhookFormat};
pub use self::evaluation::{Change, Evaluator, Firing};
pub use self::notice::{Item, Notice, NoticeState};
pub use self::rule::{AlertRule, AlertSeverity, ready_made};
pub use self::template::{DEFAULT_BODY, DEFAULT_HTML, DEFAULT_SUBJECT, PLACEHOLDERS};
