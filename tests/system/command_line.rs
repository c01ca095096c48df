//! The manners that scripts rely on.

use std::fs::File;

use harebell_tests::Cli;

use crate::depot::*;

#[tokio::test]
async fn options_are_accepted_anywhere() {
    let cli = Cli::fresh();
    cli.ok(&["new", "One"]).await;
    cli.ok(&["new", "Two"]).await;
    assert_eq!(cli.error(&["show"]).await["code"], "ambiguous");
    let added =
        cli.run(&["--json", "topic", "-s", "Two", "add", "Parcels", "--yes", "-g", "Local"]).await.exits(0).json();
    assert_eq!(added["solution"]["name"], "Two");

    cli.ok(&["new", "Three", "--data-dir", "elsewhere"]).await;
    assert_eq!(names(&cli.json(&["--data-dir", "elsewhere", "solutions"]).await["solutions"]), ["Three"]);
    assert_eq!(names(&cli.json(&["solutions"]).await["solutions"]), ["One", "Two"]);
}

#[tokio::test]
async fn wrong_usage_exits_with_2() {
    let cli = Cli::fresh();
    for arguments in [
        &[][..],
        &["frobnicate"],
        &["failed", "resubmit"],
        &["failed", "resubmit", "1", "--all"],
        &["failed", "edit", "1"],
        &["password", "on-the-command-line"],
        &["group", "add", "Live", "--server", "host:port"],
    ] {
        assert_eq!(cli.run(arguments).await.exits(2).stdout, "", "{arguments:?}");
    }
    assert_eq!(cli.run(&["import", "--json"]).await.exits(2).json()["error"]["code"], "invalid_request");
    assert!(cli.ok(&["failed", "--help"]).await.contains("resubmit"));
}

#[tokio::test]
async fn an_error_goes_to_standard_error_with_its_next_step() {
    let output = Cli::fresh().run(&["export"]).await.exits(1);
    assert_eq!(output.stdout, "");
    assert!(output.stderr.contains("error: ") && output.stderr.contains("hint: "), "{output:?}");
}

#[tokio::test]
async fn a_data_folder_that_cannot_be_made_is_named() {
    let cli = Cli::fresh();
    cli.write("a file", "");
    let error = cli.error(&["solutions", "--data-dir", "a file/data"]).await;
    assert_eq!(error["code"], "storage");
    assert!(text(&error["message"]).contains("a file/data"), "{error}");
}

#[tokio::test]
async fn a_closed_pipe_is_no_failure_but_a_full_disk_is() {
    let cli = Cli::fresh();
    cli.ok(&["new", "Depot"]).await;

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = cli.command(&["export"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));

    let full = File::options().write(true).open("/dev/full").unwrap();
    assert_eq!(cli.command(&["export"]).stdout(full).output().unwrap().status.code(), Some(1));
}

#[tokio::test]
async fn a_shell_completes_the_commands_and_each_has_a_man_page() {
    let cli = Cli::fresh();
    cli.write("completions", cli.ok(&["completions", "bash"]).await);
    let press_tab = "source ./completions; COMP_WORDS=(harebell failed resu); COMP_CWORD=2
        _harebell harebell resu failed; echo ${COMPREPLY[@]}";
    let offered = std::process::Command::new("bash").args(["-c", press_tab]).current_dir(&cli.folder).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&offered.stdout), "resubmit resume\n");

    cli.ok(&["man-pages", "man1"]).await;
    let page = std::fs::read_to_string(cli.folder.join("man1/harebell-failed-resubmit.1")).unwrap();
    assert!(page.contains(r"\-\-rate"), "{page}");
    assert!(!cli.data_dir.exists());
}
