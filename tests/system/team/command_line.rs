//! The command line with `--server`.

use harebell_tests::{ClosedPort, Signal};

use super::*;

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[tokio::test]
async fn the_main_job_works_from_a_machine_with_no_database_and_no_broker_password() {
    let depot = Depot::imported("").await;
    let team = Team::on(&depot.cli).await;
    let elsewhere = remote(&team.ada);
    elsewhere.import(&format!("{}[topics.Letters]", elsewhere.ok(&["export"]).await)).await;
    elsewhere.run(&words("plan --check")).await.exits(3);
    elsewhere.ok(&words("deploy --yes")).await;
    elsewhere.run(&words("plan --check")).await.exits(0);
    elsewhere.ok(&words("send --party Dock --topic Parcels.Arrived --header size=large --body größe")).await;
    depot.amqp.reject(SORTER).await;
    depot.amqp.wait_for_ready(SORTER_DEAD, 1).await;
    elsewhere.ok(&words("failed collect --until-empty")).await;

    for line in [
        "export",
        "export --format definitions",
        "export --format asyncapi",
        "show",
        "history",
        "check",
        "plan",
        "deployments",
        "route --topic Parcels.Arrived",
        "failed list",
        "failed show 1",
        "failed audit",
        "alert rules",
        "user list",
    ] {
        for line in [line.into(), format!("{line} --json")] {
            assert_eq!(elsewhere.ok(&words(&line)).await, depot.cli.ok(&words(&line)).await, "{line}");
        }
    }
    for line in ["queues", "health", "overview", "explore", "failed sources", "link status", "alert list"] {
        assert!(!elsewhere.ok(&words(line)).await.is_empty(), "{line}");
    }

    elsewhere.write("body.txt", "mended");
    elsewhere.ok(&words("failed edit 1 --file body.txt")).await;
    elsewhere.ok(&words("failed resubmit --all --yes")).await;
    assert_eq!(depot.amqp.take(SORTER).await.data, b"mended");
    assert!(!elsewhere.data_dir.join("harebell.db").exists());

    elsewhere.ok(&words("backup saved.db")).await;
    assert_eq!(elsewhere.error(&words("restore-backup saved.db --yes")).await["code"], "unsupported");
    let restored = elsewhere.with_env("HAREBELL_SERVER", "");
    restored.ok(&words("restore-backup saved.db --yes")).await;
    assert_eq!(restored.ok(&["export"]).await, depot.cli.ok(&["export"]).await);
}

#[tokio::test]
async fn a_user_signs_in_and_out_and_each_fault_has_its_next_step() {
    let mut team = Team::on(&Cli::fresh()).await;
    let (origin, typed) = (team.server.origin.clone(), format!("{PASSWORD}\n"));
    remote(&team.ada).run_with_input(&words("user add bo --role viewer,reader"), typed.as_bytes()).await.exits(0);
    let elsewhere = Cli::fresh();
    let error = elsewhere.error(&["whoami", "--server", &origin]).await;
    assert!(text(&error["hint"]).contains("login"), "{error}");

    let token = elsewhere.run_with_input(&["login", "bo", "--server", &origin], typed.as_bytes()).await.exits(0).stdout;
    let bo = remote(&team.server.with_token(&token));
    let shown = bo.ok(&["whoami"]).await;
    assert!(shown.contains("viewer everywhere") && shown.contains("reader everywhere"), "{shown}");
    assert_eq!(bo.error(&words("user list")).await["code"], "forbidden");
    let another = bo.run_with_input(&words("token create Pipeline"), typed.as_bytes()).await.exits(0).stdout;
    assert!(another.starts_with("hb_"));
    bo.run_with_input(&["passwd"], format!("{typed}a new password\n").as_bytes()).await.exits(0);
    bo.ok(&["logout"]).await;
    assert_eq!(bo.error(&["whoami"]).await["code"], "sign_in_required");

    let closed = ClosedPort::reserve();
    let away = bo.with_env("HAREBELL_SERVER", &format!("http://127.0.0.1:{}", closed.port()));
    assert_eq!(away.error(&["whoami"]).await["code"], "service_unreachable");

    let events = listen(&team.ada).await;
    assert!(team.server.process.stop(Signal::TERM).success());
    events.text().await.expect("the stream ends in good order");
}
