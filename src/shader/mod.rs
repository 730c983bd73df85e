//! Unity's `.shader` files: ShaderLab, the C preprocessor and HLSL.
//!
//! ```
//! use ablate::Material;
//! use ablate::shader::{self, Options};
//!
//! let shader = shader::compile("kernels/dissolve_one_color.shader".as_ref(), &Options::default())?;
//! let material = Material::new(&shader).with("_DissolveAmount", 0.4)?;
//! # Ok::<(), ablate::Error>(())
//! ```

mod compiler;
#[cfg(test)]
mod generated;
mod hlsl;
mod keywords;
mod lexer;
mod limits;
mod lower;
mod passes;
mod preprocess;
mod shaderlab;
mod source;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use typed_arena::Arena;

use compiler::Compiler;
use preprocess::Search;
pub use shaderlab::Declaration;
use shaderlab::Document;
use source::Sources;

use crate::pipeline::Pass;
use crate::{ColorSpace, Error, PassState, Property, PropertyValue, Result, Shader};

/// What decides a variant of a shader, beside its file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// Where includes are sought after the including file's folder.
    pub include_dirs: Vec<PathBuf>,
    /// All the keywords that are on. Those that the shader does not declare are ignored.
    /// [`ShaderFile::default_keywords`] gives the ones that a new material has in Unity.
    pub keywords: BTreeSet<String>,
    /// Gamma defines `UNITY_COLORSPACE_GAMMA`.
    pub color_space: ColorSpace,
}

/// Compiles the passes of a `.shader` file that are drawn.
pub fn compile(path: &Path, options: &Options) -> Result<Shader> {
    ShaderFile::open(path)?.compile(options)
}

/// A `.shader` file whose ShaderLab is parsed, and whose programs are not yet compiled.
///
/// ```
/// use ablate::shader::{Options, ShaderFile};
///
/// let text = r#"Shader "Mask" {
///     Properties { [Toggle] _Soft ("Soft", Float) = 1 }
///     SubShader { Pass { ColorMask 0 } }
/// }"#;
/// let file = ShaderFile::parse("Mask.shader".as_ref(), text)?;
/// let keywords = file.default_keywords();
/// assert!(keywords.contains("_SOFT_ON"));
/// let shader = file.compile(&Options { keywords, ..Options::default() })?;
/// # Ok::<(), ablate::Error>(())
/// ```
#[derive(Debug)]
pub struct ShaderFile {
    path: PathBuf,
    text: String,
    document: Document,
    properties: Vec<Property>,
}

/// A pass as the file has it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PassInfo {
    /// What its `Name` command says.
    pub name: Option<String>,
    /// The line where it starts.
    pub line: usize,
    /// Its `LightMode` tag.
    pub light_mode: Option<String>,
    /// False for shadow, depth and other passes, which are skipped without being compiled.
    pub is_drawn: bool,
    /// False for one that sets state alone, such as a depth mask.
    pub has_program: bool,
    /// Its render state, with all that it inherits.
    pub state: PassState,
}

impl ShaderFile {
    /// Reads and parses a file.
    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(path, &source::read(path)?)
    }

    /// Parses `text` as if it were the file at `path`, which need not exist.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        source::check_size(path, text)?;
        let document = shaderlab::parse(&Sources::new(&Arena::new(), path, text))?;
        let properties = document.properties.iter().map(|declaration| declaration.property.clone()).collect();
        Ok(Self { path: path.to_owned(), text: text.to_owned(), document, properties })
    }

    /// What a material can set.
    pub fn properties(&self) -> &[Property] {
        &self.properties
    }

    /// The same, with their labels and attributes.
    pub fn declarations(&self) -> &[Declaration] {
        &self.document.properties
    }

    /// The passes of the SubShader that is used.
    pub fn passes(&self) -> Vec<PassInfo> {
        let arena = Arena::new();
        let sources = Sources::new(&arena, &self.path, &self.text);
        let describe = |pass: &shaderlab::Pass| PassInfo {
            name: pass.name.clone(),
            line: sources.location(pass.span).line as usize,
            light_mode: pass.light_mode().map(str::to_owned),
            is_drawn: pass.is_drawn(),
            has_program: pass.program.is_some(),
            state: pass.scope.state.resolve(),
        };
        self.document.subshader().iter().flat_map(|subshader| &subshader.passes).map(describe).collect()
    }

    /// The keywords that its `multi_compile` and `shader_feature` pragmas declare.
    pub fn keywords(&self, include_dirs: &[PathBuf]) -> Result<BTreeSet<String>> {
        let arena = Arena::new();
        let (sources, search) =
            (Sources::new(&arena, &self.path, &self.text), Search { shader: &self.path, include_dirs });
        let mut declared = BTreeSet::new();
        for pass in self.document.subshader().iter().flat_map(|subshader| &subshader.passes) {
            let sets = keywords::declared(&sources, &search, &compiler::texts(&sources, pass))?;
            declared.extend(sets.iter().flat_map(|set| set.keywords()).map(str::to_owned));
        }
        Ok(declared)
    }

    /// The keywords that the properties' defaults turn on.
    pub fn default_keywords(&self) -> BTreeSet<String> {
        let mut keywords = BTreeSet::new();
        for declaration in self.declarations() {
            if let PropertyValue::Float(value) = declaration.property.default {
                declaration.update_keywords(value, &mut keywords);
            }
        }
        keywords
    }

    /// Turns `keywords` on and off as Unity's inspector does when `property` is set to `value`.
    pub fn update_keywords(&self, property: &str, value: f32, keywords: &mut BTreeSet<String>) {
        if let Some(declaration) = self.declarations().iter().find(|declaration| declaration.property.name == property)
        {
            declaration.update_keywords(value, keywords);
        }
    }

    /// Compiles the passes that are drawn.
    pub fn compile(&self, options: &Options) -> Result<Shader> {
        // On a thread of its own, so that the limits hold whatever stack the caller has.
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(limits::STACK_SIZE);
            let started = thread.spawn_scoped(scope, || self.compile_here(options, true));
            let compiling = started.map_err(|cause| Error::new(format!("cannot start a thread: {cause}")))?;
            compiling.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn compile_here(&self, options: &Options, optimises: bool) -> Result<Shader> {
        let arena = Arena::new();
        let sources = &Sources::new(&arena, &self.path, &self.text);
        let subshader = self.document.drawable(sources)?;
        let search = Search { shader: &self.path, include_dirs: &options.include_dirs };
        let compiler = Compiler { sources, search, properties: &self.properties, options, optimises };
        let passes = subshader.passes.iter().filter(|pass| pass.is_drawn()).map(|pass| {
            let light_mode = pass.light_mode().map(str::to_owned);
            Ok(Pass::new(light_mode, pass.scope.state.resolve(), compiler.program(pass)?, &self.properties))
        });
        let passes = passes.collect::<Result<_>>()?;
        Ok(Shader::new(self.document.name.clone(), self.properties.clone(), subshader.queue(), passes))
    }
}
