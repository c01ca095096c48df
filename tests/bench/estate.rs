//! Importing definitions and drawing them, at 10,000 objects and at 1,000.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use harebell_tests::{program, scratch_folder};
use serde_json::{Value, json};

use crate::measure::Report;

pub fn scaling(report: &mut Report) {
    let folder = scratch_folder();
    let files = [10_000, 1_000].map(|objects| {
        let file = folder.join(format!("estate-{objects}.json"));
        std::fs::write(&file, definitions(objects).to_string()).expect("a scratch file");
        file
    });
    let mut node = Command::new("node");
    node.arg("bench/objects.mjs").args(&files).env("HAREBELL_BIN", program("harebell")).stderr(Stdio::inherit());
    let output = node.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("ui")).output().expect("node");
    assert!(output.status.success(), "the canvas could not be measured");
    let rounds: Vec<[f64; 2]> = serde_json::from_slice(&output.stdout).expect("milliseconds");
    let rounds: Vec<_> = rounds.iter().map(|round| round.map(|it| Duration::from_secs_f64(it / 1e3)).into()).collect();
    report.ratio("Import and draw 10,000 objects", "1,000", 12.0, &rounds);
}

/// Services of 50 objects each. All dead-letter through one exchange, and every tenth queue has a hazard.
fn definitions(objects: usize) -> Value {
    let (mut exchanges, mut queues, mut bindings, mut policies) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut bind = |source: &str, kind, destination: &str, key: String| {
        bindings.push(
            json!({ "source": source, "destination": destination, "destination_type": kind, "routing_key": key }),
        );
    };
    for service in (0..objects / 50).map(|number| format!("service-{number}")) {
        let [events, commands, dead] = ["events", "commands", "dead"].map(|part| format!("{service}.{part}"));
        exchanges.extend([json!({ "name": events, "type": "topic" }), json!({ "name": commands, "type": "direct" })]);
        queues.push(json!({ "name": dead }));
        bind("amq.topic", "queue", &dead, format!("{service}.#"));
        for (number, queue) in (0..20).map(|number| (number, format!("{service}.work-{number}"))) {
            let key = if number % 10 == 0 { format!("lost.{queue}") } else { queue.clone() };
            let arguments = json!({ "x-queue-type": if number % 2 == 0 { "quorum" } else { "classic" }, "x-dead-letter-exchange": "amq.topic", "x-dead-letter-routing-key": key });
            queues.push(json!({ "name": queue, "arguments": arguments }));
            bind(&events, "queue", &queue, format!("kind-{number}.*"));
            if number < 4 {
                bind(&commands, "queue", &queue, format!("do-{number}"));
            }
        }
        bind(&commands, "exchange", &events, "announce".into());
        policies.push(json!({ "name": service, "pattern": format!("^{service}\\.work"), "definition": { "max-length": 100_000 } }));
    }
    assert_eq!(exchanges.len() + queues.len() + bindings.len() + policies.len(), objects);
    json!({ "exchanges": exchanges, "queues": queues, "bindings": bindings, "policies": policies })
}
