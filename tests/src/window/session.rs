//! The three processes behind a window under test, and the WebDriver session that joins them.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use reqwest::{Client, RequestBuilder};
use serde_json::{Value, json};

use crate::cli::Cli;
use crate::poll::{DEADLINE, eventually};
use crate::ports::{ClosedPort, is_listening};
use crate::process::{Process, program};

pub(super) struct Session {
    client: Client,
    url: String,
    pub(super) display_name: String,
    // Fields drop in this order, and the app needs its display to shut down cleanly.
    pub(super) app: Process,
    _driver: Process,
    _display: Process,
    _log: Log,
}

impl Session {
    pub(super) async fn start(cli: &Cli) -> Self {
        let log = Log(cli.folder.join("window.log"));
        let mut display = Process::spawn(
            Command::new("Xvfb")
                .args(["-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset"])
                .stdout(Stdio::piped())
                .stderr(log.file()),
        );
        let display_name = format!(":{}", display.read_line());
        let on_display = |program: PathBuf| {
            let mut command = cli.isolated(program);
            command.env("DISPLAY", &display_name).env("NO_AT_BRIDGE", "1").stdout(log.file()).stderr(log.file());
            command
        };

        let inspector_port = ClosedPort::reserve().port();
        let inspector = format!("127.0.0.1:{inspector_port}");
        let mut app = Process::spawn(
            on_display(program("harebell-desktop"))
                .env("TAURI_WEBVIEW_AUTOMATION", "true")
                .env("WEBKIT_INSPECTOR_SERVER", &inspector)
                .env("WEBKIT_SKIA_ENABLE_CPU_RENDERING", "1"),
        );
        wait_for_port("the app", &mut app, inspector_port).await;

        let driver_port = ClosedPort::reserve().port();
        let arguments = ["--host=127.0.0.1".into(), format!("--port={driver_port}"), format!("--target={inspector}")];
        let mut driver = Process::spawn(on_display("WebKitWebDriver".into()).args(arguments));
        wait_for_port("the driver", &mut driver, driver_port).await;

        let client = Client::builder().no_proxy().timeout(DEADLINE).build().expect("an HTTP client");
        let sessions = format!("http://127.0.0.1:{driver_port}/session");
        let created = send(client.post(&sessions).json(&json!({ "capabilities": { "alwaysMatch": {} } }))).await;
        let url = format!("{sessions}/{}", created.expect("a WebDriver session")["sessionId"].as_str().expect("an id"));
        Self { client, url, display_name, app, _driver: driver, _display: display, _log: log }
    }

    pub(super) async fn get(&self, path: &str) -> Result<Value, String> {
        send(self.client.get(format!("{}/{path}", self.url))).await
    }

    pub(super) async fn post(&self, path: &str, body: Value) -> Result<Value, String> {
        send(self.client.post(format!("{}/{path}", self.url)).json(&body)).await
    }
}

/// An error is the driver's refusal, which may pass. A driver that does not answer is a panic.
async fn send(request: RequestBuilder) -> Result<Value, String> {
    let response = request.send().await.expect("an answer from the driver");
    let succeeded = response.status().is_success();
    let value = response.json::<Value>().await.expect("JSON from the driver")["value"].take();
    if succeeded { Ok(value) } else { Err(format!("{} {}", value["error"], value["message"])) }
}

async fn wait_for_port(name: &str, process: &mut Process, port: u16) {
    eventually(&format!("{name} to listen"), async || {
        assert!(process.is_running(), "{name} ended at its start");
        is_listening(port).then_some(())
    })
    .await;
}

/// What the three processes print, shown when the test fails.
struct Log(PathBuf);

impl Log {
    fn file(&self) -> File {
        File::options().create(true).append(true).open(&self.0).expect("a log file")
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The window's output:\n{}", fs::read_to_string(&self.0).unwrap_or_default());
        }
    }
}
