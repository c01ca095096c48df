//! What Harebell says that a broker would do, against what it does.

use harebell_tests::{Server, eventually};
use lapin::BasicProperties;
use lapin::types::{AMQPValue, FieldTable};

use super::*;

#[tokio::test]
async fn a_trace_names_the_queues_that_get_the_message() {
    const NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];
    let mut random = fastrand::Rng::with_seed(8);
    let word = |random: &mut fastrand::Rng, words: &[&str]| {
        (0..random.usize(0..4)).map(|_| *random.choice(words).unwrap()).collect::<Vec<_>>().join(".")
    };
    let values = [json!(1), json!("1"), json!(1.0), json!(true)];
    let headers = |random: &mut fastrand::Rng| -> Value {
        ["m", "n", "x-o"].into_iter().filter_map(|key| Some((key, values.get(random.usize(0..6))?.clone()))).collect()
    };
    let exchanges = NAMES.iter().zip(["topic", "direct", "headers", "topic", "fanout"]).map(|(name, kind)| {
        let arguments = if matches!(*name, "a" | "c") { json!({ "alternate-exchange": "d" }) } else { json!({}) };
        json!({ "name": name, "type": kind, "durable": true, "auto_delete": false, "arguments": arguments })
    });
    let queues: Vec<_> = (0..8).map(|it| format!("q{it}")).collect();
    let bindings = (0..40).map(|number| {
        let (source, mut arguments) = (NAMES[if number == 0 { 4 } else { number % 4 }], headers(&mut random));
        arguments["x-match"] = (*random.choice(&["all", "any", "all-with-x", "any-with-x"]).unwrap()).into();
        let (destination, kind) = if number % 7 == 6 { (*random.choice(&NAMES).unwrap(), "exchange") } else { (&*queues[random.usize(0..8)], "queue") };
        json!({ "source": source, "destination": destination, "destination_type": kind, "routing_key": word(&mut random, &["x", "y", "*", "#"]), "arguments": arguments })
    });
    let [exchanges, bindings]: [Value; 2] = [exchanges.collect(), bindings.collect()];
    let vhost = vhost_with(json!({ "exchanges": exchanges, "queues": Value::from_iter(queues.iter().map(|it| queue(it, json!({})))), "bindings": bindings })).await;
    let (cli, amqp) = (connected(&vhost).await, vhost.amqp().await);
    cli.ok(&["adopt"]).await;
    let (server, mut expected) = (Server::start(&cli), vec![Vec::new(); queues.len()]);

    // A design is traced as the current version would route.
    let is_old = !is_rabbitmq_4(&vhost).await;
    for number in 0..300 {
        let (exchange, key, headers) =
            (NAMES[number % 4], word(&mut random, &["x", "y", "z", "*"]), headers(&mut random));
        let (mut rows, mut table) = (Vec::new(), FieldTable::default());
        for (key, value) in headers.as_object().unwrap() {
            let (kind, sent) = match value {
                Value::String(text) => ("text", AMQPValue::LongString(text.as_str().into())),
                Value::Bool(on) => ("boolean", AMQPValue::Boolean(*on)),
                number if number.is_f64() => ("float", AMQPValue::Double(1.0)),
                _ => ("integer", AMQPValue::LongInt(1)),
            };
            rows.push(json!({ "key": key, "type": kind, "value": value.to_string().trim_matches('"') }));
            table.insert(key.as_str().into(), sent);
        }
        let message = json!({ "exchange": exchange, "routing_key": key, "headers": rows });
        let journey = server.ok("plain.trace", json!({ "message": message, "live": is_old || number % 50 == 0 })).await;
        items(&journey["queues"])
            .iter()
            .for_each(|it| expected[text(it)[1..].parse::<usize>().unwrap()].push(message.to_string()));
        amqp.publish(exchange, &key, message.to_string().as_bytes(), BasicProperties::default().with_headers(table))
            .await;
    }
    for (queue, expected) in queues.iter().zip(expected) {
        let found: Vec<_> =
            amqp.take_all(queue).await.into_iter().map(|it| String::from_utf8(it.data).unwrap()).collect();
        let differing: Vec<_> =
            found.iter().chain(&expected).filter(|it| found.contains(it) != expected.contains(it)).collect();
        assert!(
            found == expected && (1..300).contains(&found.len()),
            "{queue} got {}: {differing:#?}\n{bindings}",
            found.len()
        );
    }
    assert_eq!(cli.json(&["trace", "", "q3"]).await["queues"], json!(["q3"]));
}

#[tokio::test]
async fn a_policy_is_said_to_apply_where_the_broker_applies_it() {
    let vhost = Vhost::create().await;
    let mut definition = json!({
        "dead-letter-exchange": "x", "dead-letter-routing-key": "x", "dead-letter-strategy": "at-most-once", "message-ttl": 1000,
        "max-length": 9, "max-length-bytes": 9000, "overflow": "reject-publish", "delivery-limit": 3, "expires": 3_600_000,
        "max-age": "1D", "stream-max-segment-size-bytes": 9_000_000, "max-in-memory-length": 5, "queue-mode": "lazy",
        "queue-master-locator": "random", "queue-leader-locator": "balanced", "queue-version": 2,
    });
    if !vhost.management.is_older_than(3, 12).await {
        definition["consumer-timeout"] = 600_000.into();
    }
    match is_rabbitmq_4(&vhost).await {
        true => definition["target-group-size"] = 1.into(),
        false => definition["ha-mode"] = "all".into(),
    }
    let keys = definition.as_object().unwrap();
    let policies = keys.iter().map(|(key, value)| json!({ "name": key, "pattern": format!("^{key} "), "apply-to": "queues", "priority": 1, "definition": { key: value } }));
    let fallback = json!({ "name": "fallback", "pattern": "", "apply-to": "queues", "priority": 0, "definition": { "max-length-bytes": 1_000_000 } });
    let queues = keys.keys().flat_map(|key| {
        ["classic", "quorum", "stream"].map(|kind| queue(&format!("{key} {kind}"), json!({ "x-queue-type": kind })))
    });
    let [policies, queues]: [Value; 2] = [policies.chain([fallback]).collect(), queues.collect()];
    vhost.management.post("definitions/{vhost}", json!({ "policies": policies, "queues": queues })).await;

    let listed = eventually("each queue to have a policy", async || {
        vhost
            .management
            .get("queues/{vhost}?disable_stats=true")
            .await
            .filter(|all| items(all).iter().all(|it| it["policy"].is_string()))
    });
    let (listed, graph) = (listed.await, connected(&vhost).await.json(&["explore"]).await);
    let wrong = items(&listed).iter().filter(|it| named(&graph["nodes"], text(&it["name"]))["policy"] != it["policy"]);
    assert_eq!(wrong.map(|it| format!("{} has {}", it["name"], it["policy"])).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(items(&listed).len(), 3 * keys.len());
    vhost.management.delete("vhosts/{vhost}").await;
}
