//! Parses and minifies JavaScript.

use anyhow::{Result, ensure};
use oxc_allocator::Allocator;
use oxc_ast::ast::{LabelIdentifier, LabeledStatement, Program};
use oxc_ast_visit::{VisitMut, walk_mut};
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_mangler::Mangler;
use oxc_parser::Parser;
use oxc_span::{Atom, SourceType};

pub fn parse<'a>(allocator: &'a Allocator, source: &'a str, kind: SourceType) -> Result<Program<'a>> {
    let parsed = Parser::new(allocator, source, kind).parse();
    ensure!(parsed.errors.is_empty(), "the script does not parse: {:?}", parsed.errors);
    Ok(parsed.program)
}

/// Shortens names and drops space. It rewrites no expression: a page can replace the built-ins that such
/// rewrites take for granted.
pub fn minify(script: &str) -> Result<String> {
    let allocator = Allocator::default();
    let mut program = parse(&allocator, script, SourceType::cjs())?;
    ShortLabels(&allocator, Vec::new()).visit_program(&mut program);
    let scoping = Mangler::new().build(&program).scoping;
    Ok(Codegen::new().with_options(CodegenOptions::minify()).with_scoping(Some(scoping)).build(&program).code)
}

/// The mangler leaves labels alone, and they are a twentieth of what wasm2js writes. This names each
/// by its depth among the labels around it.
struct ShortLabels<'a>(&'a Allocator, Vec<Atom<'a>>);

impl<'a> VisitMut<'a> for ShortLabels<'a> {
    fn visit_labeled_statement(&mut self, statement: &mut LabeledStatement<'a>) {
        self.1.push(statement.label.name);
        walk_mut::walk_labeled_statement(self, statement);
        self.1.pop();
    }

    fn visit_label_identifier(&mut self, label: &mut LabelIdentifier<'a>) {
        if let Some(depth) = self.1.iter().rposition(|name| *name == label.name) {
            label.name = self.0.alloc_str(&format!("b{depth}")).into();
        }
    }
}
