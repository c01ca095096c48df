//! Every command against every role, in every place where a role can be given.

use std::collections::BTreeSet;

use harebell_tests::Vhost;

use super::*;

/// Where a role must hold for a request about the group Test of Depot.
#[derive(Clone, Copy)]
enum Reach {
    Anywhere,
    PartOfDepot,
    Test,
    Depot,
    Service,
}
use Reach::*;

/// For any user. Each keeps to what is that user's own.
const OWN: &str =
    "solution.list job.cancel account.get account.password token.list token.create token.revoke account.sign_out";

/// Written apart from the engine's table, so that a change of rights must be made twice.
const RIGHTS: &[(&str, Reach, &str)] = &[
    (
        "viewer",
        Anywhere,
        "solution.check plain.form condition.form condition.parse condition.try group.defaults monitor.metrics
         alerts.form",
    ),
    (
        "viewer",
        PartOfDepot,
        "solution.export design.get design.history design.compare design.transport design.patterns design.cover
         design.objects layout.get route.simulate route.tests deploy.history",
    ),
    (
        "viewer",
        Test,
        "estate.explore plain.draw plain.trace group.problems group.status deploy.plan deploy.show
         deploy.running deploy.compare cluster.plan vhost.offer queues.list queues.trends queues.show exchanges.list
         monitor.overview monitor.refresh monitor.state monitor.series dashboard.get health.get health.endpoint health.events
         alerts.list alerts.history alerts.report alerts.try alerts.mine alerts.subscribe alerts.keep_private
         alerts.drop_private delivery.list failed.sources failed.summary failed.list failed.groups failed.chart
         resubmit.list resubmit.show redirect.list search.list retention.get audit.list party.manifest",
    ),
    ("reader", Test, "failed.show failed.export"),
    ("operator", Anywhere, "failed.index"),
    (
        "operator",
        Test,
        "queues.purge monitor.switch monitor.log dashboard.pin health.restart alerts.acknowledge alerts.snooze
         delivery.retry failed.collect failed.collecting failed.note failed.preview failed.resubmit failed.mark
         failed.undo failed.import failed.tidy resubmit.cancel resubmit.resume redirect.set search.save party.send
         client.list client.open client.receive client.close",
    ),
    ("operator reader", Test, "failed.peek failed.edit client.arrivals"),
    ("operator", Service, "demo.traffic"),
    ("deployer", Test, "deploy.apply cluster.apply vhost.create"),
    ("administrator", Test, "group.password retention.set"),
    (
        "administrator",
        Service,
        "solution.connect group.test channel.check channel.secret channel.test demo.start local.start local.stop
         local.status user.list user.add user.change user.remove user.log",
    ),
    ("designer", Service, "solution.create solution.duplicate solution.undelete"),
    ("designer", Depot, "solution.import design.edit design.restore layout.set estate.adopt"),
    ("administrator", Depot, "solution.delete"),
];

/// They would start a broker.
const NOT_RUN: [&str; 2] = ["demo.start", "local.start"];
const PLACES: [&str; 5] = [" Depot Test", " Depot Live", " Depot", " Other", ""];
const ROLES: [&str; 7] = ["viewer", "reader", "operator", "operator reader", "deployer", "designer", "administrator"];

fn allows((roles, place): (&str, &str), needed: &str, reach: Reach) -> bool {
    let holds = match reach {
        Anywhere => true,
        PartOfDepot => place != " Other",
        Test => [" Depot Test", " Depot", ""].contains(&place),
        Depot => [" Depot", ""].contains(&place),
        Service => place.is_empty(),
    };
    holds && needed.split(' ').all(|role| role == "viewer" || roles == "administrator" || roles.contains(role))
}

#[tokio::test]
async fn no_command_has_a_way_in_without_the_right() {
    let live = Vhost::create().await.group("Live");
    let depot = crate::depot::Depot::deployed("").await;
    let failed = depot.fail(&["resubmitted", "discarded", "open"]).await;
    depot.cli.ok(&["failed", "resubmit", &failed[0], "--yes"]).await;
    depot.cli.ok(&["failed", "discard", &failed[1], "--yes"]).await;
    depot.vhost.management.put("queues/{vhost}/to-adopt", json!({ "durable": true })).await;
    let design = format!("{DESIGN}{}{live}", depot.vhost.group("Test"));
    depot.cli.import(&design).await;
    depot.cli.import(&format!("{design}[topics.Letters]")).await;
    depot.cli.import("name = 'Other'").await;
    let team = Team::on(&depot.cli).await;

    let scope = json!({ "solution": "Depot", "group": "Test" });
    let state = async || {
        let mut state = Vec::new();
        for command in ["solution.list", "solution.export", "audit.list", "failed.list", "deploy.history", "user.log"] {
            state.push(team.ada.ok(command, scope.clone()).await);
        }
        state
    };
    let description: Value = team.server.get("/api/openapi.json").send().await.unwrap().json().await.unwrap();
    let known =
        json!({ "solution": "Depot", "group": "Test", "id": 1, "action": state().await[2]["entries"][0]["id"] });
    let request = |command: &str| {
        let schema = &description["paths"][format!("/api/{command}")]["post"]["requestBody"]["content"];
        let mut request = least(&schema["application/json"]["schema"], &description);
        let particular = match command {
            "deploy.compare" => json!({ "from": "Test", "to": "Test" }),
            "solution.import" => json!({ "text": format!("{design}[topics.Imported]") }),
            "failed.collect" => json!({ "until_empty": true }),
            // A copy of Depot would set brokers.
            "solution.duplicate" => json!({ "solution": "Other" }),
            "design.restore" => json!({ "to": 2 }),
            "design.edit" => json!({ "edit": { "type": "add_topic", "name": "Edited" } }),
            _ => json!({}),
        };
        request
            .as_object_mut()
            .unwrap()
            .extend([&known, &particular].iter().flat_map(|it| it.as_object().unwrap().clone()));
        request
    };
    let guarded =
        || RIGHTS.iter().flat_map(|(roles, reach, all)| all.split_whitespace().map(move |it| (it, *roles, *reach)));

    let paths = description["paths"].as_object().unwrap().iter().filter(|(_, it)| it["post"].is_object());
    let all: BTreeSet<_> = paths.map(|(path, _)| path.trim_start_matches("/api/")).collect();
    let listed = guarded().map(|it| it.0).chain(OWN.split(' ')).chain(["account.sign_in"]);
    assert_eq!(listed.collect::<BTreeSet<_>>(), all, "every command has its rights here");

    let mut users = Vec::new();
    for held in ROLES.into_iter().flat_map(|roles| PLACES.map(|place| (roles, place))) {
        let grants: Vec<_> = held.0.split(' ').map(|role| format!("{role}{}", held.1)).collect();
        let grants: Vec<_> = grants.iter().map(String::as_str).collect();
        users.push((held, team.program(&format!("user{}", users.len()), &grants).await));
    }
    let nobody = team.program("nobody", &[]).await;

    let (before, mut faults) = (state().await, Vec::new());
    for command in all.iter().filter(|it| **it != "account.sign_in") {
        refused(&team.server, command, request(command), 401).await;
    }
    for (command, needed, reach) in guarded() {
        refused(&nobody, command, request(command), 403).await;
        for (held, api) in users.iter().filter(|(held, _)| !allows(*held, needed, reach)) {
            let (status, answer) = api.attempt(command, request(command)).await;
            // What a user has no role in does not exist for them.
            if status != 403 && (status, held.1) != (404, " Other") {
                faults.push(format!("{command} gives {held:?} {status}: {answer:.200}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
    assert_eq!(state().await, before);

    // The same requests pass with the least right that is said to do.
    for (command, needed, reach) in guarded().filter(|it| !NOT_RUN.contains(&it.0)) {
        let (held, api) = users.iter().find(|(held, _)| allows(*held, needed, reach)).unwrap();
        let (status, answer) = api.attempt(command, request(command)).await;
        assert!(![401, 403, 500].contains(&status), "{command} gives {held:?} {answer}");
    }
    for command in OWN.split(' ') {
        let (status, answer) = nobody.attempt(command, request(command)).await;
        assert!(![401, 403, 500].contains(&status) && !answer.to_string().contains("Depot"), "{command}: {answer}");
    }
}

/// The smallest value that a schema of the description takes.
fn least(schema: &Value, description: &Value) -> Value {
    if let Some(name) = schema["$ref"].as_str() {
        return least(description.pointer(&name[1..]).unwrap(), description);
    }
    if let Some(value) = schema.get("const").or(schema["enum"].get(0)) {
        return value.clone();
    }
    if let Some(choices) = schema["anyOf"].as_array() {
        return least(choices.iter().find(|it| it["type"] == "null").unwrap_or(&choices[0]), description);
    }
    match schema["type"].as_str() {
        Some("string") => json!("x"),
        Some("number") => json!(1),
        Some("boolean") => json!(false),
        Some("array") => json!([]),
        Some("object") => {
            let required = schema["required"].as_array().into_iter().flatten().map(text);
            required.map(|name| (name, least(&schema["properties"][name], description))).collect()
        }
        _ => Value::Null,
    }
}
