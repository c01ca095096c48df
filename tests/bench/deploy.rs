//! Deploying 50 topics with 10 receivers each, against the broker's own ways of doing the same.

use harebell_model::compile::compile;
use harebell_model::file;
use harebell_model::plan::{Effect, Options, plan};
use harebell_model::topology::Observed;
use harebell_model::version::BrokerVersion;
use harebell_tests::{Cli, Vhost};

use crate::measure::{Report, time, timed};

const ROUNDS: usize = 7;

/// Our side is the whole command, from the start of its process to its end.
pub async fn against_the_broker(report: &mut Report) {
    let (mut deployments, mut plans, mut definitions) = (Vec::new(), Vec::new(), None);
    for _ in 0..ROUNDS {
        let vhost = Vhost::create().await;
        let cli = Cli::for_vhost(&vhost);
        cli.import(&format!("{}{}", design(50), vhost.group("Test"))).await;
        let deployment = timed(cli.ok(&["deploy", "--yes"])).await;
        for _ in 0..3 {
            plans.push((timed(cli.ok(&["plan", "--check"])).await, timed(fetch_lists(&vhost)).await));
        }
        let definitions = definitions.get_or_insert(vhost.management.definitions().await);
        vhost.management.delete("vhosts/{vhost}").await;

        let vhost = Vhost::create().await;
        deployments.push((deployment, timed(vhost.management.post("definitions/{vhost}", definitions.clone())).await));
        assert_eq!(vhost.management.definitions().await, *definitions, "the import made the same objects");
        vhost.management.delete("vhosts/{vhost}").await;
    }
    report.ratio("Deploy 1,051 queues", "the broker's import of the same", 1.0, &deployments);
    report.ratio("An empty plan", "fetching the lists", 2.0, &plans);
}

pub fn scaling(report: &mut Report) {
    let [large, small] = [500, 50].map(|topics| {
        let solution = file::parse(&format!("{}[groups.Local]\nlocal = true", design(topics))).expect("a design");
        let desired = compile(&solution, &solution.groups[0], BrokerVersion::new(4, 2));
        let mut deployed = Observed::default();
        for effect in plan(&desired, &Observed::default(), &Options::default()).effects().cloned() {
            match effect {
                Effect::DeclareExchange(it) => deployed.exchanges.push(it),
                Effect::DeclareQueue(it) => deployed.queues.push(it),
                Effect::Bind(it) => deployed.bindings.push(it),
                Effect::PutPolicy(it) => deployed.policies.push(it),
                Effect::AppendManifest(it) => deployed.manifest = Some(*it),
                other => panic!("a first deployment with {other:?}"),
            }
        }
        (desired, [Observed::default(), deployed])
    });
    for (index, what) in
        ["Plan a first deployment of 10,500 queues", "Plan no change to 10,500 queues"].into_iter().enumerate()
    {
        let work = |size: &(_, [Observed; 2])| time(|| plan(&size.0, &size.1[index], &Options::default()));
        let rounds: Vec<_> = (0..21).map(|_| (work(&large), work(&small))).collect();
        report.ratio(what, "a tenth of that", 15.0, &rounds);
    }
}

/// One after the other, each in its cheapest complete form.
async fn fetch_lists(vhost: &Vhost) {
    for list in [
        "queues/{vhost}?disable_stats=true&enable_queue_totals=true",
        "exchanges/{vhost}?disable_stats=true",
        "bindings/{vhost}",
        "policies/{vhost}",
    ] {
        vhost.management.get(list).await.expect("a list");
    }
}

fn design(topics: usize) -> String {
    let topic = |topic| {
        let receivers = (0..10).map(|party| format!("parties.Party{topic}-{party}.receive = ['Topic{topic}.#']\n"));
        format!(
            "topics.Topic{topic} = {{}}\nparties.Source{topic}.send = ['Topic{topic}']\n{}",
            receivers.collect::<String>()
        )
    };
    format!("name = 'Estate'\n{}", (0..topics).map(topic).collect::<String>())
}
