//! Steps of several walks through the window, which design a solution for the protected group Live.

use harebell_tests::{PASSWORD_ENV, Vhost, Window};

use crate::screen::{DIALOG, INSPECTOR, button, choose_group, enter_broker, field, submit};

/// From the first screen.
pub async fn start_solution(window: &Window, name: &str, vhost: &Vhost) {
    window.click(&button("", "Start an empty solution")).await;
    window.type_text(&field(DIALOG, "Name"), name).await;
    submit(window).await;

    window.click(&button(INSPECTOR, "New group")).await;
    window.type_text(&field(DIALOG, "Name"), "Live").await;
    enter_broker(window, vhost).await;
    window.type_text(&field(DIALOG, "Password variable"), PASSWORD_ENV).await;
    window.click(&field(DIALOG, "Protected")).await;
    submit(window).await;
    choose_group(window, "Live").await;
}

pub async fn add(window: &Window, kind: &str, name: &str) {
    window.click(&button("", &format!("Add {kind}"))).await;
    window.type_text(&field(DIALOG, "Name"), name).await;
    submit(window).await;
    window.find(&button(INSPECTOR, &format!("Remove {kind} {name}"))).await;
}

/// For the party in the inspector.
pub async fn subscribe(window: &Window, direction: &str, pattern: &str, condition: Option<&str>) {
    window.click(&button(INSPECTOR, &format!("Add a topic to {direction}"))).await;
    window.type_text(&field(INSPECTOR, "Topic pattern"), &pattern[..3]).await;
    window.click(&format!("//*[@role='option'][.='{pattern}']")).await;
    // They come a moment later, and move the button.
    window.find("[aria-label='Covered topics'] li").await;
    if let Some(condition) = condition {
        window.click(&format!("{}//option[.='{condition}']", field(INSPECTOR, "Condition"))).await;
    }
    window.click(&button(INSPECTOR, "Add")).await;
    window.find(&button(INSPECTOR, &format!("Remove {pattern}"))).await;
}

/// Goes through the confirmation of the protected group, which stays shut until its name is typed.
pub async fn confirm(window: &Window) {
    window.find(&format!("{DIALOG}//button[@type='submit'][@disabled]")).await;
    window.type_text(&field(DIALOG, "Live is protected. Type its name to go on."), "Live").await;
    submit(window).await;
}
