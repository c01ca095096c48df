use harebell_tests::{Cli, Server, Vhost, Window};
use serde_json::json;

use crate::screen::{button, card, field, show, submit};

const PASSWORD: &str = "correct horse battery";
const GATE: &str = "//dialog[@aria-label='Sign in']";

async fn sign_in(window: &Window, name: &str, password: &str) {
    window.fill(&field(GATE, "Name"), name).await;
    window.fill(&field(GATE, "Password"), password).await;
    window.click(&button(GATE, "Sign in")).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn the_window_works_on_a_service_within_its_users_roles() {
    let vhost = Vhost::create().await;
    let service = Cli::for_vhost(&vhost);
    let design = "name = 'Post'\n[topics.Letters]\n[parties.Reader]\nreceive = ['Letters.#']\n";
    service.import(&format!("{design}{}", vhost.group("Test"))).await;
    service.run_with_input(&["user", "add", "ada", "--role", "administrator"], PASSWORD.as_bytes()).await.exits(0);
    let server = Server::start(&service);
    let signed_in = server.ok("account.sign_in", json!({ "name": "ada", "password": PASSWORD })).await;
    let ada = server.with_token(signed_in["token"].as_str().unwrap());
    ada.ok("user.add", json!({ "name": "omar", "password": PASSWORD, "grants": [{ "role": "viewer" }] })).await;

    let laptop = Cli::fresh().with_env("HAREBELL_SERVER", &server.origin);
    let window = Window::open(&laptop).await;
    window.wait_for_text(GATE, server.origin.trim_start_matches("http://")).await;
    sign_in(&window, "omar", "not his password").await;
    window.wait_for_text(GATE, "The name or the password is wrong").await;
    sign_in(&window, "omar", PASSWORD).await;
    window.find(&card("Letters")).await;

    show(&window, "Deploy").await;
    let deploy = button("//main", "Deploy to Test");
    window.find(&format!("{deploy}[@disabled][@title='This needs the role deployer in Test']")).await;
    ada.ok("user.change", json!({ "name": "omar", "grant": [{ "role": "deployer" }] })).await;
    window.click(&deploy).await;
    submit(&window).await;
    ada.until("deploy.history", json!({}), |history| history["deployments"][0]["author"] == "omar").await;
    ada.until("queues.list", json!({}), |queues| queues.to_string().contains("Harebell.Post.Letters.Reader")).await;

    let tokens = ada.ok("token.list", json!({ "user": "omar" })).await;
    ada.ok("token.revoke", json!({ "id": tokens["tokens"][0]["id"] })).await;
    window.wait_for_text(GATE, "Your sign-in has ended").await;
    sign_in(&window, "omar", PASSWORD).await;
    window.wait_until_gone(GATE).await;

    window.click("[aria-label='Account: omar']").await;
    window.click("//*[@role='menuitem'][normalize-space()='Sign out']").await;
    window.wait_for_text(GATE, "Sign in to Harebell").await;
    assert_eq!(ada.ok("token.list", json!({ "user": "omar" })).await["tokens"], json!([]));
    assert!(!laptop.data_dir.join("harebell.db").exists());
}
