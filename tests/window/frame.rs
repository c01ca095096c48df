//! What lies around the page: the native menu, the window's size, and there being one of it.

use harebell_tests::{Bus, Cli, Process, Signal, Window, eventually, program};

use crate::screen::{DIALOG, button};

#[tokio::test]
async fn the_native_menu_performs_commands_and_quits() {
    let cli = Cli::fresh();
    let mut window = Window::open(&cli).await;
    window.find(&button("", "Try the demo")).await;
    // The first item of File. It is grey until the page has offered it.
    eventually("the dialog", async || {
        window.natively("mousemove --window %1 20 12 click --window 0 1 sleep 0.5");
        window.natively("mousemove --window %1 60 42 click --window 0 1 sleep 0.5");
        (window.count(DIALOG).await > 0).then_some(())
    })
    .await;
    window.wait_for_text(DIALOG, "New solution").await;

    window.natively("windowfocus %1 key --window 0 ctrl+q");
    eventually("the app to end", async || (!window.is_running()).then_some(())).await;
    assert!(window.stop(Signal::TERM).success());
}

#[tokio::test]
async fn the_size_is_remembered() {
    let mut window = Window::open(&Cli::fresh()).await;
    window.natively("windowsize %1 1180 740");
    let size = window.wait("return innerWidth === 1180 && [innerWidth, innerHeight]", &[]).await;
    // Twice, as a menu bar that is counted wrongly changes it at each start.
    for _ in 0..2 {
        window = window.restart().await;
        window
            .wait("return [innerWidth, innerHeight].join() === arguments[0].join()", std::slice::from_ref(&size))
            .await;
    }
}

#[tokio::test]
async fn a_data_folder_has_one_window() {
    let bus = Bus::start();
    let [first, other] = [(); 2].map(|()| Cli::fresh().with_env("DBUS_SESSION_BUS_ADDRESS", &bus.address));
    let window = Window::open(&first).await;
    let mut second = Process::spawn(&mut window.beside(program("harebell-desktop")));
    eventually("the second start to end", async || (!second.is_running()).then_some(())).await;
    assert!(second.stop(Signal::TERM).success());

    let elsewhere = Window::open(&other).await;
    for window in [window, elsewhere] {
        window.find(&button("", "Try the demo")).await;
    }
}
