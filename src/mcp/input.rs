//! Prepares standard input for the MCP library, which drops a line that is too long, too deep or holds half a
//! surrogate pair, and so would leave its client waiting for ever.

use std::io;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use wu_core::Failure;
use wu_core::wire::framing;

use crate::gauge::Gauge;

/// Arguments over the limits are replaced by an object with only this key.
const REFUSAL: &str = "wu-browser/refusal";
/// The arguments are an object in the `params` of a message, and so lie at this depth.
const ARGUMENTS_DEPTH: usize = 3;
/// The message around refused arguments may be this long.
const ENVELOPE_BYTES: usize = 64 << 10;

/// Ends when standard input does.
pub async fn relay(mut library: impl AsyncWrite + Unpin) -> io::Result<()> {
    let mut input = BufReader::with_capacity(64 << 10, tokio::io::stdin());
    let mut line = Line::default();
    while let bytes @ [_, ..] = input.fill_buf().await? {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            piece.iter().for_each(|&byte| line.push(byte));
            if piece.ends_with(b"\n") {
                library.write_all(&std::mem::take(&mut line).finish()).await?;
            }
        }
        let length = bytes.len();
        input.consume(length);
    }
    library.write_all(&line.finish()).await
}

/// A call's arguments, or why they were left out.
pub fn arguments(arguments: Value) -> Result<Value, Failure> {
    match arguments.get(REFUSAL).map(serde::Deserialize::deserialize) {
        Some(Ok(refusal)) => Err(refusal),
        _ => Ok(arguments),
    }
}

#[derive(Default)]
struct Line {
    kept: Vec<u8>,
    gauge: Gauge,
    arguments_start: usize,
    state: State,
}

#[derive(Default)]
enum State {
    #[default]
    WithinLimits,
    SkippingArguments,
    /// The request's id may still be to come.
    AfterArguments,
    Dropped,
}

impl Line {
    fn push(&mut self, byte: u8) {
        let was_in_arguments = self.gauge.depth() >= ARGUMENTS_DEPTH;
        self.gauge.feed(byte);
        let is_in_arguments = self.gauge.depth() >= ARGUMENTS_DEPTH;
        match self.state {
            State::WithinLimits => {
                if !was_in_arguments {
                    self.arguments_start = self.kept.len();
                }
                self.kept.push(byte);
                match self.gauge.excess() {
                    Some(refusal) if was_in_arguments || is_in_arguments => {
                        self.kept.truncate(self.arguments_start);
                        self.kept.extend(json!({ REFUSAL: refusal }).to_string().bytes());
                        self.state =
                            if is_in_arguments { State::SkippingArguments } else { State::AfterArguments };
                    }
                    Some(_) => self.state = State::Dropped,
                    None => {}
                }
            }
            State::SkippingArguments if !is_in_arguments => self.state = State::AfterArguments,
            State::AfterArguments if self.kept.len() > ENVELOPE_BYTES => self.state = State::Dropped,
            State::AfterArguments => self.kept.push(byte),
            State::SkippingArguments | State::Dropped => {}
        }
    }

    fn finish(self) -> Vec<u8> {
        match self.state {
            State::WithinLimits | State::AfterArguments => {
                [framing::without_lone_surrogates(&self.kept).trim_ascii_end(), b"\n"].concat()
            }
            State::SkippingArguments | State::Dropped => Vec::new(),
        }
    }
}
