//! The designer at 500 topics and 2,000 parties.

use std::path::Path;
use std::process::Command;

use harebell_model::compile::compile;
use harebell_model::file;
use harebell_model::solution::Solution;
use harebell_model::validate::validate;
use harebell_model::version::BrokerVersion;
use harebell_tests::{program, scratch_folder};

use crate::measure::{Report, time};

pub fn scaling(report: &mut Report) {
    let [large, small] = [500, 50].map(|topics| file::check(&estate(topics)).solution.expect("a valid design"));
    let work = |it: &Solution| time(|| (validate(it), compile(it, &it.groups[0], BrokerVersion::new(4, 2))));
    let rounds: Vec<_> = (0..101).map(|_| (work(&large), work(&small))).collect();
    report.ratio("Validate and compile 500 topics and 2,000 parties", "a tenth of that", 12.0, &rounds);
}

/// Frame times have no target: the script prints them beside those of a small solution.
pub fn frames() {
    let file = scratch_folder().join("estate.toml");
    std::fs::write(&file, estate(500)).expect("a scratch file");
    let mut npm = Command::new("npm");
    npm.args(["run", "--silent", "bench", "--"]).arg(file).env("HAREBELL_BIN", program("harebell"));
    let status = npm.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("ui")).status();
    assert!(status.expect("npm").success(), "the canvas could not be measured");
}

/// Four parties for each topic. Each sends to one topic and receives two, and every tenth has a condition.
fn estate(topics: usize) -> String {
    let mut text = "name = 'Estate'\n[groups.Local]\nlocal = true\n".to_string();
    for topic in 0..topics {
        let transport = ["", "queue_type = 'quorum'", "poison = 'non-blocking'", "max_length = 1000"][topic % 4];
        text += &format!(
            "[topics.Topic{topic}]\nsubtopics = ['Created', 'Changed', 'EU.Created']\ntransport = {{ {transport} }}\n"
        );
    }
    for party in 0..4 * topics {
        let [sent, near, far] = [party, party + 1, 7 * party + 3].map(|index| format!("Topic{}", index % topics));
        let mut when = String::new();
        if party % 10 == 0 {
            text += &format!(
                "[conditions.Rule{party}]\nany = [{{ json = '$.total', op = '>', value = {party} }}, {{ header = 'tier', op = 'exists' }}]\n"
            );
            text += &format!("[tests.Test{party}]\ntopic = '{sent}'\nbody = '{{}}'\nreceivers = []\n");
            when = format!(", when = 'Rule{party}'");
        }
        text += &format!(
            "[parties.Party{party}]\nsend = ['{sent}.#']\nreceive = ['{near}.*.#', {{ topic = '{far}.Created'{when} }}]\n"
        );
    }
    text
}
