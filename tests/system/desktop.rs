//! The window's own side of the bridge. What the page does with it is for the window tests.

use harebell_tests::{Cli, Signal, Window, eventually};
use serde_json::{Value, json};

use crate::depot::*;

async fn invoke(window: &Window, name: &str, arguments: Value) -> Value {
    let script = "return __TAURI_INTERNALS__.invoke(...arguments).then(ok => ({ ok }), rejected => ({ rejected }))";
    window.script(script, &[name.into(), arguments]).await
}

async fn call(window: &Window, command: &str, request: Value) -> Value {
    invoke(window, "call", json!({ "command": command, "request": request })).await
}

#[tokio::test]
async fn the_page_reaches_the_engine_and_nothing_else() {
    let cli = Cli::fresh();
    let window = Window::open(&cli).await;
    let listen = "const handler = __TAURI_INTERNALS__.transformCallback(event => { window.heard = event.payload })
        return __TAURI_INTERNALS__.invoke('plugin:event|listen', { event: 'harebell', target: { kind: 'Any' }, handler })";
    window.script(listen, &[]).await;

    assert_eq!(call(&window, "solution.create", json!({ "name": "Depot" })).await["ok"]["solution"]["name"], "Depot");
    assert_eq!(window.wait("return window.heard", &[]).await["type"], "design_changed");
    assert_eq!(call(&window, "solution.frobnicate", json!({})).await["rejected"]["code"], "unknown_command");
    assert_eq!(names(&cli.json(&["solutions"]).await["solutions"]), ["Depot"]);

    assert!(
        text(&invoke(&window, "plugin:dialog|open", json!({ "options": {} })).await["rejected"])
            .contains("not allowed")
    );
    let inline_script = "const script = document.createElement('script')
        script.textContent = 'window.ran = true'
        document.head.append(script)
        return window.ran ?? false";
    assert_eq!(window.script(inline_script, &[]).await, false);
}

#[tokio::test]
async fn a_signal_closes_the_window_and_stops_the_private_node() {
    let cli = Cli::fresh();
    cli.ok(&["new", "Depot"]).await;
    let window = Window::open(&cli).await;
    window.script("__TAURI_INTERNALS__.invoke('call', { command: 'group.status', request: {} })", &[]).await;
    let is_running = async || cli.json(&["local", "status"]).await["running"] == true;
    eventually("the private node", async || is_running().await.then_some(())).await;

    assert!(window.stop(Signal::TERM).success());
    assert!(!is_running().await);
}
