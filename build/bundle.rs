//! Joins ES modules into one scope, for a script that cannot be a module.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use oxc_allocator::Allocator;
use oxc_ast::ast::{ImportDeclarationSpecifier, Statement};
use oxc_codegen::Codegen;
use oxc_semantic::SemanticBuilder;
use oxc_span::{GetSpan, SourceType};

use crate::javascript;

/// A top-level name gets this and its module's number. No module may use it, so no two names can clash.
const MARK: &str = "$module";

/// The statements of an ES module and all that it imports, in the order in which a browser would run them.
pub fn bundle(entry: &Path) -> Result<String> {
    let mut bundle = Bundle::default();
    bundle.add(entry.to_owned())?;
    Ok(bundle.code)
}

#[derive(Default)]
struct Bundle {
    code: String,
    modules: Vec<PathBuf>,
    exports: Vec<String>,
}

impl Bundle {
    /// Returns the module's number.
    fn add(&mut self, path: PathBuf) -> Result<usize> {
        let number = self.modules.iter().position(|known| *known == path).unwrap_or(self.modules.len());
        if number == self.modules.len() {
            self.modules.push(path.clone());
            self.append(&path, number).with_context(|| format!("cannot bundle {}", path.display()))?;
        }
        Ok(number)
    }

    fn append(&mut self, path: &Path, number: usize) -> Result<()> {
        let (allocator, source) = (Allocator::default(), fs::read_to_string(path)?);
        ensure!(!source.contains(MARK), "it uses `{MARK}`");
        let mut program = javascript::parse(&allocator, &source, SourceType::mjs())?;
        let mut scoping = SemanticBuilder::new().build(&program).semantic.into_scoping();
        for symbol in scoping.iter_bindings_in(scoping.root_scope_id()).collect::<Vec<_>>() {
            let name = format!("{}{MARK}{number}", scoping.symbol_name(symbol));
            scoping.set_symbol_name(symbol, &name);
            let holds_it = |export: &Statement| export.span().contains_inclusive(scoping.symbol_span(symbol));
            if program
                .body
                .iter()
                .any(|it| matches!(it, Statement::ExportNamedDeclaration(_)) && holds_it(it))
            {
                self.exports.push(name);
            }
        }
        for statement in &mut program.body {
            let text = statement.span().source_text(&source);
            let unsupported =
                || format!("`{text}` is neither a named import from `./` nor an exported declaration");
            match statement {
                Statement::ImportDeclaration(import) => {
                    let file = import.source.value.strip_prefix("./").filter(|file| !file.contains('/'));
                    let from = self.add(path.with_file_name(file.with_context(unsupported)?))?;
                    for specifier in import.specifiers.iter().flatten() {
                        let ImportDeclarationSpecifier::ImportSpecifier(named) = specifier else {
                            bail!(unsupported());
                        };
                        let name = format!("{}{MARK}{from}", named.imported.name());
                        ensure!(self.exports.contains(&name), "`{}` is not exported", named.imported.name());
                        scoping.set_symbol_name(named.local.symbol_id(), &name);
                    }
                }
                Statement::ExportNamedDeclaration(export) => {
                    *statement = export.declaration.take().with_context(unsupported)?.into();
                }
                _ => ensure!(!statement.is_module_declaration(), unsupported()),
            }
        }
        program.body.retain(|statement| !statement.is_module_declaration());
        self.code += &Codegen::new().with_scoping(Some(scoping)).build(&program).code;
        Ok(())
    }
}
