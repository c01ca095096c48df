//! The connection test. Each part is tried on its own, so that one failure does not hide the next.

use harebell_broker::management::Management;
use harebell_broker::{Amqp, BrokerError, Login};
use harebell_model::edit::{self, Edit};
use harebell_model::group::{Group, Server};
use harebell_model::names::Names;
use harebell_model::solution::Solution;

use super::api::*;
use crate::deploy::planning::supported;
use crate::dispatch::Context;
use crate::error::{ApiError, Result};

pub(crate) async fn test(context: &Context, request: TestConnection) -> Result<ConnectionChecks> {
    let solution = context.newest(request.solution.as_deref()).await?.solution;
    context.require_known_files(Some(&solution), harebell_model::access::files_of_group(&request.settings))?;
    let names = Names::new(&solution.id, &request.settings);
    let saved = solution.groups.iter().find(|group| group.settings == request.settings);
    let name = saved.map_or("under test", |group| &group.name).into();
    let (checked, _) = edit::apply(&Solution::default(), Edit::AddGroup { name, settings: request.settings }, None)?;
    let checks = match login(context, &checked.groups[0], request.password).await {
        Ok(login) => try_all(&login, &names).await,
        Err(error) => {
            let rest = [CheckSubject::Management, CheckSubject::Rights, CheckSubject::Version];
            let rest = rest.map(|subject| skipped(subject, "There is no login to try"));
            [check(CheckSubject::Amqp, Err(error))].into_iter().chain(rest).collect()
        }
    };
    Ok(ConnectionChecks { checks })
}

async fn login(context: &Context, group: &Group, typed: Option<Password>) -> Result<Login> {
    match typed {
        _ if group.settings.local => Ok(context.session(group).await?.login.clone()),
        Some(Password(password)) => super::login(group, password),
        None => super::login(group, context.connections.passwords.find(group).await?),
    }
}

async fn try_all(login: &Login, names: &Names) -> Vec<ConnectionCheck> {
    let attempts = futures::future::join_all(login.servers.iter().map(|server| attempt(login, server))).await;
    let mut checks = Vec::new();
    for (server, (amqp, _)) in login.servers.iter().zip(&attempts) {
        let result = amqp.as_ref().map(|_| format!("Logged in to the vhost {:?} as {}", login.vhost, login.username));
        let check = check(CheckSubject::Amqp, result.map_err(|error| error.clone().into()));
        checks.push(ConnectionCheck { server: Some(server.address(server.port)), ..check });
    }
    for (server, (amqp, management)) in login.servers.iter().zip(&attempts) {
        let result = match (management, amqp) {
            // Over HTTP a wrong password looks like a missing right.
            (Err(BrokerError::AccessRefused { .. }), Err(refusal @ BrokerError::LoginRefused { .. })) => Err(refusal),
            (management, _) => management.as_ref().map(|_| "The management API answers".into()),
        };
        let check = check(CheckSubject::Management, result.map_err(|error| error.clone().into()));
        checks.push(ConnectionCheck { server: Some(server.address(server.management_port)), ..check });
    }
    let amqp = attempts.iter().find_map(|(amqp, _)| amqp.as_ref().ok());
    let management = attempts.iter().find_map(|(_, management)| management.as_ref().ok());
    checks.push(match amqp {
        Some(amqp) => rights(amqp, management.map(|(management, _)| management), names).await,
        None => skipped(CheckSubject::Rights, "It needs an AMQP connection"),
    });
    checks.push(match management.map(|(_, version)| version) {
        Some(version) => check(CheckSubject::Version, supported(version).map(|_| format!("RabbitMQ {version}"))),
        None => skipped(CheckSubject::Version, "It needs the management API"),
    });
    futures::future::join_all(attempts.iter().filter_map(|(amqp, _)| amqp.as_ref().ok()).map(Amqp::close)).await;
    checks
}

type Attempt<T> = std::result::Result<T, BrokerError>;

/// The management API comes with the version that it reported.
async fn attempt(login: &Login, server: &Server) -> (Attempt<Amqp>, Attempt<(Management, String)>) {
    let login = login.only_at(server);
    let management = async {
        let management = Management::new(server, &login)?;
        let version = management.version().await?;
        Ok((management, version))
    };
    tokio::join!(Amqp::connect(&login, "connection test"), management)
}

async fn rights(amqp: &Amqp, management: Option<&Management>, names: &Names) -> ConnectionCheck {
    let finding = async {
        amqp.check_rights(&names.probe(&uuid::Uuid::new_v4().simple().to_string())).await?;
        let Some(management) = management else {
            return Ok(Some("May configure, write and read. Its tags are unknown without the management API"));
        };
        let tags = management.tags().await?;
        if !tags.may_write_policies() {
            let reason = "it does not have the tag policymaker".into();
            return Err(BrokerError::AccessRefused { action: "write policies, which deploying needs".into(), reason });
        }
        Ok((!tags.may_monitor())
            .then_some("May deploy, but without the tag monitoring it cannot see the cluster's nodes"))
    };
    match finding.await {
        Ok(None) => check(CheckSubject::Rights, Ok("May configure, write and read, set policies and monitor".into())),
        Ok(Some(gap)) => {
            ConnectionCheck { outcome: CheckOutcome::Warning, ..check(CheckSubject::Rights, Ok(gap.into())) }
        }
        Err(error) => check(CheckSubject::Rights, Err(error.into())),
    }
}

fn check(subject: CheckSubject, result: Result<String>) -> ConnectionCheck {
    let (outcome, message, hint, code) = match result {
        Ok(message) => (CheckOutcome::Passed, message, None, None),
        Err(ApiError { code, message, hint, .. }) => (CheckOutcome::Failed, message, hint, Some(code)),
    };
    ConnectionCheck { subject, server: None, outcome, message, hint, code }
}

fn skipped(subject: CheckSubject, why: &str) -> ConnectionCheck {
    ConnectionCheck { outcome: CheckOutcome::Skipped, ..check(subject, Ok(why.into())) }
}
