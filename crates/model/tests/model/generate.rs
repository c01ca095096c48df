//! Generators of anything that a solution can hold.

use harebell_model::Keyword;
use harebell_model::alerts::*;
use harebell_model::condition::*;
use harebell_model::group::{Group, GroupSettings, Override};
use harebell_model::links::{Link, LinkTls};
use harebell_model::monitor::{Metric, Source};
use harebell_model::plain::*;
use harebell_model::routing::{RoutingTest, Sample};
use harebell_model::solution::{Party, Solution, Subscription, Topic};
use harebell_model::topology::{Arguments, Destination};
use proptest::collection::{btree_map, vec};
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use crate::designs::transport;

/// Any text in any place, so nearly always invalid.
pub fn arbitrary() -> impl Strategy<Value = Solution> {
    let when = prop_oneof![
        text().prop_map(|name| When::Named { name }),
        condition().prop_map(|condition| When::Inline { condition })
    ];
    let subscriptions =
        vec((text(), option::of(when)).prop_map(|(topic, when)| Subscription { topic, when }), 0..3).boxed();
    let maybe = || option::of(text());
    let topics = btree_map(text(), (maybe(), maybe(), vec(text(), 0..3), transport()), 0..3);
    let parties = btree_map(text(), (maybe(), maybe(), vec(text(), 0..2), subscriptions.clone(), subscriptions), 0..3);
    let groups = btree_map(text(), (text(), maybe(), any::<i32>(), btree_map(text(), transport(), 0..2)), 0..3);
    let tests = btree_map(text(), (maybe(), sample(), vec(text(), 0..3)), 0..3);
    let tls = (maybe(), maybe(), maybe()).prop_map(|(ca, certificate, key)| LinkTls { ca, certificate, key });
    let links = btree_map(text(), (maybe(), text(), text(), vec(text(), 0..3), option::of(tls)), 0..3).boxed();
    let alerts = (btree_map(text(), medium(), 0..3), btree_map(text(), rule(), 0..3));
    (
        (text(), text(), maybe(), alerts, plain(), links),
        topics,
        btree_map(text(), condition(), 0..3),
        parties,
        groups,
        tests,
    )
        .prop_map(
            |(
                (id, name, description, (channels, alerts), plain, links),
                topics,
                conditions,
                parties,
                groups,
                tests,
            )| {
                Solution {
                    plain,
                    links: (links.into_iter())
                        .map(|(name, (description, from, to, topics, tls))| Link {
                            name,
                            description,
                            from,
                            to,
                            topics,
                            tls,
                        })
                        .collect(),
                    channels: channels.into_iter().map(|(name, medium)| Channel { name, medium }).collect(),
                    alerts: alerts.into_iter().map(|(name, rule)| AlertRule { name, ..rule }).collect(),
                    tests: (tests.into_iter())
                        .map(|(name, (group, sample, receivers))| RoutingTest { name, group, sample, receivers })
                        .collect(),
                    id,
                    name,
                    description,
                    topics: (topics.into_iter())
                        .map(|(name, (description, was, subtopics, transport))| Topic {
                            name,
                            description,
                            was,
                            subtopics,
                            transport,
                        })
                        .collect(),
                    conditions: conditions
                        .into_iter()
                        .map(|(name, condition)| NamedCondition { name, condition })
                        .collect(),
                    parties: (parties.into_iter())
                        .map(|(name, (description, was, groups, send, receive))| Party {
                            name,
                            description,
                            was,
                            groups,
                            send,
                            receive,
                        })
                        .collect(),
                    groups: (groups.into_iter())
                        .map(|(name, (vhost, instance, policy_priority, overrides))| Group {
                            name,
                            settings: GroupSettings { vhost, instance, policy_priority, ..GroupSettings::default() },
                            overrides: overrides
                                .into_iter()
                                .map(|(topic, transport)| Override { topic, transport })
                                .collect(),
                        })
                        .collect(),
                }
            },
        )
}

fn plain() -> impl Strategy<Value = Plain> {
    let scalar = prop_oneof![
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        prop_oneof![proptest::num::f64::NORMAL, Just(1.0)].prop_map(Value::from),
        text().prop_map(Value::from),
    ];
    let value = scalar.prop_recursive(2, 4, 2, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Value::from),
            btree_map(text(), inner, 0..2).prop_map(Value::from_iter)
        ]
    });
    let parts = (text(), btree_map(text(), value, 0..3), any::<[bool; 4]>(), option::of(select(QueueKind::ALL)));
    btree_map(text(), parts, 0..3).prop_map(|objects| {
        let mut plain = Plain::default();
        for (name, (word, arguments, [durable, auto_delete, internal, remove], kind)) in objects {
            let (arguments, note) = (TypedArguments(Arguments(arguments)), internal.then(|| word.clone()));
            let destination_type = if durable { Destination::Queue } else { Destination::Exchange };
            let (source, destination, routing_key) = (name.clone(), word.clone(), word.clone());
            plain.bindings.push(PlainBinding {
                source,
                destination,
                destination_type,
                routing_key,
                arguments: arguments.clone(),
                remove,
            });
            plain.policies.push(PlainPolicy {
                name: name.clone(),
                pattern: word.clone(),
                apply_to: word.clone(),
                priority: -7,
                definition: arguments.clone(),
                remove,
            });
            plain.queues.push(PlainQueue {
                name: name.clone(),
                description: None,
                was: note.clone(),
                kind,
                durable,
                auto_delete,
                arguments: arguments.clone(),
                remove,
            });
            plain.exchanges.push(PlainExchange {
                name,
                description: note,
                kind: word,
                durable,
                auto_delete,
                internal,
                arguments,
                remove,
            });
        }
        plain
    })
}

fn medium() -> impl Strategy<Value = Medium> {
    let template = || option::of(text().prop_map(|text| text.replace('\r', "")));
    let hook = (text(), option::of(text()), select(WebhookFormat::ALL), template()).prop_map(
        |(url, authorization_env, format, body)| {
            let secret_env = authorization_env.clone();
            Medium::Webhook(Webhook { url: Some(url), url_env: None, authorization_env, secret_env, format, body })
        },
    );
    let mail = (text(), any::<Option<u16>>(), vec(text(), 0..3), any::<bool>(), template()).prop_map(
        |(host, port, to, html, body)| {
            Medium::Mail(Mail { smtp: Smtp { host, port, ..Smtp::default() }, to, html, body, ..Mail::default() })
        },
    );
    prop_oneof![hook, mail]
}

fn rule() -> impl Strategy<Value = AlertRule> {
    let (kind, maybe) = ((select(Source::ALL), select(Metric::ALL)), || option::of(text()));
    (kind, maybe(), maybe(), option::of(proptest::num::f64::NORMAL), vec(text(), 0..3), any::<bool>()).prop_map(
        |((source, metric), entity, duration, above, notify, enabled)| AlertRule {
            entity,
            duration,
            above,
            notify,
            enabled,
            ..AlertRule::new("", source, metric)
        },
    )
}

pub fn sample() -> impl Strategy<Value = Sample> {
    let body = prop_oneof![text(), select(&["{\"a\": [1, null]}", "<a b='1'/>"][..]).prop_map(String::from)];
    (text(), option::of(text()), btree_map(text(), text(), 0..3), btree_map(text(), text(), 0..2), body)
        .prop_map(|(topic, sender, headers, properties, body)| Sample { topic, sender, headers, properties, body })
}

pub fn text() -> impl Strategy<Value = String> + Clone {
    let likely = select(&["Orders", "Orders.#", "Orders.*.A", "A", "", "$.a", "/a/@b", "1", "a\r\nb", "'\"\\"][..]);
    prop_oneof![likely.prop_map(String::from), vec(any::<char>(), 0..6).prop_map(String::from_iter)].boxed()
}

pub fn condition() -> impl Strategy<Value = Condition> {
    let scalar = prop_oneof![
        text().prop_map(Literal::Text),
        any::<i64>().prop_map(|number| Literal::Number(Number::Integer(number))),
        proptest::num::f64::NORMAL.prop_map(|number| Literal::Number(Number::Real(number))),
        any::<bool>().prop_map(Literal::Boolean),
    ]
    .boxed();
    let literal = prop_oneof![scalar.clone(), vec(scalar, 0..3).prop_map(Literal::List)];
    let operand = prop_oneof![
        text().prop_map(|name| Operand::Header { name }),
        select(MessageProperty::ALL).prop_map(|name| Operand::Property { name }),
        text().prop_map(|path| Operand::Json { path }),
        (text(), btree_map(text(), text(), 0..2)).prop_map(|(path, namespaces)| Operand::Xpath { path, namespaces }),
        Just(Operand::Body),
    ];
    let leaf = (operand, select(Operator::ALL), option::of(literal))
        .prop_map(|(operand, op, value)| Condition::Leaf(Leaf { operand, op, value }));
    leaf.prop_recursive(3, 8, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(|conditions| Condition::All { conditions }),
            vec(inner.clone(), 0..3).prop_map(|conditions| Condition::Any { conditions }),
            vec(inner.clone(), 0..3).prop_map(|conditions| Condition::Xor { conditions }),
            inner.prop_map(|condition| Condition::Not { condition: Box::new(condition) }),
        ]
    })
}
