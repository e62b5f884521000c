//! The form that names this browser profile.

use wu_core::profile::Profile;
use wu_core::wire::ui::UiRequest;

use crate::i18n::say_with;
use crate::problem::{self, Fallible};
use crate::{dom, worker};

pub async fn show() -> Fallible {
    let field = dom::input("browser-name")?;
    field.set_value(&worker::ask::<Profile>(UiRequest::Profile { name: None }).await?.name);
    let submitted = dom::listen(&*dom::by_id("rename")?, "submit", move |event| {
        event.prevent_default();
        let renamed = worker::ask::<Profile>(UiRequest::Profile { name: Some(field.value()) });
        problem::spawn(async {
            dom::set_text(&dom::by_id("renamed")?, &say_with("browserRenamed", &[&renamed.await?.name]));
            Ok(())
        });
        Ok(())
    });
    submitted.forget();
    Ok(())
}
