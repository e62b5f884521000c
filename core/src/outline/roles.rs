//! Lists ARIA's roles, and says what each means to the outline.

const ROLES: &str = "alert alertdialog application article banner blockquote button caption cell checkbox \
    code columnheader combobox comment complementary contentinfo definition deletion dialog document \
    emphasis feed figure form generic grid gridcell group heading img insertion link list listbox listitem \
    log main mark marquee math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation none \
    note option paragraph progressbar radio radiogroup region row rowgroup rowheader scrollbar search \
    searchbox separator slider spinbutton status strong subscript suggestion superscript switch tab table \
    tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem";

/// One word of a `role` attribute. Synonyms give their usual spelling.
pub fn parse(word: &str) -> Option<&'static str> {
    static KNOWN: std::sync::OnceLock<Vec<&str>> = std::sync::OnceLock::new();
    let known = KNOWN.get_or_init(|| ROLES.split(' ').collect());
    match word.to_ascii_lowercase().as_str() {
        "presentation" => Some("none"),
        "image" => Some("img"),
        "directory" => Some("list"),
        word => known.binary_search(&word).ok().map(|index| known[index]),
    }
}

/// Whether a user acts on elements of this role, so that they get a ref.
pub fn is_control(role: &str) -> bool {
    is_named_control(role)
        || matches!(
            role,
            "textbox"
                | "searchbox"
                | "combobox"
                | "listbox"
                | "slider"
                | "spinbutton"
                | "scrollbar"
                | "gridcell"
        )
}

/// A control whose content is its name.
pub fn is_named_control(role: &str) -> bool {
    matches!(
        role,
        "link"
            | "button"
            | "checkbox"
            | "radio"
            | "switch"
            | "option"
            | "tab"
            | "menuitem"
            | "menuitemcheckbox"
            | "menuitemradio"
            | "treeitem"
    )
}

pub fn is_named_from_content(role: &str) -> bool {
    is_named_control(role) || is_cell(role) || matches!(role, "heading" | "row" | "tooltip" | "comment")
}

pub fn is_cell(role: &str) -> bool {
    matches!(role, "cell" | "gridcell" | "columnheader" | "rowheader")
}

/// Whether the map of a cut read lists it.
pub fn is_landmark(role: &str) -> bool {
    matches!(
        role,
        "main" | "navigation" | "banner" | "contentinfo" | "complementary" | "search" | "form" | "region"
    )
}

/// Whether the role says something about its content even without a name.
pub fn is_structure(role: &str) -> bool {
    is_landmark(role)
        || is_urgent(role)
        || matches!(
            role,
            "table"
                | "grid"
                | "treegrid"
                | "tree"
                | "menu"
                | "menubar"
                | "tablist"
                | "tabpanel"
                | "toolbar"
                | "radiogroup"
                | "article"
                | "log"
        )
}

/// Whether changes inside it are told first.
pub fn is_urgent(role: &str) -> bool {
    matches!(role, "alert" | "alertdialog" | "dialog" | "status")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_role_is_found_in_any_case() {
        for role in ROLES.split(' ') {
            assert_eq!(parse(&role.to_uppercase()), Some(role));
        }
        assert_eq!(parse("widget"), None);
    }
}
