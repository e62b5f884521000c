//! Imports point one way: no file of any crate is in a cycle, and each crate keeps to the floors that
//! docs/architecture.md names. State has an owner, and is not kept in thread-locals.

#![allow(clippy::unwrap_used, clippy::panic)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Item, UseTree};

const CRATES: [&str; 6] =
    ["background/src", "content-script/src", "core/src", "extension/src", "src", "webext/src"];

type ModulePath = Vec<String>;
/// Each file's module, with the modules of the files that it uses.
type Imports = BTreeMap<ModulePath, BTreeSet<ModulePath>>;

#[derive(Default)]
struct SourceFile {
    /// What each `use` brings in, by its name here.
    aliases: BTreeMap<String, ModulePath>,
    /// Every path that it spells, those of `use` too.
    paths: Vec<ModulePath>,
}

impl SourceFile {
    fn parse(source: &str) -> Self {
        let mut file = Self::default();
        file.visit_file(&syn::parse_file(source).unwrap());
        file
    }

    fn add_use(&mut self, mut path: ModulePath, tree: &UseTree) {
        let (name, alias) = match tree {
            UseTree::Path(inner) => {
                path.push(inner.ident.to_string());
                return self.add_use(path, &inner.tree);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(path.clone(), tree));
            }
            UseTree::Glob(_) => return self.paths.push(path),
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(renamed) => (&renamed.ident, Some(renamed.rename.to_string())),
        };
        path.extend((name != "self").then(|| name.to_string()));
        self.aliases.insert(alias.or(path.last().cloned()).unwrap(), path.clone());
        self.paths.push(path);
    }
}

impl Visit<'_> for SourceFile {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Use(item) => self.add_use(Vec::new(), &item.tree),
            // Only tests are in modules without a file.
            Item::Mod(_) => {}
            other => visit::visit_item(self, other),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}

fn sources(folder: &Path, module: &ModulePath) -> BTreeMap<ModulePath, String> {
    let mut found = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = [module.clone(), vec![name.to_owned()]].concat();
        if path.is_dir() {
            found.extend(sources(&path, &inner));
        } else if path.extension().is_some_and(|ending| ending == "rs") && !name.ends_with("_tests") {
            let is_parent = matches!(name, "lib" | "main" | "mod");
            found.insert(if is_parent { module.clone() } else { inner }, fs::read_to_string(&path).unwrap());
        }
    }
    found
}

fn crate_sources(folder: &str) -> BTreeMap<ModulePath, String> {
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &Vec::new())
}

/// The file that defines what `path` names in `from`, through any re-exports. None if it is another crate's.
fn resolve(
    files: &BTreeMap<ModulePath, SourceFile>,
    from: &ModulePath,
    path: &[String],
) -> Option<ModulePath> {
    let mut module = from.clone();
    for (index, segment) in path.iter().enumerate() {
        let child = [module.clone(), vec![segment.clone()]].concat();
        match (segment.as_str(), files[&module].aliases.get(segment)) {
            ("crate", _) => module.clear(),
            ("super", _) => drop(module.pop()),
            ("self", _) => {}
            _ if files.contains_key(&child) => module = child,
            (_, Some(aliased)) if aliased[0] != *segment => {
                return resolve(files, &module, &[aliased, &path[index + 1..]].concat());
            }
            _ => return (index > 0).then_some(module),
        }
    }
    Some(module)
}

fn imports(sources: &BTreeMap<ModulePath, String>) -> Imports {
    let files: BTreeMap<_, _> =
        sources.iter().map(|(module, source)| (module.clone(), SourceFile::parse(source))).collect();
    let used = |(module, file): (&ModulePath, &SourceFile)| {
        let used = file.paths.iter().filter_map(|path| resolve(&files, module, path));
        (module.clone(), used.filter(|other| other != module).collect())
    };
    files.iter().map(used).collect()
}

/// The files that are in a cycle, or between two.
fn in_cycles(mut imports: Imports) -> Vec<String> {
    loop {
        let is_used = |module| imports.values().any(|used| used.contains(module));
        let is_clear = |(module, used): &(_, &BTreeSet<_>)| {
            !is_used(*module) || !used.iter().any(|other| imports.contains_key(other))
        };
        let Some(clear) = imports.iter().find(is_clear).map(|(module, _)| module.clone()) else {
            return imports.keys().map(|module| module.join("::")).collect();
        };
        imports.remove(&clear);
    }
}

/// `floors` are from the top down, split by arrows.
fn upward_imports(imports: &Imports, floors: &str) -> Vec<String> {
    let floor_of = |module: &String| {
        let is_on = |floor: &str| floor.split(',').any(|name| name.trim() == module);
        floors
            .split('→')
            .position(is_on)
            .unwrap_or_else(|| panic!("{module} is on none of the floors {floors}"))
    };
    let pairs = imports.iter().flat_map(|(from, used)| used.iter().map(move |to| (from, to)));
    let is_upward = |(from, to): &(&ModulePath, &ModulePath)| {
        from.first().zip(to.first()).is_some_and(|(from, to)| from != to && floor_of(from) >= floor_of(to))
    };
    pairs.filter(is_upward).map(|(from, to)| format!("{} uses {}", from.join("::"), to.join("::"))).collect()
}

#[test]
fn no_file_is_in_an_import_cycle() {
    for folder in CRATES {
        assert_eq!(in_cycles(imports(&crate_sources(folder))), [""; 0], "{folder}");
    }
}

#[test]
fn each_crate_keeps_to_its_floors() {
    let manual = include_str!("../docs/architecture.md");
    for folder in CRATES {
        let row = manual.lines().find_map(|line| line.strip_prefix(&format!("| `{folder}` |"))).unwrap();
        assert_eq!(
            upward_imports(&imports(&crate_sources(folder)), row.trim_end_matches('|')),
            [""; 0],
            "{folder}"
        );
    }
}

#[test]
fn no_thread_local_holds_state() {
    for folder in ["background/src", "content-script/src"] {
        for (module, source) in crate_sources(folder) {
            let statics = source.lines().filter(|line| line.contains("static ") && !line.contains("'static"));
            for line in statics {
                assert!(
                    !["Cell", "Weak", "Map", "Set", "Array", "Mutex"].iter().any(|kind| line.contains(kind)),
                    "{module:?}: {line}"
                );
            }
        }
    }
}

#[test]
fn a_cycle_and_an_upward_import_are_found() {
    let module = |name: &str| name.split("::").filter(|part| !part.is_empty()).map(String::from).collect();
    let sources = [
        ("", "pub use high::Thing;"),
        ("high", "pub struct Thing; fn f() { crate::low::inner::g() }"),
        ("low", ""),
        ("low::inner", "use crate::Thing; use std::fs;"),
    ];
    let imports = imports(&sources.into_iter().map(|(name, source)| (module(name), source.into())).collect());
    assert_eq!(upward_imports(&imports, "high → low"), ["low::inner uses high"]);
    assert_eq!(in_cycles(imports), ["high", "low::inner"]);
}
