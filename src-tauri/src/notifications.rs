//! Alerts on the desktop.

use notify_rust::Notification;

pub fn show(title: &str, text: &str) -> Result<(), String> {
    // The notification servers of Linux read the body as markup.
    let text = if cfg!(target_os = "linux") { html_escape::encode_text(text) } else { text.into() };
    let shown = Notification::new().appname("Harebell").summary(title).body(&text).show();
    shown.map(drop).map_err(|error| error.to_string())
}
