//! Subscriptions and private rules.

use harebell_tests::MailServer;

use super::*;

#[tokio::test]
async fn a_subscriber_is_told_and_a_private_rule_is_its_owners_alone() {
    let mut mail = MailServer::start();
    let depot = Depot::deployed(&format!(
        "[channels.Mail]
smtp = {{ host = '127.0.0.1', port = {}, security = 'none' }}
from = 'harebell@example.com'
to = ['ops@example.com']
[alerts.Waiting]\nsource = 'queue'\nparty = 'Sorter'\nmetric = 'ready'\nabove = 0
",
        mail.plain
    ))
    .await;
    let team = Team::on(&depot.cli).await;
    let (bo, cy) = (team.person("bo", &["viewer"]).await, team.person("cy", &["operator"]).await);
    let (mut by_bo, mut by_cy) = (listen(&bo).await, listen(&cy).await);
    remote(&cy).ok(&["alert", "subscribe", "Waiting", "--notify", "Mail", "--notify", "Desktop"]).await;
    let rule = "alert private add Secretly --source queue --party Tracker --metric ready --above 0";
    remote(&bo).ok(&rule.split(' ').collect::<Vec<_>>()).await;

    depot.send("Parcels.Lost", "for the tracker alone").await;
    hear(&mut by_bo, "Secretly").await;
    let own = bo.ok("alerts.list", json!({})).await;
    assert!(own.to_string().contains("Secretly"), "{own}");

    depot.send("Parcels.Arrived", "for the sorter too").await;
    assert!(!hear(&mut by_cy, r#""type":"notice""#).await.contains("Secretly"));
    let message = mail.next_message();
    assert_eq!(message["recipients"], json!(["cy@example.com"]));
    assert!(text(&message["headers"]["subject"]).contains("Waiting"), "{message}");

    for other in [&cy, &team.ada] {
        for command in
            ["alerts.list", "alerts.history", "alerts.report", "alerts.mine", "delivery.list", "solution.export"]
        {
            let answer = other.ok(command, json!({ "seconds": 3_600 })).await;
            assert!(!answer.to_string().contains("Secretly"), "{command}: {answer}");
        }
    }
    remote(&bo).ok(&["alert", "private", "remove", "Secretly"]).await;
    let is_quiet = |alerts: &Value| alerts["firing_count"] == 1;
    bo.until("alerts.list", json!({}), is_quiet).await;
}
