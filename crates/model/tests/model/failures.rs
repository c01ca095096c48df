use harebell_model::failure::{cause, decode};
use harebell_model::group::GroupSettings;
use harebell_model::message::{Message, Properties, Table, Value};
use harebell_model::names::{Names, QueueOwner, QueueRole};
use harebell_model::republish::for_resubmit;

fn table<const N: usize>(entries: [(&str, Value); N]) -> Table {
    entries.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

fn death(queue: &str, key: &str) -> Value {
    let keys = Value::Array(vec![key.into(), "copy".into()]);
    Value::Table(table([
        ("queue", queue.into()),
        ("reason", "rejected".into()),
        ("routing-keys", keys),
        ("time", Value::Timestamp(9)),
    ]))
}

/// Origin, routing key and reason.
fn decoded(headers: Table, role: Option<QueueRole>) -> (Option<String>, String, String) {
    let message = Message {
        routing_key: "as.delivered".into(),
        properties: Properties { headers, ..Default::default() },
        ..Default::default()
    };
    let owner = role.map(|role| QueueOwner {
        topic: "T".into(),
        party: (role != QueueRole::Undelivered).then(|| "P".into()),
        role,
    });
    let failure = decode(&message, "dead", &Names::new("S", &GroupSettings::default()), owner.as_ref());
    (failure.origin_queue, failure.routing_key, failure.report.reason)
}

#[test]
fn the_newest_death_gives_the_origin_and_the_key() {
    let headers = table([("x-death", Value::Array(vec![death("work", "T.A"), death("older", "T.B")]))]);
    assert_eq!(decoded(headers, None), (Some("work".into()), "T.A".into(), "rejected".into()));
}

#[test]
fn our_own_queue_outranks_what_a_sender_wrote() {
    let forged = || table([("x-death", Value::Array(vec![death("elsewhere", "T.A")]))]);
    assert_eq!(decoded(forged(), Some(QueueRole::DeadLetters)).0.unwrap(), "Harebell.S.T.P");
    assert_eq!(decoded(forged(), Some(QueueRole::Undelivered)), (None, "as.delivered".into(), "unroutable".into()));
}

#[test]
fn the_topic_survives_a_hop_through_the_retry_queue() {
    let deaths = Value::Array(vec![death("Harebell.S.T.P", "Harebell.S.T.P")]);
    let headers = table([("x-death", deaths), ("harebell-topic", "T.A".into())]);
    assert_eq!(decoded(headers, Some(QueueRole::DeadLetters)).1, "T.A");
}

#[test]
fn malformed_deaths_leave_the_origin_unknown() {
    for odd in [
        Value::I32(1),
        Value::Array(vec![Value::Void]),
        Value::Array(vec![Value::Table(table([("queue", Value::U8(1))]))]),
    ] {
        assert_eq!(decoded(table([("x-death", odd)]), None), (None, "as.delivered".into(), "unknown".into()));
    }
}

#[test]
fn cleaning_removes_the_hazards_and_nothing_else() {
    let hazards = ["x-death", "x-first-death-queue", "x-last-death-reason", "x-delivery-count", "CC", "BCC"];
    let mut headers = table([("x-trace", Value::I16(1)), ("cc", "a person".into())]);
    let kept =
        Properties { headers: headers.clone(), user_id: Some("me".into()), priority: Some(3), ..Default::default() };
    headers.extend(hazards.map(|name| (name.into(), Value::Void)));
    let mut properties = Properties { headers, expiration: Some("0".into()), ..kept.clone() };
    for_resubmit(&mut properties, "me");
    assert_eq!(properties, kept);

    for_resubmit(&mut properties, "someone else");
    assert_eq!((properties.user_id, &properties.headers["harebell-user-id"]), (None, &"me".into()));
}

#[test]
fn values_read_as_people_expect() {
    let values = [
        Value::Decimal { scale: 3, digits: 42 },
        Value::Timestamp(86_400),
        Value::Timestamp(u64::MAX),
        Value::Bytes(vec![0, 255]),
        Value::Array(vec!["a".into(), Value::I64(i64::MIN)]),
    ];
    let shown = values.map(|value| value.to_string()).join(" ");
    assert_eq!(shown, "0.042 1970-01-02T00:00:00Z 18446744073709551615 00ff [\"a\", -9223372036854775808]");
}

#[test]
fn a_cause_has_no_ids_and_no_numbers() {
    for (error, expected) in [
        ("Order ORD-98765 took 1,500.5 ms, at 2024-03-01T10:00:00Z.", "Order # took # ms, at #."),
        ("No row 'abcdefab-cdef-abcd-efab-cdefabcdefab' for zoë@example.com", "No row '#' for #"),
        ("\nBalance is -3 in column 'total'\nin between\nNo row 7", "Balance is # in column 'total': No row #"),
        ("注文42が見つかりません", "注文#が見つかりません"),
    ] {
        assert_eq!(cause("error", None, Some(error)), expected);
    }
    assert_eq!(cause("error", Some("shop::billing::Late"), Some("By 3 days")), "Late: By # days");
    assert_eq!(cause("error", Some("exit status: 1"), Some("No")), "exit status: 1: No");
    assert_eq!(cause("error", Some("signal: 9"), Some("Ended by signal: 9")), "Ended by signal: #");
    assert_eq!(cause("expired", None, None), "expired");
}

#[test]
fn an_exception_is_found_in_each_style_of_trace() {
    for (details, name, error) in [
        (
            "2 unhandled exceptions: 2024-03-01 10:00:00 +01:00: System.IO.IOException: Disk: full\r\n   at A.B()",
            Some("System.IO.IOException"),
            "Disk: full",
        ),
        (
            "System.AggregateException: One or more errors occurred. (No)\n ---> Sql.SqlException (0x80131904): No\n",
            Some("Sql.SqlException"),
            "No",
        ),
        ("System.AggregateException: Nothing inside", Some("System.AggregateException"), "Nothing inside"),
        ("Could not be dispatched to any handlers", None, "Could not be dispatched to any handlers"),
    ] {
        let properties = Properties { headers: table([("rbs2-error-details", details.into())]), ..Default::default() };
        let names = Names::new("S", &GroupSettings::default());
        let report = decode(&Message { properties, ..Default::default() }, "error", &names, None).report;
        assert_eq!((report.error_type.as_deref(), report.error.as_deref()), (name, Some(error)));
    }
}
