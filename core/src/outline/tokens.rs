//! Estimates what a text costs a model. The weights are fitted to stay above the cl100k and o200k
//! tokenizers on prose in many scripts, on code and on random data.

/// Costs are in eighths of a token.
const TOKEN: usize = 8;

/// For each letter, those that often follow it in English. A tokenizer tends to split at any other
/// pair, which is what makes identifiers, hashes and other languages dear.
#[rustfmt::skip]
const FOLLOWERS: [u32; 26] = followers([
    "bcdgilmnprstuvy", "aeloruy", "aehiklortu", "aeiosu", "acdeflmnprstvwx", "aefioru", "ehir", "aeiot",
    "acdefglmnorstv", "", "e", "adeilostuy", "abeimopu", "acdegikost", "cdflmnoprstuvw", "aeloprtu", "u",
    "acdegimnorstuy", "aehiopstu", "aehiorstuy", "celmnprst", "aei", "aehio", "pt", "os", "",
]);

const fn followers(lists: [&str; 26]) -> [u32; 26] {
    let (mut sets, mut letter) = ([0; 26], 0);
    while letter < 26 {
        let mut list = lists[letter].as_bytes();
        while let [follower, rest @ ..] = list {
            sets[letter] |= 1 << (*follower - b'a');
            list = rest;
        }
        letter += 1;
    }
    sets
}

/// Counts on the high side in any script, and never more than four tokens for a character.
pub fn estimate(text: &str) -> usize {
    let (mut cost, mut previous, mut run) = (0, '\n', 0_usize);
    for next in text.chars() {
        let continues = match next {
            'a'..='z' => previous.is_ascii_alphabetic(),
            'A'..='Z' => previous.is_ascii_uppercase(),
            '0'..='9' => previous.is_ascii_digit(),
            _ => next == previous,
        };
        run = if continues { run + 1 } else { 0 };
        cost += match next {
            'a'..='z' | 'A'..='Z' if continues => letter(previous, next, run),
            'a'..='z' | 'A'..='Z' => TOKEN,
            // Digits go in threes, and a space never joins them.
            '0'..='9' => TOKEN * (usize::from(run % 3 == 0) + usize::from(previous == ' ')),
            ' ' if run == 1 => TOKEN,
            ' ' => run.min(1),
            '\n' if previous == '"' => 2,
            '!'..='~' if previous.is_ascii_punctuation() => 6,
            _ => other(next),
        };
        previous = next;
    }
    cost.div_ceil(TOKEN)
}

fn letter(previous: char, next: char, place: usize) -> usize {
    let index = |letter: char| letter.to_ascii_lowercase() as usize - 'a' as usize;
    let is_common = FOLLOWERS[index(previous)] & (1 << index(next)) != 0;
    let cost = if is_common { 2 * usize::from(place >= 4) } else { 6 };
    cost + usize::from(next.is_ascii_uppercase())
}

/// Scripts that tokenizers know well cost less than their bytes, and the rest a token a byte.
fn other(character: char) -> usize {
    match u32::from(character) {
        0x80..0x250 | 0x5d0..0x5f0 | 0x900..0x980 => 11, // Latin, Hebrew, Devanagari
        0x370..0x400 | 0xe00..0xe80 => 10,               // Greek, Thai
        0x400..0x460 => 6,                               // Cyrillic
        0x460..0x5d0 => 18,                              // Armenian, rarer Cyrillic
        0x620..0x653 => 9,                               // Arabic
        0x980..0xe00 => 19,                              // Other Indic scripts
        0x1e00..0x1f00 => 12,                            // Vietnamese
        0x2010..0x2030 | 0x3000..0x3100 | 0xff01..0xff20 => 10, // Punctuation, kana
        0x4e00..0xa000 => 17,                            // Han
        0xac00..0xd7b0 => 15,                            // Hangul
        0x1f000..0x1fb00 => 26,                          // Emoji
        _ => TOKEN * character.len_utf8(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Each with the higher of its cl100k and o200k counts.
    const COUNTED: [(&str, usize); 12] = [
        ("Two items. Delivery is free over €50, and returns are free too.", 16),
        ("link \"Open row 4711\" @e4712", 12),
        ("Die Lieferung ist ab fünfzig Euro versandkostenfrei.", 16),
        ("Доставка бесплатна при заказе от пятидесяти евро.", 24),
        ("订单满五十欧元即可免费送货，退货也免费。", 23),
        ("ご注文が五十ユーロ以上の場合、送料は無料です。", 20),
        ("التوصيل مجاني للطلبات التي تزيد عن خمسين يورو.", 32),
        ("पचास यूरो से अधिक के ऑर्डर पर डिलीवरी मुफ़्त है।", 51),
        ("ორმოცდაათ ევროზე მეტი შეკვეთა", 55),
        ("9f86d081884c7d659a2feaa0c55ad015a3bf4f1b", 26),
        ("q8Zr+Vb2kXw0/LmT5yHc9JdAe3Nf7GsU", 30),
        ("🛒🧾🚚📦", 12),
    ];

    #[test]
    fn is_above_real_counts_and_at_most_twice_them() {
        for (text, counted) in COUNTED {
            assert!((counted..=2 * counted).contains(&estimate(text)), "{text}: {}", estimate(text));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded::seeded())]

        #[test]
        fn is_at_most_four_a_character(text in any::<String>()) {
            prop_assert!(estimate(&text) <= 4 * text.chars().count());
        }
    }
}
