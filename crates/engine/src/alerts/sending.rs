//! Sends one notification. No error holds a webhook's address or its answer, either of which may be a secret.

use std::collections::BTreeMap;
use std::time::Duration;

use harebell_model::alerts::{Channel, Mail, Medium, Notice, Security, Webhook};
use harebell_model::group::Server;
use lettre::address::Envelope;
use lettre::message::{Mailbox, MultiPart, SinglePart};
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::client::{Certificate, Tls, TlsParameters};
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderValue};
use secrecy::{ExposeSecret, SecretString};

use super::secrets;
use crate::connections::api::Password;
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};

const TIMEOUT: Duration = Duration::from_secs(15);

/// With no channel, to the desktop. `typed` has values of its variables that have not been kept.
pub(super) async fn send(
    engine: &Shared,
    solution: &str,
    channel: Option<&Channel>,
    typed: &BTreeMap<String, Password>,
    notice: &Notice,
) -> Result<()> {
    let sending = async {
        let Some(channel) = channel else { return to_desktop(engine, notice).await };
        let secret = async |variable: &Option<String>| match variable {
            Some(variable) if typed.contains_key(variable) => Ok(Some(typed[variable].0.clone())),
            Some(variable) => secrets::find(engine, solution, channel, variable).await.map(Some),
            None => Ok(None),
        };
        match &channel.medium {
            Medium::Webhook(hook) => {
                let (url, authorization) = (secret(&hook.url_env).await?, secret(&hook.authorization_env).await?);
                to_webhook(hook, [url, authorization, secret(&hook.secret_env).await?], notice).await
            }
            Medium::Mail(mail) => to_mail(mail, secret(&mail.smtp.password_env).await?, notice).await,
        }
    };
    let silent = |_| {
        Err(failed(format!("There was no answer in {} s", TIMEOUT.as_secs())).hint("Check the address and the port."))
    };
    tokio::time::timeout(TIMEOUT, sending).await.unwrap_or_else(silent)
}

fn failed(message: String) -> ApiError {
    ApiError::new(ErrorCode::NotificationFailed, message)
}

async fn to_desktop(engine: &Shared, notice: &Notice) -> Result<()> {
    let show = engine.outbox.desktop.get().cloned().ok_or_else(|| {
        ApiError::new(ErrorCode::Unsupported, "Only Harebell's own window can show a notification on the desktop")
            .hint("Open the window, or notify by e-mail or a webhook.")
    })?;
    let (title, text) = (notice.summary(), notice.details());
    let shown = tokio::task::spawn_blocking(move || show(&title, &text)).await.map_err(ApiError::internal)?;
    shown.map_err(|reason| failed(format!("The desktop did not show the notification: {reason}")))
}

async fn to_webhook(
    hook: &Webhook,
    [url, authorization, secret]: [Option<SecretString>; 3],
    notice: &Notice,
) -> Result<()> {
    let url = url.as_ref().map(ExposeSecret::expose_secret).or(hook.url.as_deref()).unwrap_or_default();
    let url = Webhook::parse_url(url).map_err(|reason| failed(format!("The address is not valid: {reason}")))?;
    let unreachable = |error: reqwest::Error| {
        let error = error.without_url();
        let cause = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source()).last();
        failed(format!("The webhook cannot be reached: {}", cause.unwrap_or(&error))).hint("Check its address.")
    };
    // A redirect would take the message, and turn the POST into a GET.
    let client = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none()).user_agent("Harebell");
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']).into();
    let client = if (Server { host, ..Server::default() }).is_loopback() { client.no_proxy() } else { client };
    let (content_type, body) = notice.webhook_body(hook, secret.as_ref().map_or("", |it| it.expose_secret().trim()));
    let mut request = client.build().map_err(unreachable)?.post(url).header(CONTENT_TYPE, content_type).body(body);
    if let Some(authorization) = authorization {
        let value = HeaderValue::from_str(authorization.expose_secret().trim());
        request = request
            .header(AUTHORIZATION, value.map_err(|_| failed("The authorization is not one line of text".into()))?);
    }
    let status = request.send().await.map_err(unreachable)?.status();
    let hint = if status.is_redirection() {
        "Give the address that it redirects to."
    } else {
        "Check its address, its authorization and the format."
    };
    status
        .is_success()
        .then_some(())
        .ok_or_else(|| failed(format!("The webhook answered with HTTP {status}")).hint(hint))
}

async fn to_mail(mail: &Mail, password: Option<SecretString>, notice: &Notice) -> Result<()> {
    let smtp = &mail.smtp;
    let refused = |error: lettre::transport::smtp::Error| {
        failed(format!("The mail server {}:{} did not take the message: {error}", smtp.host, smtp.port()))
            .hint("Check the host, the port, the security and the login.")
    };
    let parameters = || {
        let mut parameters = TlsParameters::builder(smtp.host.clone());
        if let Some(path) = &smtp.ca {
            let pem = std::fs::read(path).map_err(|error| failed(format!("Cannot read {path}: {error}")))?;
            parameters = parameters.add_root_certificate(Certificate::from_pem(&pem).map_err(refused)?);
        }
        parameters.build().map_err(refused)
    };
    let mut transport = AsyncSmtpTransport::<Tokio1Executor>::builder_dangerous(&smtp.host).port(smtp.port()).tls(
        match smtp.security() {
            Security::None => Tls::None,
            Security::StartTls => Tls::Required(parameters()?),
            Security::Tls => Tls::Wrapper(parameters()?),
        },
    );
    if let Some((username, password)) = smtp.username.clone().zip(password) {
        transport = transport.credentials(Credentials::new(username, password.expose_secret().into()));
    }
    let (transport, message) = (transport.build(), message(mail, notice)?);
    let (envelope, text) = (message.envelope(), message.formatted());
    let error = match transport.send_raw(envelope, &text).await {
        // A permanent refusal may be of one address, which must not keep the others from hearing.
        Err(error) if error.is_permanent() && envelope.to().len() > 1 => error,
        outcome => return outcome.map(drop).map_err(refused),
    };
    let mut has_arrived = false;
    for to in envelope.to() {
        let alone = Envelope::new(envelope.from().cloned(), vec![to.clone()]).map_err(ApiError::internal)?;
        match transport.send_raw(&alone, &text).await {
            Ok(_) => has_arrived = true,
            Err(error) => tracing::warn!(%to, %error, "a recipient was refused"),
        }
    }
    has_arrived.then_some(()).ok_or_else(|| refused(error))
}

fn message(mail: &Mail, notice: &Notice) -> Result<Message> {
    let mailbox = |text: &str| {
        text.parse::<Mailbox>().map_err(|error| failed(format!("{text:?} is not an e-mail address: {error}")))
    };
    let own = format!("harebell@{}", gethostname::gethostname().to_string_lossy());
    let from = mail.from.as_ref().or(mail.smtp.username.as_ref().filter(|name| name.contains('@'))).unwrap_or(&own);
    let from = mailbox(from)?;
    // The same id in each attempt lets a mailbox drop a repeat.
    let id = format!("<{}@{}>", notice.id, from.email.domain());
    let builder = Message::builder().message_id(Some(id)).from(from).subject(notice.subject(mail));
    let builder = mail.to.iter().try_fold(builder, |builder, to| mailbox(to).map(|to| builder.to(to)))?;
    let message = match notice.mail_body(mail) {
        (plain, Some(html)) => builder.multipart(MultiPart::alternative_plain_html(plain, html)),
        (plain, None) => builder.singlepart(SinglePart::plain(plain)),
    };
    message.map_err(|error| failed(format!("The message cannot be written: {error}")))
}
