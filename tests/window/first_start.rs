use harebell_tests::{Cli, Management, Vhost, Window};
use serde_json::json;

use crate::screen::{DIALOG, TOASTS, button, card, enter_broker, field, row, show, show_part, submit, wait_for_cell};

#[tokio::test]
async fn the_demo_gives_every_view_something_to_show() {
    let cli = Cli::fresh();
    let window = Window::open(&cli).await;
    window.click(&button("", "Try the demo")).await;
    window.find(&card("Orders")).await;
    window.find(".arrow[data-flowing]").await;
    window.find(".arrow[data-conditional]").await;

    let status = cli.json(&["local", "url"]).await;
    let port =
        status["management_url"].as_str().and_then(|url| url.trim_end_matches('/').rsplit(':').next()?.parse().ok());
    let management = Management::new(port.expect("the local node's management port"), "/");
    assert!(management.queue("Harebell.DemoShop.Orders.Billing").await.is_some());

    window.click(".card [aria-label*='failed message'][aria-label$='of Billing']").await;
    window.click(&button("", "Pause demo traffic")).await;
    window.find(&button("", "Resume demo traffic")).await;
    window.click(&row("is not a currency code")).await;
    window.wait_for_text(".error-chain", "UnknownCurrency").await;
    window.wait_for_text(".cm-content", "{").await;
    let layout = window.script("return getComputedStyle(document.querySelector('.cm-scroller')).display", &[]).await;
    assert_eq!(layout, "flex", "the editor's own styles pass the content security policy");
    window.click(&button("", "Resubmit")).await;
    window.wait_for_text(TOASTS, "Resubmitted 1 message").await;

    show(&window, "Monitor").await;
    show_part(&window, "Queues").await;
    wait_for_cell(&window, "Harebell.DemoShop.Orders.Billing", "Consumers", "0").await;
    show(&window, "Deploy").await;
    window.wait_for_text("main", "Local is up to date").await;
}

#[tokio::test]
async fn connecting_shows_a_brokers_queues_and_asks_for_the_password_again() {
    let vhost = Vhost::create().await;
    vhost.management.put("queues/{vhost}/legacy.invoices", json!({ "durable": true })).await;
    let before = vhost.management.definitions().await;
    let window = Window::open(&Cli::fresh()).await;

    window.click(&button("", "Connect to a broker")).await;
    window.type_text(&field(DIALOG, "Solution name"), "Estate").await;
    enter_broker(&window, &vhost).await;
    window.type_text(&field(DIALOG, "Password"), "wrong").await;
    window.click(&button(DIALOG, "Connect")).await;
    window.wait_for_text(&format!("{DIALOG}//*[@role='alert']"), &vhost.username).await;
    window.fill(&field(DIALOG, "Password"), &vhost.password).await;
    submit(&window).await;
    window.find(&card("legacy.invoices")).await;
    show(&window, "Monitor").await;
    show_part(&window, "Queues").await;
    wait_for_cell(&window, "legacy.invoices", "Ready", "0").await;

    // There is no keychain here, so the password went with the process.
    let window = window.restart().await;
    window.type_text(&field(DIALOG, "Password"), &vhost.password).await;
    submit(&window).await;
    show(&window, "Monitor").await;
    show_part(&window, "Queues").await;
    wait_for_cell(&window, "legacy.invoices", "Ready", "0").await;
    assert_eq!(vhost.management.definitions().await, before);
}

#[tokio::test]
async fn importing_names_the_line_of_each_mistake() {
    let cli = Cli::fresh();
    let solution = |subtopics: &str, receive: &str| {
        format!(
            "format = 1\nname = \"Post\"\n[topics.Letters]\n{subtopics} = [\"Sent\"]\n[parties.Reader]\n{receive} = [\"Letters.#\"]\n"
        )
    };
    cli.write("bad.toml", solution("subtopcs", "recieve"));
    cli.write("good.toml", solution("subtopics", "receive"));
    let window = Window::open(&cli).await;
    let choose =
        async |name: &str| window.type_text("input[type='file']", &cli.folder.join(name).to_string_lossy()).await;

    window.click(&button("", "Import a file")).await;
    choose("bad.toml").await;
    window.wait_for_text(DIALOG, "Line 4").await;
    window.wait_for_text(DIALOG, "Line 6").await;

    choose("good.toml").await;
    window.find(&format!("{DIALOG}//button[@type='submit'][not(@disabled)]")).await;
    submit(&window).await;
    window.find(".arrow[aria-label='Reader receives Letters.#']").await;
}
