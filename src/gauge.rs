//! Measures JSON text as it arrives, so that parameters far over the limits are refused without
//! being held or parsed. Those near the limits pass, and `validate::check_size` judges them exactly.

use wu_core::{Failure, limits};

/// Room for parameters at their limits, with every character escaped.
const BYTES: usize = 6 * (limits::TEXT_BYTES + limits::PARAMS_BYTES) + (64 << 10);
/// Each byte outside strings can become a value a hundred times its size.
const STRUCTURE_BYTES: usize = 2 * limits::PARAMS_BYTES;
const DEPTH: usize = 2 * limits::PARAMS_DEPTH;

#[derive(Default)]
pub struct Gauge {
    bytes: usize,
    structure_bytes: usize,
    depth: usize,
    in_string: bool,
    after_backslash: bool,
}

impl Gauge {
    pub fn feed(&mut self, byte: u8) {
        self.bytes += 1;
        self.structure_bytes += usize::from(!self.in_string && !byte.is_ascii_whitespace());
        match byte {
            _ if self.after_backslash => self.after_backslash = false,
            b'"' => self.in_string = !self.in_string,
            b'\\' => self.after_backslash = self.in_string,
            b'{' | b'[' if !self.in_string => self.depth += 1,
            b'}' | b']' if !self.in_string => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn excess(&self) -> Option<Failure> {
        let limit = if self.depth > DEPTH {
            format!("over the limit of {} levels deep", limits::PARAMS_DEPTH)
        } else if self.structure_bytes > STRUCTURE_BYTES {
            "the parameters are over the limit of 64 KB".into()
        } else if self.bytes > BYTES {
            "over the limit of 1 MB for 'text', or of 64 KB for other parameters".into()
        } else {
            return None;
        };
        Some(Failure::invalid_params(limit))
    }
}
