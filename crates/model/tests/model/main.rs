//! The model as data in and text out. Property tests have a fixed seed, so a failure repeats.

mod alerts;
mod changes;
mod conditions;
mod designs;
mod edits;
mod exploring;
mod failures;
mod files;
mod fixes;
mod generate;
mod interchange;
mod links;
mod monitoring;
mod patterns;
mod plain;
mod plain_planning;
mod planning;
mod plans;
mod routing;
mod scaling;
mod search;
mod simulation;
mod validation;

use harebell_model::file;
use harebell_model::solution::Solution;

const SHOP: &str = include_str!("../../../../examples/shop.toml");

fn solution(text: &str) -> Solution {
    file::parse(text).unwrap()
}

/// Every problem of a file, a line each.
fn problems(text: &str) -> String {
    let lines = file::check(text).diagnostics.into_iter().map(|it| {
        let hint = it.hint.map(|hint| format!(" | {hint}")).unwrap_or_default();
        format!("{}: {} {}: {}{hint}\n", it.line.unwrap_or(0), it.severity, it.code, it.message)
    });
    lines.collect()
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
