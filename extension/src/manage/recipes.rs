//! The list of recipes, with search, edit, import, export and delete.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use js_sys::Array;
use serde_json::json;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use wu_core::limits;
use wu_core::recipe::document::Recipe;
use wu_core::tools::recipe::{Author, ListedRecipe};
use wu_core::wire::ui::{Overview, UiRequest};

use super::editor::Editor;
use super::files;
use super::set_up::SetUp;
use crate::entry::legible;
use crate::i18n::{say, say_with};
use crate::problem::{self, Fallible};
use crate::{dom, worker};

pub struct RecipeList {
    set_up: Rc<SetUp>,
    editor: Rc<Editor>,
    /// Those that were deleted on this page keep their row, and can be brought back.
    deleted: RefCell<BTreeMap<String, Recipe>>,
    shown: RefCell<Vec<(ListedRecipe, bool)>>,
}

impl RecipeList {
    pub fn new(set_up: Rc<SetUp>) -> Fallible<Rc<Self>> {
        let list = Rc::new(Self {
            set_up,
            editor: Editor::new()?,
            deleted: RefCell::default(),
            shown: RefCell::default(),
        });
        worker::refresh_on(&*dom::by_id("recipe-search")?, "input");
        dom::on_click(&dom::by_id("import")?, || async {
            dom::by_id("import-file").map(|input| input.click())
        })
        .forget();
        dom::on_event(&dom::by_id("import-file")?, "change", import).forget();
        let own = list.clone();
        let clicked = dom::listen(&*dom::by_id("recipe-list")?, "click", move |event| {
            let button = event.target().and_then(|target| target.dyn_into::<Element>().ok());
            if let Some((deed, name)) = button
                .and_then(|button| button.get_attribute("data-deed").zip(button.get_attribute("data-name")))
            {
                problem::clear();
                problem::spawn(own.clone().act(deed, name));
            }
            Ok(())
        });
        clicked.forget();
        Ok(list)
    }

    async fn act(self: Rc<Self>, deed: String, name: String) -> Fallible {
        let stored = || worker::ask::<Recipe>(UiRequest::Recipes { name: Some(name.clone()) });
        match deed.as_str() {
            "open" => self.set_up.open(stored().await?, None).await,
            "edit" => self.editor.open(Some(name)).await,
            "export" => files::save(
                &format!("{name}.json"),
                "application/json",
                &Array::of1(&format!("{:#}\n", json!(stored().await?)).into()),
            ),
            "delete" => {
                // One that cannot be read must still be deletable.
                let recipe = stored().await.ok();
                self.deleted.borrow_mut().extend(recipe.map(|recipe| (name.clone(), recipe)));
                worker::tell(UiRequest::DeleteRecipe { name }).await
            }
            _ => {
                let recipe = json!(self.deleted.borrow().get(&name));
                worker::tell(UiRequest::ImportRecipe { recipe }).await
            }
        }
    }

    pub async fn update(&self, overview: &Overview) -> Fallible {
        self.editor.follow_recording(overview).await?;
        let stored: Vec<ListedRecipe> = worker::ask(UiRequest::Recipes { name: None }).await?;
        let mut all: BTreeMap<_, _> = self
            .deleted
            .borrow()
            .iter()
            .map(|(name, recipe)| (name.clone(), (recipe.listed(), false)))
            .collect();
        all.extend(stored.into_iter().map(|recipe| (recipe.name.clone(), (recipe, true))));
        dom::by_id("no-recipes")?.set_hidden(!all.is_empty());
        let sought = dom::input("recipe-search")?.value().to_lowercase();
        let is_sought = |(recipe, _): &(ListedRecipe, bool)| {
            sought.split_whitespace().all(|word| recipe.name.contains(word) || recipe.origin.contains(word))
        };
        let wanted: Vec<_> = all.into_values().filter(is_sought).collect();
        if wanted == *self.shown.borrow() {
            return Ok(());
        }
        let focused =
            gloo_utils::document().active_element().and_then(|button| button.get_attribute("data-name"));
        dom::replace_children(
            &dom::by_id("recipe-list")?,
            &wanted.iter().map(row).collect::<Fallible<Vec<_>>>()?,
        );
        self.shown.replace(wanted);
        dom::all("#recipe-list button")?
            .find(|button| focused.is_some() && button.get_attribute("data-name") == focused)
            .map_or(Ok(()), |button| button.focus())
    }
}

fn row((recipe, is_stored): &(ListedRecipe, bool)) -> Fallible<HtmlElement> {
    let author = say(if recipe.author == Author::User { "byYou" } else { "byAgent" });
    let facts = [
        recipe.origin.clone(),
        say_with("stepCount", &[&recipe.steps.to_string()]),
        author,
        legible(&recipe.params.join(", ")),
    ];
    let facts = if *is_stored {
        facts.into_iter().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(" · ")
    } else {
        say("recipeDeleted")
    };
    let row = dom::element(
        "div",
        "card recipe",
        &[&dom::element(
            "div",
            "",
            &[&dom::text("strong", "", &recipe.name)?, &dom::text("p", "quiet", &facts)?],
        )?],
    )?;
    row.set_attribute("role", "group")?;
    row.set_attribute("aria-label", &recipe.name)?;
    let deeds: &[_] = if *is_stored {
        &[
            ("open", "openRecipe"),
            ("edit", "editRecipe"),
            ("export", "exportRecipe"),
            ("delete", "deleteRecipe"),
        ]
    } else {
        &[("undo", "undoForget")]
    };
    for (deed, label) in deeds {
        let button = dom::text("button", "small", &say(label))?;
        button.set_attribute("data-deed", deed)?;
        button.set_attribute("data-name", &recipe.name)?;
        row.append_with_node_1(&button)?;
    }
    Ok(row)
}

async fn import() -> Fallible {
    let input = dom::input("import-file")?;
    let Some((name, bytes)) = files::picked(&input, limits::RECIPE_BYTES).await? else { return Ok(()) };
    input.set_value("");
    let recipe =
        Recipe::from_bytes(&bytes).map_err(|why| say_with("cannotRead", &[&name, &legible(&why)]))?;
    worker::tell(UiRequest::ImportRecipe { recipe: json!(recipe) }).await
}
