//! Adapts AMQP frames between the broker and lapin, which closes the connection on messages that RabbitMQ accepts.
//! One such message would stop its queue for good.
//!
//! - A routing key, property or header name need not be UTF-8, and may hold a NUL, which lapin reads and cannot
//!   write. lapin gets it in base64, and the broker gets it back.
//! - `x-death` can push headers past the broker's own frame size. lapin is told a larger one, and its bodies are cut
//!   to the true one.
//! - A table nested deeper than lapin follows is given to it as bytes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD as BASE64;

const METHOD: u8 = 1;
const HEADER: u8 = 2;
pub(crate) const BODY: u8 = 3;
pub(crate) const HEARTBEAT: u8 = 8;
pub(crate) const END: u8 = 0xce;
/// Type, channel and length come before the payload, and `END` after it.
pub(crate) const OVERHEAD: usize = 8;
const HEADROOM: u32 = 1 << 20;
const ESCAPE: &[u8] = "\u{fffd}base64:".as_bytes();
/// As much as fits a short string when it is escaped.
const LONGEST_ESCAPED: usize = (255 - ESCAPE.len()) * 3 / 4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    In,
    Out,
}

pub(crate) struct Adapter {
    pub direction: Direction,
    /// The broker's own, once it has said it. 0 is no limit.
    pub frame_max: Arc<AtomicU32>,
}

impl Adapter {
    /// Appends the whole frames at the start of `input` to `output`, and says how many bytes those took.
    pub fn adapt(&self, input: &[u8], output: &mut Vec<u8>) -> usize {
        let mut rest = input;
        while let Some(&kind) = rest.first() {
            // The protocol header, or a peer that is no broker, is for lapin to judge.
            if !matches!(kind, METHOD | HEADER | BODY | HEARTBEAT) {
                output.extend_from_slice(rest);
                return input.len();
            }
            let Some((frame, later)) = first(rest) else { break };
            let start = output.len();
            if self.frame([kind, frame[1], frame[2]], &frame[7..frame.len() - 1], output).is_none() {
                output.truncate(start);
                output.extend_from_slice(frame);
            }
            rest = later;
        }
        input.len() - rest.len()
    }

    /// None leaves the frame as it is.
    fn frame(&self, head: [u8; 3], payload: &[u8], output: &mut Vec<u8>) -> Option<()> {
        if head[0] == BODY {
            let room = (self.frame_max.load(Relaxed) as usize).checked_sub(OVERHEAD);
            for part in payload.chunks(room.filter(|room| self.direction == Direction::Out && payload.len() > *room)?) {
                output.extend(head.into_iter().chain((part.len() as u32).to_be_bytes()));
                output.extend_from_slice(part);
                output.push(END);
            }
            return Some(());
        }
        output.extend(head);
        let mut copier = Copier { direction: self.direction, input: payload, output };
        copier.sized(payload.len(), |copier| match head[0] {
            METHOD => self.method(copier),
            HEADER => copier.properties(),
            _ => None,
        })?;
        output.push(END);
        Some(())
    }

    fn method(&self, copier: &mut Copier) -> Option<()> {
        let &[0, class, 0, method] = copier.bytes(4)? else { return None };
        // Each has fixed fields, and then short strings of which the last is the routing key.
        let (fixed, strings) = match (class, method) {
            (10, 30 | 31) => return self.tune(copier),
            (60, 40) => (2, 2),                          // publish
            (60, 50) => (2, 3),                          // return
            (60, 60) => copier.text().map(|()| (9, 2))?, // deliver
            (60, 71) => (9, 2),                          // get-ok
            _ => return None,
        };
        copier.bytes(fixed)?;
        (0..strings).try_for_each(|_| copier.text())
    }

    fn tune(&self, copier: &mut Copier) -> Option<()> {
        copier.bytes(2)?;
        let stated = copier.number()?;
        let told = match self.direction {
            Direction::In => {
                self.frame_max.store(stated, Relaxed);
                stated.checked_add(HEADROOM).filter(|_| stated > 0)?
            }
            Direction::Out => Some(self.frame_max.load(Relaxed)).filter(|size| *size > 0)?,
        };
        copier.output.extend(told.to_be_bytes());
        Some(())
    }
}

/// The first frame if it is whole, and what follows.
pub(crate) fn first(input: &[u8]) -> Option<(&[u8], &[u8])> {
    let &[_, _, _, a, b, c, d] = input.first_chunk()?;
    input.split_at_checked(u32::from_be_bytes([a, b, c, d]) as usize + OVERHEAD)
}

/// Copies a payload field by field. None means that it is malformed.
struct Copier<'a> {
    direction: Direction,
    input: &'a [u8],
    output: &'a mut Vec<u8>,
}

impl<'a> Copier<'a> {
    fn properties(&mut self) -> Option<()> {
        let flags = u16::from_be_bytes(*self.bytes(14)?.last_chunk()?);
        (2..16).rev().filter(|bit| flags & (1 << bit) != 0).try_for_each(|bit| match bit {
            13 => self.collection(true, 0),
            12 | 11 => self.bytes(1).map(drop), // delivery mode, priority
            6 => self.bytes(8).map(drop),       // timestamp
            _ => self.text(),
        })
    }

    fn collection(&mut self, has_names: bool, depth: usize) -> Option<()> {
        let length = self.number()? as usize;
        self.sized(length, |copier| {
            while !copier.input.is_empty() {
                if has_names {
                    copier.text()?;
                }
                copier.value(depth)?;
            }
            Some(())
        })
    }

    fn value(&mut self, depth: usize) -> Option<()> {
        let kind = match *self.input.split_off_first()? {
            b'F' | b'A' if depth == harebell_model::limits::HEADER_DEPTH => b'x',
            kind => kind,
        };
        self.output.push(kind);
        let length = match kind {
            b'F' | b'A' => return self.collection(kind == b'F', depth + 1),
            b'S' | b'x' => 4 + u32::from_be_bytes(*self.input.first_chunk()?) as usize,
            b'V' => 0,
            b't' | b'b' | b'B' => 1,
            b's' | b'u' | b'U' => 2,
            b'I' | b'i' | b'f' => 4,
            b'D' => 5,
            b'l' | b'L' | b'd' | b'T' => 8,
            _ => return None,
        };
        self.bytes(length).map(drop)
    }

    fn text(&mut self) -> Option<()> {
        let length = usize::from(*self.input.split_off_first()?);
        let text = self.input.split_off(..length)?;
        let changed = match self.direction {
            Direction::In => (text.starts_with(ESCAPE) || text.contains(&0) || str::from_utf8(text).is_err())
                .then(|| [ESCAPE, BASE64.encode(&text[..length.min(LONGEST_ESCAPED)]).as_bytes()].concat()),
            Direction::Out => text.strip_prefix(ESCAPE).and_then(|escaped| BASE64.decode(escaped).ok()),
        };
        let text = changed.as_deref().unwrap_or(text);
        self.output.push(text.len() as u8);
        self.output.extend_from_slice(text);
        Some(())
    }

    /// Copies the next `length` bytes, as far as it goes through `copy`, after the length that they then have.
    fn sized(&mut self, length: usize, copy: impl FnOnce(&mut Copier) -> Option<()>) -> Option<()> {
        let start = self.output.len() + 4;
        self.output.resize(start, 0);
        let mut inner =
            Copier { direction: self.direction, input: self.input.split_off(..length)?, output: self.output };
        copy(&mut inner)?;
        inner.bytes(inner.input.len());
        let length = (self.output.len() - start) as u32;
        self.output[start - 4..start].copy_from_slice(&length.to_be_bytes());
        Some(())
    }

    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.input.split_off(..count).inspect(|bytes| self.output.extend_from_slice(bytes))
    }

    /// Reads without copying.
    fn number(&mut self) -> Option<u32> {
        Some(u32::from_be_bytes(*self.input.split_off(..4)?.first_chunk()?))
    }
}

#[cfg(test)]
mod tests {
    use amq_protocol::frame::parse_frame;

    use super::*;

    fn sized(bytes: &[u8]) -> Vec<u8> {
        [&(bytes.len() as u32).to_be_bytes(), bytes].concat()
    }

    /// With a correlation id, and the entries of a header table.
    fn header_frame(id: &[u8], entries: &[u8]) -> Vec<u8> {
        let payload = [&[0, 60][..], &[0; 10], &[0x24, 0], &sized(entries), &[id.len() as u8], id].concat();
        [&[HEADER, 0, 1][..], &sized(&payload), &[END]].concat()
    }

    fn adapted(direction: Direction, input: &[u8]) -> Vec<u8> {
        let mut output = Vec::new();
        assert_eq!(Adapter { direction, frame_max: Arc::new(12.into()) }.adapt(input, &mut output), input.len());
        output
    }

    #[test]
    fn any_short_string_reaches_lapin_and_returns_as_it_was() {
        for id in [&b"plain"[..], &[0xff; LONGEST_ESCAPED], &[ESCAPE, b"AAAA"].concat()] {
            let frame = header_frame(id, &[b"\x01aF", &sized(b"\x02\xc3\x28t\x01")[..]].concat());
            let inside = adapted(Direction::In, &frame);
            assert!(parse_frame(&frame[..]).is_err() && parse_frame(&inside[..]).is_ok());
            assert_eq!(adapted(Direction::Out, &inside), frame);
        }
    }

    #[test]
    fn deep_nesting_and_long_binary_names_still_parse() {
        let deep = (0..5_000).fold(b"V".to_vec(), |inner, _| [b"A", &sized(&inner)[..]].concat());
        let frame = header_frame(&[0xff; 255], &[b"\x01a", &deep[..]].concat());
        assert!(parse_frame(&adapted(Direction::In, &frame)[..]).is_ok());
    }

    #[test]
    fn a_body_is_cut_to_the_brokers_frame_size_and_half_a_frame_waits() {
        let body = |bytes: &[u8]| [&[BODY, 0, 1][..], &sized(bytes), &[END]].concat();
        assert_eq!(adapted(Direction::Out, &body(b"123456")), [body(b"1234"), body(b"56")].concat());
        let adapter = Adapter { direction: Direction::In, frame_max: Arc::default() };
        assert_eq!(adapter.adapt(&body(b"123456")[..10], &mut Vec::new()), 0);
    }
}
