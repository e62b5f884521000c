//! Reads computed colours, and tells whether text in one shows on another.

/// Text that moves no channel of its background by more than this, of 255, cannot be made out.
const LEAST_DIFFERENCE: f32 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour {
    channels: [f32; 3],
    alpha: f32,
}

impl Colour {
    pub const WHITE: Self = Self { channels: [255.0; 3], alpha: 1.0 };

    /// Gives None for a colour outside sRGB's notation, unless it is wholly transparent.
    pub fn read(computed: &str) -> Option<Self> {
        let Some(numbers) = computed.strip_prefix("rgb") else {
            return computed.ends_with("/ 0)").then_some(Self { channels: [0.0; 3], alpha: 0.0 });
        };
        let mut numbers = numbers.split_once('(')?.1.trim_end_matches(')').split(',').map(number);
        let channels = [numbers.next()??, numbers.next()??, numbers.next()??];
        Some(Self { channels, alpha: numbers.next().unwrap_or(Some(1.0))? })
    }

    pub fn is_opaque(self) -> bool {
        self.alpha >= 1.0
    }

    pub fn is_clear(self) -> bool {
        self.alpha * 255.0 <= LEAST_DIFFERENCE
    }

    /// What shows where this is painted on `below`, which is None where it is not known.
    pub fn over(self, below: Option<Self>) -> Option<Self> {
        let below = if self.is_opaque() { self } else { below? };
        let mix =
            |place: usize| self.channels[place] * self.alpha + below.channels[place] * (1.0 - self.alpha);
        Some(Self { channels: [0, 1, 2].map(mix), alpha: 1.0 })
    }

    pub fn shows_on(self, background: Option<Self>) -> bool {
        let differs = |background: Self| {
            let mut channels = self.channels.into_iter().zip(background.channels);
            channels.any(|(own, other)| (own - other).abs() * self.alpha > LEAST_DIFFERENCE)
        };
        !self.is_clear() && background.is_none_or(differs)
    }
}

/// Reads a computed number such as "0.25" by hand, since Rust's parser of fractions is large.
pub fn number(text: &str) -> Option<f32> {
    let text = text.trim_ascii();
    if text.contains("e-") {
        return Some(0.0);
    }
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digit = |letter: char| letter.to_digit(10).map(|digit| digit as f32);
    let fraction = fraction.chars().rev().try_fold(0.0, |sum, letter| Some((sum + digit(letter)?) / 10.0))?;
    Some(whole.parse::<u32>().ok()? as f32 + fraction)
}

#[cfg(test)]
mod tests {
    use super::Colour;

    #[test]
    fn text_shows_unless_it_is_clear_or_like_its_background() {
        let shows = |text, background| {
            Colour::read(text)
                .unwrap()
                .shows_on(Colour::read(background).and_then(|own| own.over(Some(Colour::WHITE))))
        };
        assert!(!shows("rgb(254, 254, 253)", "rgba(0, 0, 0, 0)"));
        assert!(!shows("rgb(128, 128, 128)", "rgba(0, 0, 0, 0.5)"));
        assert!(!shows("rgba(0, 0, 0, 0.01)", "oklch(0.5 0.1 20)"));
        assert!(!shows("oklch(0.5 0.1 20 / 0)", "rgb(0, 0, 0)"));
        assert!(shows("rgb(238, 238, 238)", "rgb(255, 255, 255)"));
        assert!(shows("rgb(255, 255, 255)", "oklch(0.5 0.1 20)"));
    }
}
