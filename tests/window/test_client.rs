use harebell_tests::{Cli, Vhost, Window};

use crate::screen::{TOASTS, button, field, row, show};

const STOREFRONT: &str = "//section[@aria-label='Storefront']";
const BILLING: &str = "//section[@aria-label='Billing']";

const SHOP: &str = r#"
format = 1
name = "Shop"
[topics.Orders]
[parties.Storefront]
send = ["Orders.#"]
[parties.Billing]
receive = ["Orders.#"]
[parties.Warehouse]
receive = ["Orders.#"]
"#;

const FILE: &[u8] = b"\xef\xbb\xbforder\r\n\x00\xff";

#[tokio::test]
async fn a_file_is_sent_failed_on_purpose_and_resubmitted() {
    let vhost = Vhost::create().await;
    let amqp = vhost.amqp().await;
    let cli = Cli::for_vhost(&vhost);
    cli.import(&format!("{SHOP}{}", vhost.group("Live"))).await;
    cli.ok(&["deploy", "--yes"]).await;
    cli.write("order.bin", FILE);

    let window = Window::open(&cli).await;
    show(&window, "Test").await;
    window.click("[aria-label^='Connect as Storefront:']").await;
    window.find(STOREFRONT).await;
    window.press(&["c"]).await;
    window.click("//*[@role='option'][contains(., 'Billing')]").await;
    window.click(&format!("{}/option[.='Always fail']", field(BILLING, "Fail on purpose"))).await;
    window.click(&field(BILLING, "Receive")).await;
    window.wait_for_text(BILLING, "Waiting for a message").await;

    window.type_text(&field(STOREFRONT, "Body file"), &cli.folder.join("order.bin").to_string_lossy()).await;
    window.wait_for_text(STOREFRONT, "order.bin").await;
    window.click(&button(STOREFRONT, "Send")).await;
    assert_eq!(amqp.take("Harebell.Shop.Orders.Warehouse").await.data, FILE);
    window.find(&row("Failed")).await;
    window.click(&field(BILLING, "Receive")).await;
    window.wait_for_text(BILLING, "Connected").await;

    window.click(&button(BILLING, "Show 1 failed in Failed")).await;
    window.click(&button("", "Collect now")).await;
    window.click(&row("on purpose")).await;
    window.wait_for_text(".error-chain", "TestFailure").await;
    window.click(&button("", "Resubmit")).await;
    window.wait_for_text(TOASTS, "Resubmitted 1 message").await;
    assert_eq!(amqp.take("Harebell.Shop.Orders.Billing").await.data, FILE);
}
