//! Trying sample messages on a design, or on one condition.

pub mod api;

use harebell_model::condition::{Condition, Matcher, MessageProperty, Operator, Subject};
use harebell_model::routing::{Router, Routing};
use harebell_model::{Keyword, file, limits};

use self::api::*;
use crate::dispatch::Context;
use crate::error::{ApiError, Result};

pub(crate) async fn simulate(context: &Context, request: Simulate) -> Result<Routing> {
    let solution = context.newest(request.solution.as_deref()).await?.solution;
    Router::new(&solution).route(&request.sample, request.group.as_deref()).map_err(ApiError::invalid_request)
}

pub(crate) async fn run_tests(context: &Context, request: RunTests) -> Result<TestResults> {
    let solution = context.newest(request.solution.as_deref()).await?.solution;
    let router = Router::new(&solution);
    Ok(TestResults { tests: solution.tests.iter().map(|test| router.test(test)).collect() })
}

pub(crate) async fn try_condition(_: &Context, request: TryCondition) -> Result<ConditionRows> {
    let matcher = Matcher::new(&request.condition);
    let Some(sample) = request.sample else { return Ok(ConditionRows { rows: matcher.explain(None) }) };
    let properties = sample.wire_properties().map_err(ApiError::invalid_request)?;
    Ok(ConditionRows { rows: matcher.explain(Some(&Subject::new(&sample.topic, &properties, sample.body.as_bytes()))) })
}

pub(crate) async fn condition_form(_: &Context, _: GetConditionForm) -> Result<ConditionForm> {
    let properties = MessageProperty::ALL.into();
    Ok(ConditionForm { operators: Operator::choices(), properties, max_depth: limits::CONDITION_DEPTH })
}

pub(crate) async fn parse_condition(_: &Context, request: ParseCondition) -> Result<Condition> {
    file::parse_condition(&request.text).map_err(|problems| {
        let reasons: Vec<_> = problems.into_iter().map(|problem| problem.message).collect();
        ApiError::invalid_request(format!("the condition cannot be read: {}", reasons.join("; ")))
            .hint("Write it as in a solution file: { json = \"$.total\", op = \">=\", value = 500 }")
    })
}
