//! Designing from the command line. Each command is a new process, so each also proves that the last was stored.

use harebell_tests::Cli;
use serde_json::json;

use crate::depot::*;

async fn run_all(cli: &Cli, commands: &[&str]) {
    for command in commands {
        cli.ok(&command.split(' ').collect::<Vec<_>>()).await;
    }
}

#[tokio::test]
async fn edits_build_the_same_design_as_the_file() {
    let (edited, imported) = (Cli::fresh(), Cli::fresh());
    imported.import(&format!("{DESIGN}[groups.Local]\nlocal = true")).await;
    run_all(
        &edited,
        &[
            "new Depot",
            "topic add Parcels",
            "subtopic add Parcels Arrived",
            "subtopic add Parcels Lost",
            "subtopic add Parcels EU.Arrived",
            "party add Dock",
            "party add Sorter",
            "party add Tracker",
            "subscribe Dock Parcels.# --send",
            "subscribe Sorter Parcels.Arrived",
            "subscribe Sorter Parcels.*.Arrived",
            "subscribe Tracker Parcels.#",
            "subscribe Tracker Parcels.#",
        ],
    )
    .await;
    assert_eq!(edited.ok(&["export"]).await, imported.ok(&["export"]).await);
}

#[tokio::test]
async fn renames_reach_every_reference_and_a_revision_can_be_restored() {
    let cli = Cli::fresh();
    cli.import(&format!("{DESIGN}[groups.Local]\nlocal = true")).await;
    let (original, revision) = (cli.ok(&["export"]).await, cli.json(&["show"]).await["revision"].to_string());
    run_all(
        &cli,
        &[
            "group add Live --server [::1]:5673 --server rabbit.example.com --protected --username depot",
            "party groups Tracker Live",
            "topic set Parcels queue_type quorum --in Live",
            "group rename Live Production",
            "group set Production --vhost depot",
            "topic rename Parcels Boxes",
            "subtopic rename Boxes Arrived Landed",
        ],
    )
    .await;

    let solution = cli.json(&["show"]).await["solution"].take();
    assert_eq!(named(&solution["parties"], "Sorter")["receive"][0]["topic"], "Boxes.Landed");
    assert_eq!(named(&solution["parties"], "Tracker")["groups"], json!(["Production"]));
    let production = named(&solution["groups"], "Production");
    assert_eq!(production["overrides"], json!([{ "topic": "Boxes", "transport": { "queue_type": "quorum" } }]));
    let settings = &production["settings"];
    assert_eq!(settings["servers"][0], json!({ "host": "::1", "port": 5673, "management_port": 15672 }));
    assert_eq!((&settings["protected"], text(&settings["vhost"])), (&json!(true), "depot"));
    assert!(cli.ok(&["topic", "show", "Boxes"]).await.contains("Production: quorum"));

    let copy = Cli::fresh();
    copy.import(&cli.ok(&["export"]).await).await;
    assert_eq!(copy.json(&["show"]).await["solution"], solution);

    cli.ok(&["restore", &revision]).await;
    assert_eq!(cli.ok(&["export"]).await, original);
}

#[tokio::test]
async fn a_refused_edit_saves_nothing() {
    let cli = Cli::fresh();
    cli.import(&format!("{DESIGN}[groups.Local]\nlocal = true")).await;
    let before = cli.json(&["show"]).await;
    for edit in [
        &["topic", "add", "Parcels"][..],
        &["topic", "add", "a.b"],
        &["topic", "set", "Parcels", "time_to_live", "soon"],
        &["party", "rename", "Nobody", "Somebody"],
    ] {
        assert_eq!(cli.error(edit).await["code"], "invalid_edit", "{edit:?}");
    }
    assert_eq!(cli.error(&["unsubscribe", "Sorter", "Parcels.Lost"]).await["code"], "not_found");
    assert_eq!(cli.json(&["show"]).await, before);
}
