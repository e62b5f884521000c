//! Remembers the shadow roots that were met, because nothing lists them and asking every element is slow.

use js_sys::{Array, WeakSet};
use wasm_bindgen::prelude::*;
use web_sys::{Element, ShadowRoot};

use super::node::Scope;
use super::{node, root, shadow, tree};

/// In a document of up to this many elements, each is asked for its shadow root.
const SMALL_SCOPE: usize = 600;
/// In a larger document, only uncommon elements and empty mount points are asked.
const LIKELY_HOSTS: &str = ":not(div,span,a,td,li,p,tr,code,b,i,em,strong,img,button,input,label,option,path,\
    svg,br,ul,th,dd,dt,h2,h3,h4,section,article,pre,details,summary),div:empty";
const MOST_GUESSES: usize = 3_000;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = WeakRef)]
    type WeakRoot;
    #[wasm_bindgen(constructor, js_class = WeakRef)]
    fn new(root: &ShadowRoot) -> WeakRoot;
    #[wasm_bindgen(method, js_name = deref)]
    fn upgrade(this: &WeakRoot) -> Option<ShadowRoot>;
}

#[derive(Default)]
pub struct ShadowRoots {
    met: WeakSet,
    met_in_order: Array,
}

impl ShadowRoots {
    pub fn note(&self, root: &ShadowRoot) {
        if !self.met.has(root) {
            self.met.add(root);
            self.met_in_order.push(&WeakRoot::new(root));
        }
    }

    pub fn note_around(&self, element: &Element) {
        tree::lineage(element).for_each(|host| drop(self.of(&host)));
    }

    /// Finds every shadow root, outer ones first. This is slow, since it asks every element.
    pub fn all(&self) -> Vec<ShadowRoot> {
        let mut roots: Vec<ShadowRoot> = Vec::new();
        let mut scope = root::document();
        let mut searched = 0;
        while let Some(current) = scope {
            roots.extend(current.select("*").iter().filter_map(|element| self.of(&element)));
            scope = roots.get(searched).map(|root| root.clone().unchecked_into());
            searched += 1;
        }
        roots
    }

    /// Searches the whole page, which is slow, and returns whether it met new shadow roots.
    pub fn finds_more(&self) -> bool {
        self.likely().len() < self.all().len()
    }

    /// Lists the shadow roots that were met earlier, without searching.
    pub fn met(&self) -> Vec<ShadowRoot> {
        self.met_in_order.iter().filter_map(|weak| weak.unchecked_into::<WeakRoot>().upgrade()).collect()
    }

    /// Finds the shadow roots that can be had in a few milliseconds on a page of any size. On a large page
    /// this misses a root that was never met and sits on a built-in element with children.
    pub fn likely(&self) -> Vec<ShadowRoot> {
        let mut guesses = MOST_GUESSES;
        let mut guess_in = |scope: &Scope, css: &str| {
            for element in scope.select(css).iter().take(guesses) {
                guesses -= 1;
                self.of(&element);
            }
            guesses > 0
        };
        let Some((document, top)) = root::document().zip(root::root_element()) else { return Vec::new() };
        let mut may_guess =
            guess_in(&document, if node::has_at_most(&top, SMALL_SCOPE) { "*" } else { LIKELY_HOSTS });

        // Guessing appends to the list that is being read, which is how nested roots are reached.
        let met = &self.met_in_order;
        let (mut roots, mut read, mut kept) = (Vec::new(), 0, 0);
        while read < met.length() {
            let weak: WeakRoot = met.get(read).unchecked_into();
            read += 1;
            let Some(root) = weak.upgrade() else { continue };
            met.set(kept, weak.into());
            kept += 1;
            if root.is_connected() {
                may_guess = may_guess && guess_in(root.unchecked_ref(), "*");
                roots.push(root);
            }
        }
        met.set_length(kept);
        roots
    }

    fn of(&self, element: &Element) -> Option<ShadowRoot> {
        shadow::root(element).inspect(|root| self.note(root))
    }
}
