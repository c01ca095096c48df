//! Owns the broker and the scratch folder of one test process, and clears up when that process ends.
//!
//! A test binary has no hook that runs at its end, least of all when it is killed. But the pipe from it always closes.

use std::error::Error;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use harebell_broker::local::{LocalNode, Ports};

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let root = PathBuf::from(std::env::args_os().nth(1).ok_or("the scratch folder is missing")?);
    let broker = LocalNode::new(root.join("broker"));

    // Each line asks for the broker.
    for _ in io::stdin().lines().map_while(Result::ok) {
        let answer = match broker.hold().await {
            Ok(Ports { amqp, management }) => format!("{amqp} {management}"),
            Err(error) => format!("{error}. {}", error.hint().unwrap_or_default()),
        };
        // The test process may have been killed during the boot.
        let _ = writeln!(io::stdout(), "{answer}");
    }

    for folder in node_folders(&root) {
        LocalNode::new(folder).unhold().await?;
    }
    Ok(fs::remove_dir_all(root)?)
}

/// The shared broker, and any private node that a test's programs left behind.
fn node_folders(folder: &Path) -> Vec<PathBuf> {
    if folder.join("turn.lock").exists() {
        return vec![folder.to_owned()];
    }
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
        .flat_map(|entry| node_folders(&entry.path()))
        .collect()
}
