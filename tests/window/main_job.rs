use harebell_tests::window::keys::{BACKSPACE, CONTROL, END, ENTER, ESCAPE, HOME, RIGHT};
use harebell_tests::{Amqp, Cli, Vhost, Window};
use lapin::BasicProperties;

use crate::screen::{DIALOG, INSPECTOR, TOASTS, button, card, field, row, show, submit, wait_for_cell};
use crate::steps::{add, confirm, start_solution, subscribe};

const ORDERS: &str = "Harebell.Shop.Orders";
const BILLING: &str = "Harebell.Shop.Orders.Billing";
const BILLING_DEAD_LETTERS: &str = "Harebell.Shop.Orders.Billing_DeadLetters";
const WAREHOUSE: &str = "Harebell.Shop.Orders.Warehouse";

#[tokio::test]
async fn design_deploy_watch_and_mend() {
    let vhost = Vhost::create().await;
    let amqp = vhost.amqp().await;
    let cli = Cli::for_vhost(&vhost);
    let window = Window::open(&cli).await;

    design(&window, &vhost).await;
    let window = window.restart().await;
    design_is_kept(&window).await;
    deploy(&window, &vhost).await;
    watch_and_purge(&window, &amqp).await;
    collect_and_edit(&window, &amqp).await;
    let window = window.restart().await;
    resubmit_the_edit(&window, &amqp).await;
    resubmit_many(&window, &amqp).await;
    change_from_the_command_line_appears(&window, &cli).await;
}

async fn design(window: &Window, vhost: &Vhost) {
    start_solution(window, "Shop", vhost).await;

    window.click(&button("", "Add topic")).await;
    window.type_text(&field(DIALOG, "Name"), "Or*ders").await;
    window.wait_for_text(DIALOG, "is not valid").await;
    window.fill(&field(DIALOG, "Name"), "Orders").await;
    submit(window).await;
    window.type_text(&field(INSPECTOR, "New subtopic"), &format!("Created{ENTER}")).await;
    window.find(&field(INSPECTOR, "Subtopic Created")).await;
    window.click(&format!("{}/option[.='quorum']", field(INSPECTOR, "Queue type"))).await;
    window.find(&button(INSPECTOR, "Reset Queue type")).await;
    window.type_text(&field(INSPECTOR, "Time to live"), &format!("2h{ENTER}")).await;
    window.find(&button(INSPECTOR, "Reset Time to live")).await;

    add(window, "party", "Storefront").await;
    subscribe(window, "send", "Orders.#", None).await;
    add(window, "party", "Warehouse").await;
    subscribe(window, "receive", "Orders.#", None).await;
    add(window, "party", "Invoices").await;
    subscribe(window, "receive", "Orders.Created", None).await;
    window.fill(&field(INSPECTOR, "Name"), &format!("Billing{ENTER}")).await;
    window.find(&card("Billing")).await;

    window.click(&card("Warehouse")).await;
    window.click(&button(INSPECTOR, "Remove party Warehouse")).await;
    window.wait_until_gone(&card("Warehouse")).await;
    window.click(&button("//*[@class='toast']", "Undo")).await;
    window.find(&card("Warehouse")).await;
}

async fn design_is_kept(window: &Window) {
    window.find("[aria-label^='Deployment group: Live']").await;
    for arrow in ["Storefront sends Orders.#", "Billing receives Orders.Created", "Warehouse receives Orders.#"] {
        window.find(&format!(".arrow[aria-label='{arrow}']")).await;
    }
    window.click(&card("Orders")).await;
    for (label, expected) in [("Queue type", "quorum"), ("Time to live", "2h")] {
        let control = window.find(&field(INSPECTOR, label)).await;
        assert_eq!(window.script("return arguments[0].value", &[control]).await, expected);
    }
}

async fn deploy(window: &Window, vhost: &Vhost) {
    window.wait_for_text(".top-bar[data-protected]", "changes not deployed").await;
    show(window, "Deploy").await;
    window.wait_for_text(".steps", BILLING_DEAD_LETTERS).await;
    assert_eq!(vhost.management.exchange(ORDERS).await, None, "planning changes nothing");

    window.click(&button("", "Deploy to Live")).await;
    confirm(window).await;
    window.click(&button("", "Done")).await;
    window.wait_for_text("main", "Live is up to date").await;

    let queue = vhost.management.queue(BILLING).await.expect("Billing's queue");
    assert_eq!(queue["type"], "quorum");
    assert_eq!(queue["arguments"]["x-harebell-owner"], "Shop/Shop");
    let policy = vhost.management.policy("Harebell.Shop.Orders_QuorumPolicy").await.expect("the topic's policy");
    assert_eq!(policy["definition"]["message-ttl"], 2 * 60 * 60 * 1000);
}

async fn watch_and_purge(window: &Window, amqp: &Amqp) {
    show(window, "Monitor").await;
    crate::screen::show_part(window, "Queues").await;
    for _ in 0..3 {
        amqp.publish(ORDERS, "Orders.Created", b"{}", BasicProperties::default()).await;
    }
    wait_for_cell(window, BILLING, "Ready", "3").await;
    wait_for_cell(window, WAREHOUSE, "Total", "3").await;

    window.click(&format!("//tr[.//*[@title='{BILLING}']]//input[@type='checkbox']")).await;
    window.click(&button("", "Purge…")).await;
    window.wait_for_text(DIALOG, "3 ready").await;
    window.press(&[ESCAPE]).await;
    window.wait_until_gone(DIALOG).await;
    assert_eq!(amqp.ready(BILLING).await, 3, "a dismissed confirmation purges nothing");

    window.click(&button("", "Purge…")).await;
    confirm(window).await;
    amqp.wait_for_ready(BILLING, 0).await;
    assert_eq!(amqp.ready(WAREHOUSE).await, 3);
    wait_for_cell(window, BILLING, "Ready", "0").await;
}

// Parsing and printing would round the number, and a careless editor would change the line ends.
const SENT: &str = "x{\r\n  \"note\": \"<b>größe</b>\",  \"id\": 12345678901234567890.10\r\n";
const MENDED: &str = "{\r\n  \"note\": \"<b>größe</b>\",  \"id\": 12345678901234567890.10\r\n}\r\n";

async fn collect_and_edit(window: &Window, amqp: &Amqp) {
    let properties = BasicProperties::default().with_content_type("application/json".into());
    amqp.publish(ORDERS, "Orders.Created", SENT.as_bytes(), properties.with_message_id("order-1".into())).await;
    amqp.reject(BILLING).await;

    show(window, "Design").await;
    window.click(&button("", "Open 1 failed message of Billing")).await;
    window.wait_for_text(".collecting", "1 on the broker").await;
    window.click(&button("", "Collect now")).await;
    window.click(&row("<b>größe</b>")).await;
    window.wait_for_text("[aria-label='Message']", BILLING).await;
    amqp.wait_for_ready(BILLING_DEAD_LETTERS, 0).await;

    window.click(&button("", "Edit")).await;
    window.click(&field(DIALOG, "Body to send")).await;
    for chord in [&[CONTROL, HOME][..], &[RIGHT], &[BACKSPACE], &[CONTROL, END], &["}"], &[ENTER]] {
        window.press(chord).await;
    }
    window.find(&button("", "Drop unsaved edits")).await;
}

/// After a restart, with the edit still unsaved.
async fn resubmit_the_edit(window: &Window, amqp: &Amqp) {
    window.click(&row("<b>größe</b>")).await;
    window.click(&button("", "Go on editing")).await;
    window.click(&button(DIALOG, "Save and resubmit…")).await;
    submit(window).await;
    window.wait_for_text(TOASTS, "Resubmitted 1 message").await;

    let delivery = amqp.take(BILLING).await;
    assert_eq!(String::from_utf8_lossy(&delivery.data), MENDED);
    assert_eq!(delivery.routing_key.as_str(), "Orders.Created");
    assert_eq!(delivery.properties.message_id().as_ref().map(|id| id.as_str()), Some("order-1"));
    assert_eq!(amqp.ready(WAREHOUSE).await, 4, "only the party where it failed gets it again");
    window.wait_for_text("[aria-label='Status']", "Resolved\n1").await;
}

async fn resubmit_many(window: &Window, amqp: &Amqp) {
    window.click(&field("", "Keep collecting")).await;
    for body in ["second", "third"] {
        amqp.publish(ORDERS, "Orders.Created", body.as_bytes(), BasicProperties::default()).await;
        amqp.reject(BILLING).await;
        window.click(&row(body)).await;
        window.press(&[ESCAPE]).await;
    }
    window.press(&[CONTROL, "a"]).await;
    window.click(&button("", "Resubmit 2 selected…")).await;
    confirm(window).await;

    let mut bodies = [amqp.take(BILLING).await.data, amqp.take(BILLING).await.data];
    bodies.sort();
    assert_eq!(bodies, [b"second".to_vec(), b"third".to_vec()]);
    assert_eq!(amqp.ready(WAREHOUSE).await, 6);
    window.wait_for_text("[aria-label='Status']", "Resolved\n3").await;
}

async fn change_from_the_command_line_appears(window: &Window, cli: &Cli) {
    window.press(&[CONTROL, "1"]).await;
    window.find(&card("Orders")).await;
    cli.ok(&["topic", "add", "Returns"]).await;
    window.find(&card("Returns")).await;
}
