//! Finds things in the window as a user does: by their labels and their text.

use harebell_tests::{Vhost, Window};

pub const DIALOG: &str = "//*[contains(concat(' ', @class, ' '), ' dialog ')]";
pub const INSPECTOR: &str = "//aside[@aria-label='Inspector']";
pub const TOASTS: &str = ".toasts";

pub fn button(within: &str, name: &str) -> String {
    format!("{within}//button[normalize-space()='{name}' or @aria-label='{name}' or strong='{name}']")
}

pub fn field(within: &str, label: &str) -> String {
    format!("{within}//*[@id=//label[normalize-space()='{label}']/@for or @aria-label='{label}']")
}

/// A topic or party in the diagram.
pub fn card(name: &str) -> String {
    format!(".card-title[title='{name}']")
}

/// A cell of the row: WebDriver cannot click a row itself.
pub fn row(text: &str) -> String {
    format!("//tr[@aria-selected][contains(., '{text}')]/td[2]")
}

pub async fn show(window: &Window, view: &str) {
    window.click(&format!("//nav//button[span='{view}']")).await;
    window.find(&format!("//h1[.='{view}']")).await;
}

/// A tab of the view that is shown.
pub async fn show_part(window: &Window, part: &str) {
    window
        .click(&format!("//*[starts-with(@aria-label, 'Part of')]//label[starts-with(normalize-space(), '{part}')]"))
        .await;
}

/// Presses a dialog's button, and waits until the dialog has done its work.
pub async fn submit(window: &Window) {
    window.click(&format!("{DIALOG}//button[@type='submit']")).await;
    window.wait_until_gone(DIALOG).await;
}

pub async fn choose_group(window: &Window, name: &str) {
    window.click("[aria-label^='Deployment group:']").await;
    window.click(&format!("//*[@role='menuitemradio'][span='{name}']")).await;
    window.wait_until_gone("[role='menu']").await;
}

/// Points the open dialog's broker fields at the vhost.
pub async fn enter_broker(window: &Window, vhost: &Vhost) {
    window.fill(&field(DIALOG, "Host"), "127.0.0.1").await;
    window.fill(&field(DIALOG, "AMQP port"), &vhost.ports.amqp.to_string()).await;
    window.fill(&field(DIALOG, "Management port"), &vhost.ports.management.to_string()).await;
    window.fill(&field(DIALOG, "Virtual host"), &vhost.name).await;
    window.fill(&field(DIALOG, "User name"), &vhost.username).await;
}

/// Waits until a queue's cell under a heading of the Monitor grid says exactly this.
pub async fn wait_for_cell(window: &Window, queue: &str, heading: &str, expected: &str) {
    let column = format!("count(//th[.='{heading}']/preceding-sibling::th) + 1");
    window.find(&format!("//tr[td//*[@title='{queue}']]/td[{column}][.='{expected}']")).await;
}
