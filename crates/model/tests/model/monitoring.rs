use harebell_model::monitor::*;
use insta::assert_snapshot;

/// It holds 500 messages, and one consumer takes 10 a second.
fn queue(name: &str, change: impl FnOnce(&mut QueueRow)) -> QueueRow {
    let [ready, unacked, total, consumers] = [490, 10, 500, 1].map(Some);
    let [incoming_rate, delivery_rate, growth] = [10.0, 10.0, 0.0].map(Some);
    let (name, rest) = (name.into(), QueueRow::default());
    let mut row = QueueRow { name, ready, unacked, total, consumers, incoming_rate, delivery_rate, growth, ..rest };
    change(&mut row);
    QueueRow { fill: row.fill(), ..row }
}

fn grow(row: &mut QueueRow) {
    (row.incoming_rate, row.growth, row.inner.growing_for) = (Some(15.0), Some(5.0), 30.0);
}

#[test]
fn back_pressure_is_foreseen_and_has_a_cause() {
    let node = |name: &str, memory_used, disk_growth| NodeRow {
        name: name.into(),
        memory_used: Some(memory_used),
        disk_growth: Some(disk_growth),
        memory_limit: Some(1_000),
        disk_free: Some(3 << 30),
        disk_limit: Some(1 << 30),
        memory_alarm: Some(false),
        disk_alarm: Some(false),
        ..NodeRow::default()
    };
    let queues = vec![
        queue("steady", |_| {}),
        QueueRow { name: "unmeasured".into(), ..QueueRow::default() },
        queue("burst", |it| (it.growth, it.inner.growing_for) = (Some(50.0), 8.0)),
        queue("fetched", |it| it.consumers = Some(0)),
        queue("growing", grow),
        queue("filling", |it| {
            grow(it);
            it.inner.max_length = Some(2_000);
        }),
        queue("dropping", |it| it.inner.max_length = Some(490)),
        queue("heavy", |it| {
            (it.inner.ready_bytes, it.inner.max_bytes, it.inner.rejects) = (Some(4_900), Some(4_905), true)
        }),
        queue("stuck", |it| it.inner.stalled_for = 90.0),
        queue("clogged", |it| (it.ready, it.inner.max_length) = (Some(0), Some(500))),
        queue("graveyard", |it| {
            grow(it);
            (it.purpose, it.bytes) = (Purpose::Failures, Some(1 << 20));
        }),
    ];
    let nodes = vec![node("calm", 100, -1e3), node("tight", 850, 0.0), node("leaking", 100, -1e7), NodeRow::default()];
    let found = findings(&Picture { queues, nodes, ..Picture::default() }, &[]);
    assert_snapshot!(String::from_iter(
        found.iter().map(|it| format!("{} {} {:?}: {}\n", it.level, it.kind, it.cause, it.text))
    ));
}

#[test]
fn times_to_drain_and_to_fill_follow_the_growth() {
    let times = |growth| {
        let row = queue("q", |it| (it.growth, it.inner.max_length) = (growth, Some(1_000)));
        [row.drains_in(), row.fills_in()].map(|time| time.map(f64::round))
    };
    assert_eq!(
        [Some(-20.0), Some(10.0), Some(0.0), None].map(times),
        [[Some(25.0), None], [None, Some(51.0)], [None; 2], [None; 2]]
    );
}

#[test]
fn a_trend_does_not_reach_across_what_is_unknown() {
    let trend = |values: &[Option<f64>]| {
        let mut trend = Trend::default();
        values.iter().zip(0..).for_each(|(value, index)| trend.note(index * 5_000, *value));
        (trend.slope(30), trend.rise(60), trend.rising_for())
    };
    assert_eq!(trend(&[0.0, 10.0, 10.0, 30.0].map(Some)), (Some(2.0), Some(30.0), 15.0));
    assert_eq!(trend(&[Some(0.0), Some(10.0), None, Some(900.0)]), (None, None, 0.0));
}
