//! The team service: who gets in, what each may do, and what a team costs the broker.

mod alerts;
mod command_line;
mod exposure;
mod load;
mod rights;
mod signing_in;
mod walk;

use harebell_tests::{Api, Cli, Server};
use serde_json::{Value, json};

use crate::depot::*;

const PASSWORD: &str = "correct horse, größe 42";

/// A service whose first user is the administrator ada.
struct Team {
    server: Server,
    ada: Api,
}

impl Team {
    async fn on(cli: &Cli) -> Self {
        Self::started_with(cli, &[]).await
    }

    async fn started_with(cli: &Cli, arguments: &[&str]) -> Self {
        add_administrator(cli).await;
        let server = Server::start_with(cli, arguments);
        Self { ada: sign_in(&server, "ada").await, server }
    }

    /// A new user, signed in. Each grant is like `operator`, `operator Depot` or `operator Depot Test`.
    async fn person(&self, name: &str, grants: &[&str]) -> Api {
        let email = format!("{name}@example.com");
        let user = json!({ "name": name, "password": PASSWORD, "email": email, "grants": parse(grants) });
        self.ada.ok("user.add", user).await;
        sign_in(&self.server, name).await
    }

    /// A new user with an API token.
    async fn program(&self, name: &str, grants: &[&str]) -> Api {
        self.ada.ok("user.add", json!({ "name": name, "grants": parse(grants) })).await;
        let made = self.ada.ok("token.create", json!({ "name": "Tests", "user": name })).await;
        self.server.with_token(text(&made["token"]))
    }
}

async fn add_administrator(cli: &Cli) {
    let typed = format!("{PASSWORD}\r\n");
    cli.run_with_input(&["user", "add", "ada", "--role", "administrator"], typed.as_bytes()).await.exits(0);
}

async fn sign_in(api: &Api, name: &str) -> Api {
    api.with_token(text(&api.ok("account.sign_in", json!({ "name": name, "password": PASSWORD })).await["token"]))
}

fn parse(grants: &[&str]) -> Vec<Value> {
    let grant = |words: Vec<&str>| json!({ "role": words[0], "solution": words.get(1), "group": words.get(2) });
    grants.iter().map(|it| grant(it.split(' ').collect())).collect()
}

/// The command line of another machine, which has only the service's address and a token.
fn remote(api: &Api) -> Cli {
    Cli::fresh().with_env("HAREBELL_SERVER", &api.origin).with_env("HAREBELL_TOKEN", &api.token)
}

/// Its message.
async fn refused(api: &Api, command: &str, request: Value, status: u16) -> String {
    let (found, error) = api.attempt(command, request.clone()).await;
    assert_eq!(found, status, "{command} {request}: {error}");
    text(&error["message"]).into()
}

/// Reads the stream until it has had the text. Gives all that it has had.
async fn hear(events: &mut reqwest::Response, wanted: &str) -> String {
    let mut heard = String::new();
    while !heard.contains(wanted) {
        heard += &String::from_utf8_lossy(&events.chunk().await.unwrap().expect("more events"));
    }
    heard
}

async fn listen(api: &Api) -> reqwest::Response {
    api.get("/api/events").bearer_auth(&api.token).send().await.unwrap().error_for_status().unwrap()
}
