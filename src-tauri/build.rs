#[path = "../xtask/embed_ui.rs"]
mod embed_ui;

fn main() {
    embed_ui::prepare("../ui".as_ref());
    tauri_build::build();
}
