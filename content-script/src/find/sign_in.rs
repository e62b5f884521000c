//! Tells whether a page asks its visitor to sign in.

use wu_core::recipe::signs::SignIn;

use crate::dom::layout::is_visible;
use crate::dom::node::{self, is};
use crate::dom::query;
use crate::dom::text::lower_case;
use crate::page::Page;

/// These count in a closed menu too.
const SIGN_OUT: &str = "[href*=logout i],[href*=log-out i],[href*=log_out i],[href*=signout i],[href*=sign-out i],[href*=sign_out i],\
    [action*=logout i],[action*=sign_out i],[action*=signout i],[id*=logout i],[id*=signout i],[id*=sign-out i]";
const SIGN_IN: &str =
    ":is([id$=login i],[id$=signin i],[id$=sign-in i]):is(a,button),li:is([id$=login i],[id$=signin i]) > a";
/// A record may be called "Login" too.
const OF_RECORD: &str =
    ":is(main,[role=main],article,td,[role=row]) a:not([href*=login i],[href*=sign i],[href*=auth i])";
const SIGN_IN_WORDS: [&str; 9] = [
    "log in",
    "login",
    "sign in",
    "iniciar sesión",
    "acceder",
    "anmelden",
    "se connecter",
    "connexion",
    "accedi",
];
const SIGN_OUT_WORDS: [&str; 6] =
    ["log out", "logout", "sign out", "cerrar sesión", "abmelden", "déconnexion"];
/// The way in or out stands near the top of a page.
const MOST_CONTROLS: usize = 100;

pub fn state(page: &Page) -> SignIn {
    let all = |css| {
        query::Matches::of(&page.shadow_roots, css)
            .into_iter()
            .flat_map(|found| found.iter().take(MOST_CONTROLS).collect::<Vec<_>>())
    };
    let controls: Vec<_> = all("a[href],button")
        .map(|control| (lower_case(node::text_content(&control).trim()), control))
        .collect();
    // One link may offer both, as "Log in / Register" does.
    let says_in = |words: &str| words.split(['/', '|']).any(|part| SIGN_IN_WORDS.contains(&part.trim()));
    let is_offered = controls.iter().any(|(words, control)| {
        ((says_in(words) && !is(control, OF_RECORD)) || is(control, SIGN_IN)) && is_visible(control)
    });
    let named_out = controls.iter().filter(|(words, _)| SIGN_OUT_WORDS.contains(&words.as_str()));
    let mut ways_out = all(SIGN_OUT).chain(named_out.map(|(_, control)| control.clone()));
    match () {
        // Some pages have both ways, and show one.
        () if ways_out.any(|way| !is_offered || is_visible(&way)) => SignIn::No,
        () if all("input[type=password]:not([autocomplete=new-password])")
            .any(|field| is_visible(&field)) =>
        {
            SignIn::Asked
        }
        () if is_offered => SignIn::Offered,
        () => SignIn::No,
    }
}
