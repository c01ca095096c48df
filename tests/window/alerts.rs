use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use harebell_tests::{Bus, Cli, Vhost, Window, eventually};
use lapin::BasicProperties;
use zbus::zvariant::OwnedValue;

use crate::screen::{button, show};

/// The desktop's side of org.freedesktop.Notifications.
#[derive(Clone, Default)]
struct Desktop(Arc<Mutex<Vec<(String, String)>>>);

#[zbus::interface(name = "org.freedesktop.Notifications")]
impl Desktop {
    #[expect(clippy::too_many_arguments, reason = "the protocol has them")]
    fn notify(
        &self,
        _app: String,
        _replaces: u32,
        _icon: String,
        summary: String,
        body: String,
        _actions: Vec<String>,
        _hints: HashMap<String, OwnedValue>,
        _timeout: i32,
    ) -> u32 {
        self.0.lock().unwrap().push((summary, body));
        1
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_window_evaluates_a_rule_and_tells_the_desktop() {
    let vhost = Vhost::create().await;
    let (cli, amqp, desktop) = (Cli::for_vhost(&vhost), vhost.amqp().await, Desktop::default());
    let bus = Bus::start();
    let service =
        zbus::connection::Builder::address(&*bus.address).unwrap().name("org.freedesktop.Notifications").unwrap();
    let _service = service.serve_at("/org/freedesktop/Notifications", desktop.clone()).unwrap().build().await.unwrap();
    let shown =
        async |index: usize| eventually("a notification", async || desktop.0.lock().unwrap().get(index).cloned()).await;

    let rule = "[alerts.Waiting]\nsource = 'queue'\nmetric = 'ready'\nabove = 0\nnotify = ['Desktop']";
    cli.import(&format!("name = 'Estate'{}{rule}", vhost.group("Test"))).await;
    amqp.declare("<b>work</b>", &[]).await;
    let window = Window::open(&cli.with_env("DBUS_SESSION_BUS_ADDRESS", &bus.address)).await;
    amqp.publish("", "<b>work</b>", b"", BasicProperties::default()).await;
    let (summary, body) = shown(0).await;
    assert_eq!(summary, "[Warning] Waiting on <b>work</b> in Estate / Test");
    assert!(body.contains("&lt;b&gt;work&lt;/b&gt;") && body.contains("no consumer"), "{body}");

    show(&window, "Alerts").await;
    window.wait_for_text("main", "<b>work</b>").await;
    window.click(&button("//main", "Acknowledge")).await;
    eventually("the acknowledgement", async || (cli.json(&["alert", "list"]).await["unattended"] == 0).then_some(()))
        .await;

    let _window = window.restart().await;
    amqp.take("<b>work</b>").await;
    assert!(shown(1).await.0.starts_with("[Recovered] Waiting"));
}
