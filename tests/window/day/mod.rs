//! A day's work in the window, from nothing, under traffic that must all arrive.

mod market;
mod witness;

use std::time::Duration;

use harebell_tests::window::keys::{BACKSPACE, CONTROL, END, ENTER, LEFT};
use harebell_tests::{Cli, Cluster, Vhost, Window};

use self::market::{Market, PARTIES, TOPICS};
use self::witness::Witness;
use crate::screen::{DIALOG, INSPECTOR, TOASTS, button, card, choose_group, field, row, show, show_part, submit};
use crate::steps::{add, confirm, start_solution, subscribe};

const BILLING: &str = "Harebell.Market.Orders.Billing";

#[tokio::test(flavor = "multi_thread")]
async fn a_days_work() {
    let cluster = Cluster::start(1).await;
    let vhost = Vhost::at(cluster.nodes[0]).await;
    let queue_type = async || vhost.management.queue(BILLING).await.expect("Billing's queue")["type"].take();
    let window = Window::open(&Cli::for_vhost(&vhost)).await.with_patience(Duration::from_secs(180));
    let mut day = Day { window, witness: Witness::default() };

    day.design(&vhost).await;
    day.deploy_to_both().await;
    let market = Market::open(&vhost).await;
    day.watch().await;
    // The alert's toast can come and go before the rush is over.
    tokio::join!(market.break_billing_in_a_rush(), day.find_the_cause());
    market.mend_billing();
    day.edit_one().await;
    let mut day = day.resubmit_the_rest().await;

    day.switch_to_quorum().await;
    assert_eq!(queue_type().await, "quorum");
    cluster.control(0, &["stop_app"]).await;
    day.window.find("//*[@class='top-bar']//*[contains(., 'Offline')]").await;
    day.look("broker-down").await;
    cluster.control(0, &["start_app"]).await;
    market.wait_for_trade().await;
    day.roll_back().await;
    assert_eq!(queue_type().await, "classic");

    market.wait_for_trade().await;
    market.close().await;
    day.witness.assert_accessible();
}

struct Day {
    window: Window,
    witness: Witness,
}

impl Day {
    async fn look(&mut self, step: &str) {
        self.witness.look(&self.window, step).await;
    }

    async fn design(&mut self, vhost: &Vhost) {
        let Self { window, witness } = self;
        window.find(&button("", "Try the demo")).await;
        witness.look(window, "first-start").await;
        start_solution(window, "Market", vhost).await;
        witness.look(window, "empty").await;

        window.click(&button(INSPECTOR, "Solution")).await;
        window.click(&button(INSPECTOR, "New condition")).await;
        window.fill(&field(DIALOG, "Name"), "Large").await;
        window.fill(&field(DIALOG, "JSONPath"), "$.total").await;
        window.click(&format!("{}//option[.='is at least']", field(DIALOG, "Operator"))).await;
        window.fill(&field(DIALOG, "Value"), "500").await;
        window.wait_until_gone("[aria-label='Not valid']").await;
        witness.look(window, "condition").await;
        submit(window).await;

        for (topic, subtopics) in TOPICS {
            add(window, "topic", topic).await;
            for subtopic in subtopics {
                window.type_text(&field(INSPECTOR, "New subtopic"), &format!("{subtopic}{ENTER}")).await;
                window.find(&field(INSPECTOR, &format!("Subtopic {subtopic}"))).await;
            }
        }
        witness.look(window, "topics").await;
        for (party, sends, receives, condition) in PARTIES {
            add(window, "party", party).await;
            for (direction, pattern, condition) in [("send", sends, None), ("receive", receives, condition)] {
                if let Some(pattern) = pattern {
                    subscribe(window, direction, pattern, condition).await;
                }
            }
        }
        window.click(&button("", "Fit to view")).await;
        window.wait_for_text("[aria-label='Dock']", "No problems").await;
        witness.look(window, "designed").await;
    }

    async fn deploy_to_both(&mut self) {
        let Self { window, witness } = self;
        choose_group(window, "Local").await;
        show(window, "Deploy").await;
        window.wait_for_text(".steps", "routine steps").await;
        witness.look(window, "plan").await;
        window.click(&button("", "Deploy to Local")).await;
        submit(window).await;
        window.click(&button("", "Done")).await;
        window.wait_for_text("main", "Local is up to date").await;

        choose_group(window, "Live").await;
        window.click(&button("", "Deploy to Live")).await;
        window.find(DIALOG).await;
        witness.look(window, "protected").await;
        confirm(window).await;
        window.find(&button("", "Done")).await;
        witness.look(window, "deployed").await;
        window.click(&button("", "Done")).await;
    }

    async fn watch(&mut self) {
        let Self { window, witness } = self;
        show(window, "Alerts").await;
        window.click(&button("", "Make a rule of your own")).await;
        window.click(&format!("{}//option[@value='new_failures']", field(DIALOG, "Metric"))).await;
        window.fill(&field(DIALOG, "Threshold"), "10").await;
        window.fill(&field(DIALOG, "Name"), "Failing").await;
        window.wait_for_text(DIALOG, "It would").await;
        witness.look(window, "rule").await;
        submit(window).await;

        show(window, "Monitor").await;
        window.wait_for_text("main", "Live is running").await;
        witness.look(window, "healthy").await;
        show(window, "Design").await;
        window.find(".arrow[data-flowing]").await;
        witness.look(window, "traffic").await;
    }

    async fn find_the_cause(&mut self) {
        let Self { window, witness } = self;
        window.wait_for_text(TOASTS, "Failing").await;
        window.click(&button("//*[@class='toast']", "Show")).await;
        window.wait_for_text("[aria-label='Firing alerts']", "Billing").await;
        witness.look(window, "alert").await;
        show(window, "Design").await;
        window.find(&button("", "Open 5,000 failed messages of Billing")).await;
        witness.look(window, "failing").await;

        window.click(&button("", "Open 5,000 failed messages of Billing")).await;
        window.click(&button("", "Collect now")).await;
        window.wait_for_text("[aria-label='Groups']", "4,999").await;
        witness.look(window, "causes").await;
    }

    async fn edit_one(&mut self) {
        let Self { window, witness } = self;
        window.click("//*[@aria-label='Groups']//button[contains(., 'is not a currency')]").await;
        window.click(&row("is not a currency")).await;
        window.find(".error-chain").await;
        witness.look(window, "message").await;
        window.click(&button("", "Edit")).await;
        window.click(&field(DIALOG, "Body to send")).await;
        for chord in [&[CONTROL, END][..], &[LEFT], &[LEFT], &[BACKSPACE]] {
            window.press(chord).await;
        }
        witness.look(window, "edit").await;
        window.click(&button(DIALOG, "Save and resubmit…")).await;
        window.wait_for_text(".dialog ins", r#""EUR""#).await;
        submit(window).await;
        window.wait_for_text(TOASTS, "Resubmitted 1 message").await;
    }

    /// The app is restarted while they are on their way.
    async fn resubmit_the_rest(self) -> Self {
        let Self { window, mut witness } = self;
        window.click("//*[@aria-label='Groups']//button[contains(., 'timed out')]").await;
        window.click(&button("", "Resubmit all that match…")).await;
        window.wait_for_text(DIALOG, "4,999").await;
        window.fill(&field(DIALOG, "Messages a second"), "150").await;
        witness.look(&window, "resubmit").await;
        confirm(&window).await;
        window.wait_for_text(".failed-status", "/s").await;

        let window = window.restart().await;
        window.wait_for_text(".failed-status", "Interrupted after").await;
        witness.look(&window, "interrupted").await;
        window.click(&button("", "Resume…")).await;
        confirm(&window).await;
        window.wait_for_text(".failed-status", "/s").await;
        witness.look(&window, "resubmitting").await;
        window.wait_for_text("[aria-label='Status']", "Resolved\n5,000").await;
        witness.look(&window, "resolved").await;
        Self { window, witness }
    }

    async fn switch_to_quorum(&mut self) {
        let Self { window, witness } = self;
        show(window, "Design").await;
        window.click(&card("Orders")).await;
        window.click(&format!("{}/option[.='quorum']", field(INSPECTOR, "Queue type"))).await;
        window.find(&button(INSPECTOR, "Reset Queue type")).await;
        show(window, "Deploy").await;
        window.wait_for_text(".steps", "Replace queue").await;
        witness.look(window, "replacement").await;
        window.click(&button("", "Deploy to Live")).await;
        confirm(window).await;
        witness.look(window, "replacing").await;
        window.click(&button("", "Done")).await;
        show(window, "Monitor").await;
        show_part(window, "Queues").await;
        window.wait_for_text("main", "Orders.Billing\nRunning").await;
        witness.look(window, "queues").await;
    }

    async fn roll_back(&mut self) {
        let Self { window, witness } = self;
        show(window, "Deploy").await;
        show_part(window, "History").await;
        window.click("(//*[@aria-label='Deployments']//button)[2]").await;
        witness.look(window, "history").await;
        window.click("//button[starts-with(normalize-space(), 'Roll back to revision')]").await;
        window.wait_for_text("main", "is not the newest design").await;
        window.click("//main//button[starts-with(normalize-space(), 'Deploy revision')]").await;
        confirm(window).await;
        window.find(&button("", "Done")).await;
        witness.look(window, "rolled-back").await;
    }
}
