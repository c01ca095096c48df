//! A checksum within a backup, as SQLite's own check does not notice a changed byte in a message's body.
//!
//! It lies in the two fields of SQLite's header that are an application's own, so the file stays a plain database.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use flate2::CrcReader;

const HEADER: usize = 100;
/// 2 there says that the file is in WAL mode: it has served as a database since, and its checksum means nothing.
const WRITE_VERSION: usize = 18;
const USER_VERSION: usize = 60;
const APPLICATION_ID: usize = 68;
const MARK: [u8; 4] = *b"HBbk";

#[derive(PartialEq)]
pub(super) enum State {
    Whole,
    Broken,
    /// As in a plain copy of a database.
    Absent,
}

pub(super) fn apply(path: &Path) -> io::Result<()> {
    stamp(path, MARK, checksum(path)?)
}

pub(super) fn remove(path: &Path) -> io::Result<()> {
    stamp(path, [0; 4], [0; 4])
}

pub(super) fn check(path: &Path) -> io::Result<State> {
    let mut header = Vec::new();
    File::open(path)?.take(HEADER as u64).read_to_end(&mut header)?;
    if header.len() < HEADER || header[APPLICATION_ID..][..4] != MARK || header[WRITE_VERSION] == 2 {
        return Ok(State::Absent);
    }
    Ok(if header[USER_VERSION..][..4] == checksum(path)? { State::Whole } else { State::Broken })
}

/// Of all that follows the header.
fn checksum(path: &Path) -> io::Result<[u8; 4]> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(HEADER as u64))?;
    let mut reader = CrcReader::new(BufReader::with_capacity(1 << 20, file));
    io::copy(&mut reader, &mut io::sink())?;
    Ok(reader.crc().sum().to_be_bytes())
}

fn stamp(path: &Path, mark: [u8; 4], checksum: [u8; 4]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    for (place, bytes) in [(APPLICATION_ID, mark), (USER_VERSION, checksum)] {
        file.seek(SeekFrom::Start(place as u64))?;
        file.write_all(&bytes)?;
    }
    Ok(())
}
