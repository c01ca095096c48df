//! Drives the real Tauri window through WebKitWebDriver, on a display of its own.
//!
//! A selector is CSS, or XPath when it starts with `/` or `(`. Whatever takes one waits for its element.

mod session;

use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use self::session::Session;
use crate::cli::Cli;
use crate::poll::{DEADLINE, INTERVAL};
use crate::process::Signal;

/// WebDriver's codes for keys that have no character.
pub mod keys {
    pub const BACKSPACE: &str = "\u{e003}";
    pub const ENTER: &str = "\u{e007}";
    pub const CONTROL: &str = "\u{e009}";
    pub const ESCAPE: &str = "\u{e00c}";
    pub const END: &str = "\u{e010}";
    pub const HOME: &str = "\u{e011}";
    pub const LEFT: &str = "\u{e012}";
    pub const RIGHT: &str = "\u{e014}";
    pub const DELETE: &str = "\u{e017}";
}

/// The key under which WebDriver puts an element's id.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

/// Dropping it ends the app, the driver and the display.
pub struct Window {
    session: Session,
    cli: Cli,
    patience: Duration,
}

impl Window {
    /// Opens the window on the data folder of `cli`, with its variables (`GTK_THEME=Adwaita:dark` gives the dark theme).
    pub async fn open(cli: &Cli) -> Self {
        let window = Self { session: Session::start(cli).await, cli: cli.clone(), patience: DEADLINE };
        window.wait("return location.href !== 'about:blank' && document.readyState === 'complete'", &[]).await;
        window
    }

    /// Shortens the wait for elements and conditions, so that a failing test says so sooner.
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Ends the app as a log-out would, and opens it again on the same data folder.
    pub async fn restart(self) -> Self {
        let (cli, patience) = (self.cli.clone(), self.patience);
        let status = self.stop(Signal::TERM);
        assert!(status.success(), "the app ended with {status}");
        Self::open(&cli).await.with_patience(patience)
    }

    pub fn stop(mut self, signal: Signal) -> ExitStatus {
        self.session.app.stop(signal)
    }

    pub fn is_running(&mut self) -> bool {
        self.session.app.is_running()
    }

    /// A program for the same display and data folder.
    pub fn beside(&self, program: impl Into<std::path::PathBuf>) -> Command {
        let mut command = self.cli.isolated(program);
        command.env("DISPLAY", &self.session.display_name).env("NO_AT_BRIDGE", "1");
        command
    }

    /// Runs xdotool, which reaches what lies outside the page. `%1` is the window.
    pub fn natively(&self, line: &str) {
        let mut xdotool = self.beside("xdotool");
        let status = xdotool.args(["search", "--onlyvisible", "--name", "^Harebell$"]).args(line.split(' ')).status();
        assert!(status.expect("xdotool. `cargo xtask test` installs it").success(), "xdotool {line}");
    }

    /// A reference to the first match, to pass to [`Self::script`].
    pub async fn find(&self, selector: &str) -> Value {
        self.retry(selector, async || self.first(selector).await).await
    }

    /// How many elements match now.
    pub async fn count(&self, selector: &str) -> usize {
        self.all(selector).await.unwrap_or_else(|error| panic!("{selector}: {error}")).len()
    }

    pub async fn wait_until_gone(&self, selector: &str) {
        let gone = async || if self.all(selector).await?.is_empty() { Ok(()) } else { Err("still there".into()) };
        self.retry(selector, gone).await;
    }

    pub async fn text(&self, selector: &str) -> String {
        self.retry(selector, async || self.text_now(selector).await).await
    }

    pub async fn wait_for_text(&self, selector: &str, expected: &str) {
        self.retry(&format!("{expected:?} in {selector}"), async || {
            let text = self.text_now(selector).await?;
            if text.contains(expected) { Ok(()) } else { Err(format!("it says {text:?}")) }
        })
        .await;
    }

    /// Also waits until the element is enabled and nothing covers it.
    pub async fn click(&self, selector: &str) {
        self.act(selector, "click", json!({})).await;
    }

    /// Types after what is there.
    pub async fn type_text(&self, selector: &str, text: &str) {
        self.act(selector, "value", json!({ "text": text })).await;
    }

    /// Types over what is there.
    pub async fn fill(&self, selector: &str, text: &str) {
        self.click(selector).await;
        self.press(&[keys::CONTROL, "a"]).await;
        self.press(&[keys::BACKSPACE]).await;
        self.type_text(selector, text).await;
    }

    /// A key or a chord on the focused element: `press(&[CONTROL, "k"])`.
    pub async fn press(&self, chord: &[&str]) {
        let down = chord.iter().map(|key| json!({ "type": "keyDown", "value": key }));
        let up = chord.iter().rev().map(|key| json!({ "type": "keyUp", "value": key }));
        self.perform(json!({ "type": "key", "id": "keyboard", "actions": down.chain(up).collect::<Vec<_>>() })).await;
    }

    /// Drags from the element's centre by some pixels.
    pub async fn drag(&self, selector: &str, right: i32, down: i32) {
        self.drag_between(self.find(selector).await, self.find(selector).await, right, down).await;
    }

    /// Drags from one element's centre to another's.
    pub async fn drag_to(&self, from: &str, to: &str) {
        self.drag_between(self.find(from).await, self.find(to).await, 0, 0).await;
    }

    /// Runs a function body, which may use `arguments` and return a promise.
    pub async fn script(&self, body: &str, arguments: &[Value]) -> Value {
        self.execute(body, arguments).await.unwrap_or_else(|error| panic!("{body}: {error}"))
    }

    /// Runs a script until it returns something other than null or false.
    pub async fn wait(&self, body: &str, arguments: &[Value]) -> Value {
        self.retry(body, async || match self.execute(body, arguments).await? {
            value @ (Value::Null | Value::Bool(false)) => Err(format!("it returns {value}")),
            value => Ok(value),
        })
        .await
    }

    pub async fn screenshot(&self, path: impl AsRef<Path>) {
        // With no GPU, the picture runs some frames behind the document.
        self.script(
            "return (async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame) })()",
            &[],
        )
        .await;
        let encoded = self.session.get("screenshot").await.expect("a screenshot");
        let png = BASE64_STANDARD.decode(encoded.as_str().expect("text")).expect("base64");
        std::fs::write(path, png).expect("a file for the screenshot");
    }

    /// Any other WebDriver command, by its path below the session.
    pub async fn post(&self, path: &str, body: Value) -> Value {
        self.session.post(path, body).await.unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    async fn drag_between(&self, from: Value, to: Value, right: i32, down: i32) {
        // The picture is fitted again after a change, and a press where a card has just been would miss it.
        // One that comes within half a second of the last, at the same place, is a double click.
        let centres = "return (async () => {
            const measure = () => [...arguments].map(e => e.getBoundingClientRect())
                .flatMap(r => [r.x + r.width / 2, r.y + r.height / 2].map(Math.round));
            for (let last = '', since = Date.now(); Date.now() - since < 500; last = `${measure()}`) {
                await new Promise(requestAnimationFrame);
                if (`${measure()}` !== last) since = Date.now();
            }
            return measure();
        })()";
        let [x0, y0, x1, y1]: [i32; 4] =
            serde_json::from_value(self.script(centres, &[from, to]).await).expect("points");
        const STEPS: i32 = 6;
        let move_to = |step: i32| {
            let (x, y) = (x0 + (x1 + right - x0) * step / STEPS, y0 + (y1 + down - y0) * step / STEPS);
            json!({ "type": "pointerMove", "origin": "viewport", "duration": 20, "x": x, "y": y })
        };
        let mut actions = vec![move_to(0), json!({ "type": "pointerDown", "button": 0 })];
        actions.extend((1..=STEPS).map(move_to));
        actions.push(json!({ "type": "pointerUp", "button": 0 }));
        let mouse = json!({ "pointerType": "mouse" });
        self.perform(json!({ "type": "pointer", "id": "mouse", "parameters": mouse, "actions": actions })).await;
    }

    async fn perform(&self, device: Value) {
        self.post("actions", json!({ "actions": [device] })).await;
    }

    async fn act(&self, selector: &str, action: &str, body: Value) {
        self.retry(selector, async || {
            let element = self.first(selector).await?;
            let path = format!("element/{}", element[ELEMENT].as_str().expect("an element id"));
            if self.session.get(&format!("{path}/enabled")).await? == false {
                return Err("it is disabled".into());
            }
            self.session.post(&format!("{path}/{action}"), body.clone()).await
        })
        .await;
    }

    async fn text_now(&self, selector: &str) -> Result<String, String> {
        let element = self.first(selector).await?;
        let text = self.execute("return arguments[0].innerText ?? arguments[0].textContent", &[element]).await?;
        Ok(text.as_str().unwrap_or_default().into())
    }

    async fn first(&self, selector: &str) -> Result<Value, String> {
        self.all(selector).await?.into_iter().next().ok_or("no such element".into())
    }

    async fn all(&self, selector: &str) -> Result<Vec<Value>, String> {
        let using = if selector.starts_with(['/', '(']) { "xpath" } else { "css selector" };
        let found = self.session.post("elements", json!({ "using": using, "value": selector })).await?;
        Ok(found.as_array().cloned().unwrap_or_default())
    }

    async fn execute(&self, body: &str, arguments: &[Value]) -> Result<Value, String> {
        self.session.post("execute/sync", json!({ "script": body, "args": arguments })).await
    }

    /// React replaces elements at any time, so a step is tried again whole, from the selector.
    async fn retry<T>(&self, what: &str, attempt: impl AsyncFn() -> Result<T, String>) -> T {
        let deadline = Instant::now() + self.patience;
        loop {
            match attempt().await {
                Ok(value) => return value,
                Err(reason) if Instant::now() > deadline => {
                    let page = self.execute("return document.body.innerText", &[]).await.unwrap_or_default();
                    panic!("gave up on {what}: {reason}\nThe window shows:\n{}", page.as_str().unwrap_or_default());
                }
                Err(_) => tokio::time::sleep(INTERVAL).await,
            }
        }
    }
}
