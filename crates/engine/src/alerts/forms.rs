//! Tries rules and channels before they are saved.

use harebell_model::alerts::{self, AlertRule, AlertSeverity, Item, Medium, Notice, NoticeState};
use harebell_model::diagnostic::Diagnostic;
use harebell_model::monitor::{Metric, Picture, Source, Unit};
use harebell_model::solution::Element;
use harebell_model::validate::{check_channel as check, check_rule};

use super::api::*;
use super::{secrets, sending};
use crate::dispatch::{Context, Done};
use crate::error::{ApiError, Result};
use crate::scope::Target;

const EXAMPLES: usize = 5;

pub(crate) async fn form(_: &Context, _: GetAlertForm) -> Result<AlertForm> {
    Ok(AlertForm {
        ready_made: alerts::ready_made(),
        placeholders: alerts::PLACEHOLDERS.into_iter().map(|(name, help)| Placeholder { name, help }).collect(),
        subject: alerts::DEFAULT_SUBJECT,
        body: alerts::DEFAULT_BODY,
        html: alerts::DEFAULT_HTML,
    })
}

pub(crate) async fn try_rule(context: &Context, request: TryRule) -> Result<RuleTrial> {
    let (target, mut rule, mut diagnostics) = (context.target(&request.scope).await?, request.rule, Vec::new());
    if let Some(text) = request.threshold {
        let unit = rule.measure().map_or(Unit::Count, |measure| measure.unit);
        let (key, side) = if rule.below.is_some() { ("below", &mut rule.below) } else { ("above", &mut rule.above) };
        match unit.parse(&text) {
            Ok(threshold) => *side = Some(threshold),
            Err(reason) => {
                diagnostics.push(Diagnostic::error("invalid_value", &Element::alert(&rule.name), reason).key(key))
            }
        }
    }
    let (is_read, mut others) = (diagnostics.is_empty(), Vec::new());
    check_rule(&target.revision.solution, &rule, &mut others);
    diagnostics
        .extend(others.into_iter().filter(|it| is_read || !matches!(it.key.as_deref(), Some("above" | "below"))));
    let reading = context.engine.view(&request.scope).await?.1;
    let coverage = reading.snapshot().ok().map(|snapshot| coverage(&rule, &snapshot.picture));
    Ok(RuleTrial { scope: rule.scope(), condition: rule.condition(), rule, diagnostics, coverage })
}

fn coverage(rule: &AlertRule, picture: &Picture) -> Coverage {
    let covered = picture.subjects(rule.source).into_iter().filter(|subject| rule.covers(*subject));
    let figures = covered.map(|subject| {
        let value = subject.figure(rule.metric);
        EntityFigure {
            entity: subject.name().into(),
            value,
            breached: value.is_some_and(|value| rule.is_breached_by(value)),
        }
    });
    let mut examples: Vec<_> = figures.collect();
    examples.sort_by_key(|it| !it.breached);
    let count = |is: fn(&&EntityFigure) -> bool| examples.iter().filter(is).count();
    let (entities, breached, unknown) = (examples.len(), count(|it| it.breached), count(|it| it.value.is_none()));
    examples.truncate(EXAMPLES);
    Coverage { entities, breached, unknown, examples }
}

pub(crate) async fn check_channel(context: &Context, request: CheckChannel) -> Result<ChannelCheck> {
    let (target, channel) = (context.target(&request.scope).await?, &request.channel);
    let (diagnostics, mut secrets) = (check(channel), Vec::new());
    for variable in channel.variables() {
        let known = secrets::find(context, &target.key.solution, channel, variable).await.is_ok();
        secrets.push(SecretState { variable: variable.into(), known });
    }
    let notice = Notice { state: NoticeState::Firing, ..example(&target) };
    let (subject, body) = match &channel.medium {
        _ if diagnostics.iter().any(|it| matches!(it.key.as_deref(), Some("subject" | "body"))) => {
            (None, String::new())
        }
        Medium::Webhook(hook) => (None, notice.webhook_body(hook, "SECRET").1),
        Medium::Mail(mail) => {
            let (plain, html) = notice.mail_body(mail);
            (Some(notice.subject(mail)), html.unwrap_or(plain))
        }
    };
    Ok(ChannelCheck { diagnostics, secrets, subject, body })
}

pub(crate) async fn test_channel(context: &Context, request: TestChannel) -> Result<Done> {
    let (target, channel) = (context.target(&request.scope).await?, request.channel.as_ref());
    if let Some((_, reason)) = channel.and_then(|channel| channel.problems().into_iter().next()) {
        return Err(ApiError::invalid_request(reason));
    }
    let file = channel.and_then(|channel| harebell_model::access::file_of_channel(&channel.medium));
    context.require_known_files(Some(&target.revision.solution), file)?;
    let (solution, typed) = (&target.key.solution, request.secrets.unwrap_or_default());
    sending::send(context, solution, channel, &typed, &example(&target)).await?;
    if let Some(channel) = channel {
        context.store.hurry_deliveries(solution, &channel.name).await?;
    }
    Ok(Done {})
}

fn example(target: &Target) -> Notice {
    Notice {
        id: uuid::Uuid::new_v4().to_string(),
        state: NoticeState::Test,
        severity: AlertSeverity::Warning,
        rule: "Example backlog".into(),
        condition: "Ready above 1000 for 2m".into(),
        solution: target.revision.solution.name.clone(),
        group: target.group.name.clone(),
        source: Source::Queue,
        metric: Metric::Ready,
        at: harebell_store::now(),
        count: 1,
        alerts: vec![Item {
            id: 0,
            entity: "example".into(),
            value: Some(1_234.0),
            cause: Some("This is only an example".into()),
        }],
    }
}
