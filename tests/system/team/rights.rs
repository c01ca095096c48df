//! Rights that depend on what a request holds, and not only on its command.

use harebell_tests::{ClosedPort, Vhost};

use super::*;

const SECRET: &str = "card 4711-0815";

#[tokio::test]
async fn an_operator_who_may_not_read_bodies_mends_without_seeing_one_and_is_named() {
    let depot = Depot::deployed("").await;
    let ids = depot.fail(&[SECRET, SECRET]).await;
    let team = Team::on(&depot.cli).await;
    let bo = team.person("bo", &["operator Depot Test"]).await;
    let cy = team.person("cy", &["reader Depot Test"]).await;
    let first = json!({ "selection": { "ids": [ids[0].parse::<i64>().unwrap()] } });

    let mut seen = bo.ok("failed.list", json!({})).await.to_string();
    seen += &bo.ok("failed.preview", first.clone()).await.to_string();
    assert_eq!(bo.ok("failed.resubmit", first).await["resubmitted"], 1);
    seen += &bo.ok("resubmit.show", json!({ "id": 1 })).await.to_string();
    assert!(!seen.contains(SECRET), "{seen}");
    let guess = json!({ "selection": { "all": { "search": "4711" } }, "mark": "discarded" });
    assert!(refused(&bo, "failed.mark", guess, 403).await.contains("reader"));
    assert!(remote(&bo).run(&["failed", "list", "--search", "4711"]).await.exits(1).stderr.contains("reader"));
    assert!(remote(&cy).ok(&["failed", "list", "--search", "4711"]).await.contains(SECRET));

    bo.ok("queues.purge", json!({ "queue": TRACKER })).await;
    let trail = cy.ok("audit.list", json!({})).await;
    let by_bo = items(&trail["entries"]).iter().filter(|it| it["author"] == "bo").map(|it| text(&it["action"]));
    assert_eq!(by_bo.collect::<Vec<_>>(), ["purge", "resubmit"], "{trail:#}");
}

#[tokio::test]
async fn a_role_in_one_group_opens_no_other_by_an_id_a_destination_an_event_or_a_metric() {
    let (test, live) = (Vhost::create().await, Vhost::create().await);
    let depot = Depot::imported_in(test, &live.group("Live")).await;
    depot.cli.ok(&["deploy", "-g", "Test", "--yes"]).await;
    let team = Team::on(&depot.cli).await;
    let bo = team.person("bo", &["operator Depot Test", "reader Depot Test"]).await;
    let cy = team.person("cy", &["administrator Depot Live"]).await;
    let (mut by_bo, mut by_cy) = (listen(&bo).await, listen(&cy).await);

    depot.send("Parcels.Arrived", SECRET).await;
    depot.amqp.reject(SORTER).await;
    depot.amqp.wait_for_ready(SORTER_DEAD, 1).await;
    // With one group of their own, users need not name it.
    remote(&bo).ok(&["failed", "collect", "--until-empty"]).await;
    hear(&mut by_bo, "failed_changed").await;
    team.ada.ok("design.edit", json!({ "edit": { "type": "add_topic", "name": "Letters" } })).await;
    let heard = hear(&mut by_cy, "design_changed").await;
    assert!(!heard.contains("failed_changed") && !heard.contains("progress"), "{heard}");

    let own_group = json!({ "group": "Live", "selection": { "ids": [1] }, "mark": "discarded", "format": "jsonl" });
    for command in ["failed.mark", "failed.export", "failed.preview", "failed.resubmit"] {
        let (status, answer) = cy.attempt(command, own_group.clone()).await;
        assert!(status != 200 && !answer.to_string().contains(SECRET), "{command}: {answer}");
    }
    let elsewhere = json!({ "selection": { "ids": [1] }, "to_group": "Live" });
    assert!(refused(&bo, "failed.resubmit", elsewhere, 403).await.contains("in the group Live"));
    assert_eq!(bo.ok("failed.list", json!({})).await["total"], 1);
    assert_eq!(cy.ok("deploy.history", json!({})).await["deployments"], json!([]));

    let get = async |path: &str| cy.get(path).bearer_auth(&cy.token).send().await.unwrap();
    let metrics = get("/metrics").await.text().await.unwrap();
    assert!(metrics.contains(r#"group="Live""#) && !metrics.contains(r#"group="Test""#), "{metrics}");
    assert_eq!(get("/api/backup").await.status(), 403);
    assert_eq!(get("/api/party?party=Dock&group=Test").await.status(), 403);
}

#[tokio::test]
async fn only_an_administrator_points_a_secret_elsewhere_and_nobody_names_a_file() {
    let (cli, closed) = (Cli::fresh(), [ClosedPort::reserve(), ClosedPort::reserve()]);
    let [edge, centre] = closed.each_ref().map(|it| format!("port = {0}, management_port = {0}", it.port()));
    let design = format!(
        "{DESIGN}[groups]
Edge = {{ servers = [{{ host = '127.0.0.1', {edge} }}], password_env = 'EDGE', protected = true }}
Centre = {{ servers = [{{ host = '127.0.0.1', {centre} }}], password_env = 'CENTRE' }}
"
    );
    cli.import(&design).await;
    let team = Team::on(&cli).await;
    let bo = team.person("bo", &["designer", "deployer", "operator", "reader"]).await;
    let file = |text: &str| json!({ "text": text });

    for changed in [
        design.replace(&centre, &edge),
        design.replace("'CENTRE'", "'HOME'"),
        design.replace("protected = true", "protected = false"),
        design.replace("Centre =", "Mine ="),
        format!("{design}Twin = {{ local = true, vhost = 'shop' }}"),
        format!("{design}Twin = {{ local = true, instance = 'Shop' }}"),
        format!("{design}[channels.Hook]\nwebhook_env = 'CENTRE'"),
        format!("{design}[links.Up]\nfrom = 'Edge'\nto = 'Centre'\ntopics = ['Parcels.#']"),
    ] {
        assert!(refused(&bo, "solution.import", file(&changed), 403).await.contains("administrator"));
        team.ada.ok("solution.import", file(&changed)).await;
        let theirs = bo.ok("design.get", json!({})).await["revision"].take();
        team.ada.ok("solution.import", file(&design)).await;
        refused(&bo, "design.restore", json!({ "to": theirs }), 403).await;
    }
    let linked = bo.ok("design.get", json!({})).await["revision"].as_i64().unwrap() - 1;
    let rollback = json!({ "group": "Edge", "revision": linked, "fingerprint": "", "confirm": "Edge" });
    assert!(refused(&bo, "deploy.apply", rollback, 403).await.contains("link"));
    refused(&bo, "solution.import", json!({ "text": design, "name": "Copy" }), 403).await;
    bo.ok("solution.import", file(&format!("{design}Local = {{ local = true }}\n[topics.Letters]"))).await;
    assert_eq!(bo.ok("design.history", json!({})).await["revisions"][0]["author"], "bo");

    let with_file = design.replace("'CENTRE'", "'CENTRE', tls = { ca = 'ca.pem' }");
    assert!(refused(&team.ada, "solution.import", file(&with_file), 403).await.contains("ca.pem"));
    let mut settings = team.ada.ok("group.defaults", json!({})).await;
    settings["servers"] =
        json!([{ "host": "127.0.0.1", "port": closed[0].port(), "management_port": closed[0].port() }]);
    settings["tls"] = json!({ "ca": "ca.pem" });
    refused(&team.ada, "group.test", json!({ "settings": settings }), 403).await;
    // Once the service's owner has named it, it may stay.
    cli.import(&with_file).await;
    bo.ok("solution.import", file(&format!("{with_file}[topics.Cards]"))).await;
}

#[tokio::test]
async fn a_party_needs_both_roles_and_is_put_out_when_it_loses_one() {
    let cli = Cli::fresh();
    cli.import(&format!("{DESIGN}[topics.Parcels.transport]\nkind = 'memory'\n[groups.Test]")).await;
    let team = Team::on(&cli).await;
    let program = team.program("sorter", &["operator Depot Test"]).await;
    let url = program.origin.replace("http://", &format!("ws://:{}@", program.token));
    let connect = async || harebell_party::Party::connect(&url, "Harebell.Depot", "Dock").await;
    assert!(connect().await.unwrap_err().to_string().contains("reader"));

    team.ada.ok("user.change", json!({ "name": "sorter", "grant": parse(&["reader Depot Test"]) })).await;
    let party = connect().await.unwrap();
    party.send("Parcels.Arrived", "let in").await.unwrap();
    team.ada.ok("user.change", json!({ "name": "sorter", "disabled": true })).await;
    harebell_tests::eventually("its end", async || party.status().problems.pop()).await;
}

#[tokio::test]
async fn a_shared_vhost_opens_no_queue_of_the_other_group_and_a_job_ends_with_its_users_role() {
    let vhost = Vhost::create().await;
    let live = format!("{}instance = 'Depot.Live'", vhost.group("Live"));
    let depot = Depot::imported_in(vhost, &live).await;
    depot.cli.ok(&["deploy", "-g", "Test", "--yes"]).await;
    let team = Team::on(&depot.cli).await;
    let bo = team.program("bo", &["operator Depot Live", "reader Depot Live"]).await;
    for command in ["queues.purge", "failed.peek", "failed.collect", "failed.collecting"] {
        let request = json!({ "queue": SORTER, "queues": [SORTER], "on": true, "until_empty": true });
        assert!(refused(&bo, command, request, 403).await.contains("in the group Test"));
    }

    let cy = team.program("cy", &["operator Depot Test"]).await;
    let nested = json!({ "queue": "Harebell.Depot.Live.Parcels.Sorter" });
    assert!(refused(&cy, "queues.purge", nested, 403).await.contains("in the group Live"));
    let endless = json!({ "party": "Dock", "topic": "Parcels.Lost", "count": 1_000_000, "rate": 20 });
    let (sent, _) = tokio::join!(cy.ok("party.send", endless), async {
        depot.amqp.next(TRACKER).await;
        team.ada.ok("user.change", json!({ "name": "cy", "revoke": parse(&["operator Depot Test"]) })).await
    });
    assert_eq!(sent["cancelled"], true);
    let entry = &team.ada.ok("audit.list", json!({ "group": "Test" })).await["entries"][0];
    assert_eq!([&entry["author"], &entry["action"], &entry["count"]], [&json!("cy"), &json!("send"), &sent["sent"]]);
}
