//! The rules of docs/architecture.md that Cargo can vouch for. Biome holds the UI to its own.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

/// A package, those of ours that it may use, and libraries that it must not.
const RULES: [(&str, &[&str], &[&str]); 7] = [
    ("model", &[], &["tokio", "sqlx", "lapin", "reqwest", "fastrand", "rand", "uuid", "futures"]),
    ("broker", &["model"], &["sqlx", "tauri", "axum", "clap"]),
    ("store", &["model"], &["lapin", "reqwest", "tauri", "axum", "clap"]),
    ("party", &["model", "broker"], &["sqlx", "lapin", "reqwest", "tauri", "axum", "clap"]),
    ("engine", &["model", "broker", "store", "party"], &["sqlx", "lapin", "tauri", "axum", "clap"]),
    ("cli", &["engine"], &["sqlx", "lapin", "tauri"]),
    ("desktop", &["engine"], &["sqlx", "lapin", "axum"]),
];

#[test]
fn dependencies_point_one_way() {
    let workspace: Value = serde_json::from_str(&cargo(&["metadata", "--no-deps", "--format-version=1"])).unwrap();
    let mut checked = 0;
    for package in workspace["packages"].as_array().unwrap() {
        let name = package["name"].as_str().unwrap().trim_start_matches("harebell-");
        if ["tests", "xtask"].contains(&name) {
            continue;
        }
        let (_, ours, barred) = RULES.iter().find(|rule| rule.0 == name).unwrap_or_else(|| panic!("no rule: {name}"));
        for dependency in package["dependencies"].as_array().unwrap().iter().filter(|it| it["kind"].is_null()) {
            let used = dependency["name"].as_str().unwrap();
            let is_allowed = used.strip_prefix("harebell-").map_or(!barred.contains(&used), |it| ours.contains(&it));
            assert!(is_allowed, "{name} must not depend on {used}");
        }
        checked += 1;
    }
    assert_eq!(checked, RULES.len());
}

#[test]
fn the_model_and_a_party_bring_nothing_heavy_with_them() {
    let model = compiled_with("harebell-model");
    assert!(model.contains("toml_edit"));
    assert!(!model.contains("tokio") && !model.contains("lapin"), "{model:?}");

    let party = compiled_with("harebell-party");
    assert!(party.contains("lapin"));
    for heavy in ["sqlx", "libsqlite3-sys", "reqwest", "hyper", "tauri", "tungstenite"] {
        assert!(!party.contains(heavy), "a program that links harebell-party would compile {heavy}");
    }
}

/// On its own, without the features that the rest of the workspace turns on.
fn compiled_with(package: &str) -> BTreeSet<String> {
    let tree = cargo(&["tree", "--locked", "--edges=normal", "--prefix=none", "--package", package]);
    tree.lines().filter_map(|line| Some(line.split_whitespace().next()?.to_owned())).collect()
}

fn cargo(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO")).args(arguments).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
