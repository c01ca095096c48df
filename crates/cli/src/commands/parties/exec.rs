//! Runs a shell command as a handler. Nothing of the message is ever part of the command line.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::Stdio;
use std::time::Duration;

use harebell_engine::party::{Failure, Incoming};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

/// Of the command's standard error, which becomes the failed message's error.
const TAIL_BYTES: usize = 4 << 10;
/// A variable over 128 KiB would keep the command from starting.
const VARIABLE_BYTES: usize = 100 << 10;

/// The outer error is ours, and the inner one the command's.
pub async fn run(script: &str, message: &Incoming, owns_output: bool) -> io::Result<Result<(), Failure>> {
    let headers = serde_json::to_string(&headers(message))?;
    if headers.len() > VARIABLE_BYTES {
        return Ok(Err(Failure::permanent(format!(
            "Its headers take {} bytes, too many for a variable",
            headers.len()
        ))));
    }
    let attempt = message.attempt().to_string();
    let variables = [
        ("TOPIC", Some(message.topic())),
        ("MESSAGE_ID", message.id()),
        ("SENDER", message.sender()),
        ("CORRELATION_ID", message.correlation_id()),
        ("CONTENT_TYPE", message.content_type()),
        ("TYPE", message.kind()),
        ("ATTEMPT", Some(&attempt)),
        ("HEADERS", Some(&headers)),
    ];
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let mut command = Command::new(shell);
    command.args([flag, script]).stdin(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    command.envs(
        variables
            .map(|(name, value)| (format!("HAREBELL_{name}"), value.unwrap_or_default().replace('\0', "\u{fffd}"))),
    );
    if !owns_output {
        command.stdout(io::stderr());
    }
    // Ctrl-C at the terminal must not reach it, or that would pass for a handler error.
    #[cfg(unix)]
    command.process_group(0);
    let mut child = command.spawn()?;
    let (mut group, input, errors) = (Group(child.id()), child.stdin.take(), child.stderr.take());

    let mut tail = Vec::new();
    let feeding = async {
        // A command need not read its input.
        let _ = futures::future::OptionFuture::from(input.map(async |mut input| input.write_all(message.body()).await))
            .await;
        std::future::pending().await
    };
    let status = {
        let mut listening = std::pin::pin!(futures::future::maybe_done(listen(errors, &mut tail)));
        let status = tokio::select! {
            status = child.wait() => status?,
            ((), ()) = futures::future::join(feeding, &mut listening) => unreachable!("feeding never ends"),
        };
        // What the command has left running may keep the pipe open.
        let _ = tokio::time::timeout(Duration::from_millis(100), listening).await;
        status
    };
    group.0 = None;
    let said = String::from_utf8_lossy(&tail);
    Ok(match status.code() {
        Some(0) => Ok(()),
        _ if owns_output && has_lost_its_reader() => return Err(io::ErrorKind::BrokenPipe.into()),
        // To fail every message for a mistyped command would only make work.
        Some(126 | 127) => return Err(io::Error::other(format!("the shell cannot run the command ({status})"))),
        _ => {
            Err(Failure::from(format!("The command ended with {status}\n{said}").trim_end())
                .of_type(status.to_string()))
        }
    })
}

/// Whether standard output is a pipe whose other end has closed, on which any command would fail.
fn has_lost_its_reader() -> bool {
    #[cfg(unix)]
    {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        let output = io::stdout();
        let mut watched = [PollFd::new(&output, PollFlags::OUT)];
        poll(&mut watched, Some(&Timespec::default())).is_ok()
            && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
    }
    #[cfg(not(unix))]
    false
}

pub fn headers(message: &Incoming) -> BTreeMap<&str, String> {
    message.headers().map(|(name, value)| (name, value.to_string())).collect()
}

/// Passes the command's standard error on, and keeps its end.
async fn listen(errors: Option<tokio::process::ChildStderr>, tail: &mut Vec<u8>) {
    let (Some(mut errors), mut chunk) = (errors, vec![0; TAIL_BYTES]) else { return };
    while let Ok(count @ 1..) = errors.read(&mut chunk).await {
        let _ = io::stderr().write_all(&chunk[..count]);
        tail.extend_from_slice(&chunk[..count]);
        tail.drain(..tail.len().saturating_sub(TAIL_BYTES));
    }
}

/// Ends a command that was abandoned, with all that it has started: its message goes to someone else.
struct Group(Option<u32>);

impl Drop for Group {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Some(leader) = self.0.and_then(|id| rustix::process::Pid::from_raw(id as i32)) {
            let _ = rustix::process::kill_process_group(leader, rustix::process::Signal::KILL);
        }
    }
}
