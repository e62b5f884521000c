//! Bundles and minifies JavaScript.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use oxc_allocator::Allocator;
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_minifier::{MangleOptions, Minifier, MinifierOptions};
use oxc_span::SourceType;
use swc_bundler::{Bundler, Config, Hook, Load, ModuleData, ModuleRecord, Resolve};
use swc_common::sync::Lrc;
use swc_common::{FileName, Globals, SourceMap, Span};
use swc_ecma_ast::{EsVersion, KeyValueProp};
use swc_ecma_loader::resolve::Resolution;

/// The statements of an ES module and all that it imports, in one scope.
pub fn bundle(entry: &Path) -> Result<String> {
    let (globals, sources) = (Globals::new(), Lrc::<SourceMap>::default());
    let files = Files(sources.clone());
    let config = Config { disable_inliner: true, disable_dce: true, ..Config::default() };
    let mut bundler = Bundler::new(&globals, sources, files.clone(), files.clone(), config, Box::new(files));
    let entries = HashMap::from([(String::new(), FileName::Real(entry.to_owned()))]);
    let bundle = bundler.bundle(entries)?.pop().context("nothing was bundled")?;
    Ok(swc_ecma_codegen::to_code(&bundle.module))
}

/// Shortens names and drops space. It rewrites no expression: a page can replace the built-ins that such
/// rewrites take for granted.
pub fn minify(script: &str) -> Result<String> {
    let allocator = Allocator::default();
    let mut parsed = oxc_parser::Parser::new(&allocator, script, SourceType::cjs()).parse();
    ensure!(parsed.errors.is_empty(), "the script does not parse: {:?}", parsed.errors);
    let options = MinifierOptions { mangle: Some(MangleOptions::default()), compress: None };
    let minified = Minifier::new(options).minify(&allocator, &mut parsed.program);
    Ok(Codegen::new()
        .with_options(CodegenOptions::minify())
        .with_scoping(minified.scoping)
        .build(&parsed.program)
        .code)
}

/// Modules on disk that import each other by relative paths.
#[derive(Clone)]
struct Files(Lrc<SourceMap>);

impl Load for Files {
    fn load(&self, name: &FileName) -> Result<ModuleData> {
        let FileName::Real(path) = name else { bail!("{name} is no file") };
        let fm = self.0.load_file(path).with_context(|| name.to_string())?;
        let module = swc_ecma_parser::parse_file_as_module(
            &fm,
            Default::default(),
            EsVersion::EsNext,
            None,
            &mut Vec::new(),
        );
        Ok(ModuleData {
            module: module.map_err(|error| anyhow!("{name}: {}", error.kind().msg()))?,
            fm,
            helpers: Default::default(),
        })
    }
}

impl Resolve for Files {
    fn resolve(&self, importer: &FileName, specifier: &str) -> Result<Resolution> {
        let (FileName::Real(importer), Some(name)) = (importer, specifier.strip_prefix("./")) else {
            bail!("{importer} imports {specifier}, which is not beside it");
        };
        Ok(Resolution { filename: FileName::Real(importer.with_file_name(name)), slug: None })
    }
}

impl Hook for Files {
    fn get_import_meta_props(&self, _: Span, _: &ModuleRecord) -> Result<Vec<KeyValueProp>> {
        bail!("a classic script has no import.meta")
    }
}
