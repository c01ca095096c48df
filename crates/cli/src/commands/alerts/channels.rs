//! Where notifications go, and what became of them.

use clap::{Args, Subcommand};
use harebell_engine::api::*;
use serde_json::json;

use crate::commands::design::{self, save};
use crate::output::{or_dash, table, time, word};
use crate::prompt;
use crate::session::Session;

#[derive(Subcommand)]
pub enum Command {
    /// List the channels
    List,
    /// Add a webhook, or change the one of this name. An empty value clears a field
    Webhook(WebhookFields),
    /// Add an e-mail channel, or change the one of this name. An empty value clears a field
    Mail(MailFields),
    /// Send a test notification
    Test { name: String },
    /// Keep the value of one of a channel's variables in the keychain. It is asked for, or read from standard input
    Secret { name: String, variable: String },
    /// List the notifications, first those that have not arrived
    Deliveries {
        #[arg(long, value_name = "N", default_value_t = 30)]
        limit: u32,
    },
    /// Try a notification that has failed again now
    Retry { id: i64 },
    /// Stop trying a notification
    Dismiss { id: i64 },
    #[command(flatten)]
    Change(design::Change),
}

#[derive(Args)]
pub struct WebhookFields {
    name: String,
    #[arg(long)]
    url: Option<String>,
    /// The variable that holds the address, where that is a secret
    #[arg(long, value_name = "VARIABLE", conflicts_with = "url")]
    url_env: Option<String>,
    /// The variable that holds an Authorization header
    #[arg(long, value_name = "VARIABLE")]
    authorization_env: Option<String>,
    /// The variable that holds what {{secret}} stands for in the body
    #[arg(long, value_name = "VARIABLE")]
    secret_env: Option<String>,
    #[arg(long, value_name = "json|slack|teams|form", value_parser = WebhookFormat::from_word)]
    format: Option<WebhookFormat>,
    /// A template in place of the format's own body
    #[arg(long, value_name = "TEMPLATE")]
    body: Option<String>,
}

#[derive(Args)]
pub struct MailFields {
    name: String,
    #[arg(long)]
    host: Option<String>,
    #[arg(long)]
    port: Option<u16>,
    #[arg(long, value_name = "starttls|tls|none", value_parser = Security::from_word)]
    security: Option<Security>,
    #[arg(long, value_name = "NAME")]
    username: Option<String>,
    #[arg(long, value_name = "VARIABLE")]
    password_env: Option<String>,
    /// A PEM file with the authority that signed the server's certificate
    #[arg(long, value_name = "FILE")]
    ca: Option<String>,
    #[arg(long, value_name = "ADDRESS")]
    from: Option<String>,
    /// It may be repeated
    #[arg(long, value_name = "ADDRESS")]
    to: Option<Vec<String>>,
    #[arg(long, value_name = "true|false", num_args = 0..=1, default_missing_value = "true")]
    html: Option<bool>,
    #[arg(long, value_name = "TEMPLATE")]
    subject: Option<String>,
    #[arg(long, value_name = "TEMPLATE")]
    body: Option<String>,
}

pub async fn run(session: &Session, command: Command) -> Result<(), ApiError> {
    let (design, scope, output) =
        (session.run(GetDesign { solution: session.solution() }).await?, session.scope(), session.output);
    let solution = &design.solution;
    let find = |name: &str| {
        let missing = ApiError::new(ErrorCode::NotFound, format!("There is no channel {name}"))
            .hint("`harebell channel list` lists them.");
        solution.channel(name).cloned().ok_or(missing)
    };
    // Under a name that a channel of the other kind has, it is refused as a second one.
    let put = |name: &str, medium: Medium| {
        let channel = Channel { name: name.into(), medium };
        let is_same_kind =
            |old: &Channel| std::mem::discriminant(&old.medium) == std::mem::discriminant(&channel.medium);
        if solution.channel(name).is_some_and(is_same_kind) {
            Edit::SetChannel { channel }
        } else {
            Edit::AddChannel { channel }
        }
    };
    let edit = match command {
        Command::Webhook(fields) => put(&fields.name, fields.over(solution.channel(&fields.name))),
        Command::Mail(fields) => put(&fields.name, fields.over(solution.channel(&fields.name))),
        Command::Change(change) => change.of(|name| Element::Channel { name }),
        Command::List => return output.result(&json!({ "channels": solution.channels }), |_| list(&solution.channels)),
        Command::Secret { name, variable } => return keep_secret(session, find(&name)?, variable).await,
        Command::Test { name } => {
            // A channel is the same in every group, so there is no need to choose one.
            let scope =
                Scope { group: scope.group.or(solution.groups.first().map(|group| group.name.clone())), ..scope };
            let channel = (name != DESKTOP).then(|| find(&name)).transpose()?;
            let done = session.run(TestChannel { scope, channel, secrets: None }).await?;
            return output.result(&done, |_| vec![format!("{name} took the test notification.")]);
        }
        Command::Deliveries { limit } => {
            return output.result(&session.run(ListDeliveries { scope, limit: Some(limit) }).await?, deliveries);
        }
        Command::Retry { id } => {
            return output.result(&session.run(RetryDelivery { scope, id, dismiss: false }).await?, |_| {
                vec!["It has arrived.".into()]
            });
        }
        Command::Dismiss { id } => {
            return output.result(&session.run(RetryDelivery { scope, id, dismiss: true }).await?, |_| {
                vec!["It will not be tried again.".into()]
            });
        }
    };
    save(session, edit, Some(design.revision)).await
}

fn list(channels: &[Channel]) -> Vec<String> {
    let rows = channels.iter().map(|channel| {
        let (kind, to) = match &channel.medium {
            Medium::Webhook(hook) => (format!("webhook ({})", hook.format), channel.destination()),
            Medium::Mail(mail) => {
                ("e-mail".into(), format!("{} through {}", mail.to.join(", "), channel.destination()))
            }
        };
        [channel.name.clone(), kind, to]
    });
    table(
        ["CHANNEL", "KIND", "TO"],
        &[],
        [[DESKTOP, "built in", "where the window is open"].map(String::from)].into_iter().chain(rows),
    )
}

fn deliveries(list: &Deliveries) -> Vec<String> {
    let rows = list.deliveries.iter().map(|it| {
        let next = or_dash((it.state == DeliveryState::Pending).then(|| time(it.due_at)));
        [
            it.id.to_string(),
            time(it.created_at),
            it.channel.clone(),
            word(&it.state),
            it.attempts.to_string(),
            next,
            it.summary.clone(),
            or_dash(it.error.as_ref()),
        ]
    });
    let header = ["ID", "MADE", "CHANNEL", "STATE", "TRIES", "NEXT", "NOTIFICATION", "ERROR"];
    if list.deliveries.is_empty() {
        vec!["There has been no notification.".into()]
    } else {
        table(header, &[0, 4], rows)
    }
}

async fn keep_secret(session: &Session, channel: Channel, variable: String) -> Result<(), ApiError> {
    let value = session.unless_stopped(prompt::password()).await?;
    let kept =
        session.run(SetSecret { solution: session.solution(), channel, variable: variable.clone(), value }).await?;
    if kept.kept_in == KeptIn::Memory {
        // Memory ends with this process, so to report success would mislead.
        return Err(ApiError::new(ErrorCode::Unsupported, "There is no keychain to keep it")
            .hint(format!("Set {variable} before you start Harebell.")));
    }
    session.output.result(&kept, |_| vec!["The keychain has it.".into()])
}

/// Each that is given replaces its field, and an empty one clears it.
pub(super) fn set_texts<const N: usize>(fields: [(&Option<String>, &mut Option<String>); N]) {
    for (given, field) in fields.into_iter().filter(|(given, _)| given.is_some()) {
        *field = given.clone().filter(|text| !text.is_empty());
    }
}

impl WebhookFields {
    fn over(&self, old: Option<&Channel>) -> Medium {
        let mut hook = if let Some(Channel { medium: Medium::Webhook(hook), .. }) = old {
            hook.clone()
        } else {
            Webhook::default()
        };
        if self.url.is_some() || self.url_env.is_some() {
            (hook.url, hook.url_env) = (None, None);
        }
        set_texts([
            (&self.url, &mut hook.url),
            (&self.url_env, &mut hook.url_env),
            (&self.authorization_env, &mut hook.authorization_env),
            (&self.secret_env, &mut hook.secret_env),
            (&self.body, &mut hook.body),
        ]);
        Medium::Webhook(Webhook { format: self.format.unwrap_or(hook.format), ..hook })
    }
}

impl MailFields {
    fn over(&self, old: Option<&Channel>) -> Medium {
        let mut mail =
            if let Some(Channel { medium: Medium::Mail(mail), .. }) = old { mail.clone() } else { Mail::default() };
        let smtp = &mut mail.smtp;
        self.host.iter().for_each(|host| smtp.host.clone_from(host));
        (smtp.port, smtp.security) = (self.port.or(smtp.port), self.security.or(smtp.security));
        set_texts([
            (&self.username, &mut smtp.username),
            (&self.password_env, &mut smtp.password_env),
            (&self.ca, &mut smtp.ca),
        ]);
        set_texts([(&self.from, &mut mail.from), (&self.subject, &mut mail.subject), (&self.body, &mut mail.body)]);
        Medium::Mail(Mail { to: self.to.clone().unwrap_or(mail.to), html: self.html.unwrap_or(mail.html), ..mail })
    }
}
