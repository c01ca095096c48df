use harebell_tests::window::keys::{CONTROL, DELETE, ENTER};
use harebell_tests::{Cli, Window};

use crate::screen::{button, card, field};

#[tokio::test]
async fn dragging_connects_both_ways() {
    let cli = Cli::fresh();
    cli.write("post.toml", "format = 1\nname = \"Post\"\n[topics.Letters]\n[parties.Writer]\n[parties.Reader]\n");
    cli.ok(&["import", "post.toml"]).await;
    let window = Window::open(&cli).await;
    let port = "[data-card='topic:Letters'] .port";

    window.drag_to(&card("Writer"), &card("Letters")).await;
    window.find(&arrow("Writer sends Letters.#")).await;
    window.drag_to(port, &card("Reader")).await;
    window.find(&arrow("Reader receives Letters.#")).await;

    window.drag(port, 80, 160).await;
    window.type_text(&field("", "Name of the new party"), &format!("Archive{ENTER}")).await;
    window.find(&arrow("Archive receives Letters.#")).await;
    window.find(&format!("{}[aria-pressed='true']", card("Archive"))).await;
    window.press(&[DELETE]).await;
    window.find(&button("", "Undo: Remove party Archive")).await;
    window.press(&[CONTROL, "z"]).await;
    window.find(&card("Archive")).await;

    let exported = cli.ok(&["export"]).await;
    for (party, direction) in [("Writer", "send"), ("Reader", "receive"), ("Archive", "receive")] {
        assert!(exported.contains(&format!("[parties.{party}]\n{direction} = [\"Letters.#\"]\n")), "{exported}");
    }
}

fn arrow(label: &str) -> String {
    format!(".arrow[aria-label='{label}']")
}
