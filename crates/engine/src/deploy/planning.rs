//! Reads the broker and plans.

use harebell_broker::BrokerError;
use harebell_model::compile::compile;
use harebell_model::plan::{Effect, Plan};
use harebell_model::validate::{BrokerFacts, against_broker, validate};
use harebell_model::version::BrokerVersion;

use super::api::{GetProblems, MakePlan, PlanView};
use crate::connections::Session;
use crate::design::api::Checked;
use crate::dispatch::Context;
use crate::engine::Shared;
use crate::error::{ApiError, ErrorCode, Result};
use crate::scope::Target;

pub(crate) async fn plan(context: &Context, request: MakePlan) -> Result<PlanView> {
    let target = context.target(&request.scope).await?;
    let Planned { plan, broker_version, mut warnings, missing_right } = make(context, &target).await?;
    warnings.extend(missing_right.map(|error| format!("This plan cannot be applied. {error}")));
    Ok(PlanView {
        solution: target.revision.solution.name.clone(),
        group: target.group.name,
        revision: target.revision.number,
        broker_version,
        protected: target.group.settings.protected,
        fingerprint: plan.fingerprint(),
        steps: plan.steps,
        warnings,
    })
}

pub(crate) async fn problems(context: &Context, request: GetProblems) -> Result<Checked> {
    let Target { revision, group, .. } = context.target(&request.scope).await?;
    let facts = context.inspect(&group, async |session| facts(&session).await).await?;
    Ok(Checked { diagnostics: against_broker(&revision.solution, &group, facts) })
}

async fn facts(session: &Session) -> Result<BrokerFacts> {
    let nodes = session.nodes().await?.map(|nodes| nodes.len() as u32);
    Ok(BrokerFacts { version: supported(session.version().await?)?, nodes })
}

pub(crate) struct Planned {
    pub plan: Plan,
    broker_version: String,
    warnings: Vec<String>,
    /// Why the user could not apply the whole plan.
    pub missing_right: Option<BrokerError>,
}

pub(crate) async fn make(engine: &Shared, target: &Target) -> Result<Planned> {
    let (solution, group) = (&target.revision.solution, &target.group);
    let refuse =
        |diagnostics| ApiError::invalid_solution(diagnostics, &format!("it cannot be deployed to {}", group.name));
    let errors: Vec<_> =
        validate(solution).into_iter().filter(|it| it.is_error() && it.concerns(&group.name)).collect();
    if !errors.is_empty() {
        return Err(refuse(errors));
    }
    let (session, observed) =
        engine.inspect(group, async |session| Ok((session.clone(), session.management.observe().await?))).await?;
    let broker_version = session.version().await?.to_string();
    let facts = facts(&session).await?;
    let warnings = against_broker(solution, group, facts);
    if warnings.iter().any(|it| it.is_error()) {
        return Err(refuse(warnings));
    }
    let plan = harebell_model::plan::plan(&compile(solution, group, facts.version), &observed);

    let touches_policies =
        plan.effects().any(|effect| matches!(effect, Effect::PutPolicy(_) | Effect::DeletePolicy(_)));
    let missing_right = (touches_policies && !session.management.tags().await?.may_write_policies()).then(|| {
        let reason = format!("{} does not have the tag policymaker", session.login.username);
        BrokerError::AccessRefused { action: "write policies".into(), reason }
    });
    let warnings = warnings.into_iter().map(|warning| warning.message).collect();
    Ok(Planned { plan, broker_version, warnings, missing_right })
}

pub(crate) fn supported(version: &str) -> Result<BrokerVersion> {
    let oldest = BrokerVersion::OLDEST_SUPPORTED;
    BrokerVersion::parse(version).filter(|version| *version >= oldest).ok_or_else(|| {
        ApiError::new(ErrorCode::Unsupported, format!("Harebell cannot deploy to RabbitMQ {version}"))
            .hint(format!("It needs {oldest} or later, which can dead-letter without losing messages."))
    })
}
