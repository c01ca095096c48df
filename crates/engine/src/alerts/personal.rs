//! Users' subscriptions and private rules. They are no part of the design, and hold while the user may view the group.

use std::collections::{BTreeMap, HashMap};

use harebell_model::access::{Reach, Role, personal, split_personal};
use harebell_model::alerts::{AlertRule, Channel, DESKTOP, Mail, Medium, Notice};
use harebell_model::solution::Solution;
use harebell_model::validate::check_rule;
use harebell_store::groups::GroupKey;
use harebell_store::users::User;

use super::api::*;
use super::{announce_change, sending};
use crate::dispatch::Context;
use crate::engine::{Event, Shared};
use crate::error::{ApiError, ErrorCode, Result};
use crate::jobs::locked;
use crate::scope::Target;

const MOST_RULES: usize = 20;
const DEED: &str = "Subscribing, or keeping a private rule,";

/// Of all users, for an evaluation. Rules and channels have their personal names.
#[derive(Default)]
pub(crate) struct Personal {
    pub rules: Vec<AlertRule>,
    /// By rule.
    pub(super) channels: HashMap<String, Vec<String>>,
}

impl Personal {
    pub async fn of(engine: &Shared, key: &GroupKey) -> Result<Self> {
        let mut users = engine.store.users().await?;
        users.retain(|user| may_view(user, key));
        if users.is_empty() {
            return Ok(Self::default());
        }
        let names: HashMap<_, _> = users.iter().map(|user| (user.id, &user.name)).collect();
        let rules = engine.store.private_rules(key).await?.into_iter().filter(|it| names.contains_key(&it.user));
        let mut channels: HashMap<_, Vec<_>> = HashMap::new();
        for it in engine.store.subscriptions(key).await? {
            channels.entry(it.rule).or_default().extend(names.get(&it.user).map(|user| personal(&it.channel, user)));
        }
        Ok(Self { rules: rules.map(|it| it.rule.0).filter(|rule| rule.enabled).collect(), channels })
    }
}

fn may_view(user: &User, key: &GroupKey) -> bool {
    !user.disabled && user.grants.0.iter().any(|it| it.allows(Role::Viewer, Reach::Group(&key.solution, &key.group)))
}

/// An e-mail channel lends its server and its templates, and the user is the only recipient.
pub(super) async fn send(
    engine: &Shared,
    key: &GroupKey,
    channel: Option<&Channel>,
    user: &str,
    notice: &Notice,
) -> Result<()> {
    let gone = |message: String| ApiError::new(ErrorCode::NotFound, message);
    let found = engine.store.user(user).await?.filter(|user| may_view(user, key));
    let user = found.ok_or_else(|| gone(format!("{user} may no longer view the group")))?;
    let notice = &Notice { rule: split_personal(&notice.rule).0.into(), ..notice.clone() };
    match (channel, user.email) {
        (None, _) if locked(&engine.access.windows).contains(&user.id) => {
            engine.announce(Event::Notice { user: user.id, title: notice.summary(), text: notice.details() });
            Ok(())
        }
        (None, _) => Err(gone(format!("{} had no window open", user.name))),
        (Some(Channel { name, medium: Medium::Mail(mail) }), Some(email)) => {
            let own = Channel { name: name.clone(), medium: Medium::Mail(Mail { to: vec![email], ..mail.clone() }) };
            sending::send(engine, &key.solution, Some(&own), &BTreeMap::new(), notice).await
        }
        _ => Err(gone(format!("{} has no e-mail address, or the channel no longer sends e-mail", user.name))),
    }
}

pub(crate) async fn get(context: &Context, request: GetMyAlerts) -> Result<MyAlerts> {
    view(context, &context.target(&request.scope).await?, context.caller.require_user(DEED)?).await
}

pub(crate) async fn subscribe(context: &Context, request: Subscribe) -> Result<MyAlerts> {
    let (target, user) = (context.target(&request.scope).await?, context.caller.require_user(DEED)?);
    let solution = &target.revision.solution;
    solution.alert(&request.rule).ok_or_else(|| missing("alert rule", &request.rule))?;
    check_channels(solution, user, &request.channels)?;
    context.store.set_personal(&target.key, user.id, &request.rule, &request.channels, None).await?;
    view(context, &target, user).await
}

pub(crate) async fn keep(context: &Context, request: KeepPrivateRule) -> Result<MyAlerts> {
    let (target, user) = (context.target(&request.scope).await?, context.caller.require_user(DEED)?);
    let (solution, mut rule) = (&target.revision.solution, AlertRule { groups: Vec::new(), ..request.rule });
    rule.name = rule.name.trim().into();
    let channels = std::mem::take(&mut rule.notify);
    check_channels(solution, user, &channels)?;
    let mut diagnostics = Vec::new();
    check_rule(solution, &rule, &mut diagnostics);
    if let Some(first) = diagnostics.iter().find(|it| it.is_error()) {
        return Err(ApiError { hint: first.hint.clone(), ..ApiError::new(ErrorCode::InvalidEdit, &first.message) });
    }
    let mut others = view(context, &target, user).await?.private_rules;
    others.retain(|it| Some(&it.rule.name) != request.was.as_ref());
    if others.iter().any(|it| it.rule.name == rule.name) {
        return Err(ApiError::new(ErrorCode::Conflict, format!("You already have a private rule {}", rule.name)));
    } else if others.len() >= MOST_RULES {
        return Err(ApiError::new(ErrorCode::Conflict, format!("You have {MOST_RULES} private rules in this group"))
            .hint("Remove one first."));
    }
    let was = request.was.filter(|was| *was != rule.name);
    rule.name = personal(&rule.name, &user.name);
    context.store.set_personal(&target.key, user.id, &rule.name, &channels, Some(&rule)).await?;
    if let Some(was) = was {
        context.store.set_personal(&target.key, user.id, &personal(&was, &user.name), &[], None).await?;
    }
    context.monitors.wake();
    announce_change(context, &target.key);
    view(context, &target, user).await
}

pub(crate) async fn drop_rule(context: &Context, request: DropPrivateRule) -> Result<MyAlerts> {
    let (target, user) = (context.target(&request.scope).await?, context.caller.require_user(DEED)?);
    let own = view(context, &target, user).await?.private_rules;
    let rule =
        own.iter().find(|it| it.rule.name == request.name).ok_or_else(|| missing("private rule", &request.name))?;
    context.store.set_personal(&target.key, user.id, &rule.full_name, &[], None).await?;
    announce_change(context, &target.key);
    view(context, &target, user).await
}

async fn view(engine: &Shared, target: &Target, user: &User) -> Result<MyAlerts> {
    let (solution, mut by_rule) = (&target.revision.solution, BTreeMap::<_, Vec<_>>::new());
    let channels = offered(solution, user);
    for it in engine.store.subscriptions(&target.key).await? {
        if it.user == user.id && channels.contains(&it.channel) {
            by_rule.entry(it.rule).or_default().push(it.channel);
        }
    }
    let own = engine.store.private_rules(&target.key).await?.into_iter().filter(|it| it.user == user.id);
    let private_rules = own.map(|it| {
        let (full_name, mut problems) = (it.rule.0.name.clone(), Vec::new());
        let notify = by_rule.remove(&full_name).unwrap_or_default();
        let rule = AlertRule { name: split_personal(&full_name).0.into(), notify, ..it.rule.0 };
        check_rule(solution, &rule, &mut problems);
        let problems = problems.into_iter().map(|it| it.message).collect();
        PrivateRuleView { scope: rule.scope(), condition: rule.condition(), rule, full_name, problems }
    });
    let private_rules = private_rules.collect();
    let subscriptions = by_rule.into_iter().filter(|(rule, _)| solution.alert(rule).is_some());
    let subscriptions = subscriptions.map(|(rule, channels)| AlertSubscription { rule, channels }).collect();
    Ok(MyAlerts { channels, email: user.email.clone(), subscriptions, private_rules })
}

fn offered(solution: &Solution, user: &User) -> Vec<String> {
    let mail = solution.channels.iter().filter(|it| user.email.is_some() && matches!(it.medium, Medium::Mail(_)));
    [DESKTOP.into()].into_iter().chain(mail.map(|it| it.name.clone())).collect()
}

fn check_channels(solution: &Solution, user: &User, channels: &[String]) -> Result<()> {
    let offered = offered(solution, user);
    let Some(other) = channels.iter().find(|it| !offered.contains(it)) else { return Ok(()) };
    let address = if user.email.is_none() { " For e-mail, ask an administrator to enter your address." } else { "" };
    Err(ApiError::invalid_request(format!("you cannot be told through {other:?}"))
        .hint(format!("Choose from: {}.{address}", offered.join(", "))))
}

fn missing(kind: &str, name: &str) -> ApiError {
    ApiError::new(ErrorCode::NotFound, format!("There is no {kind} {name:?}"))
}
