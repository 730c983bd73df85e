//! `Shader`, `Category`, `SubShader` and `Pass`, and what they inherit from each other.

use super::state::COMMANDS;
use super::{Code, Document, Language, Parser, Pass, Scope, SubShader, Unsupported};
use crate::shader::lexer::{Kind, Token};
use crate::shader::limits::{MAX_LIST, MAX_NESTING};
use crate::{Error, Result};

const SHADER_WORDS: &[&str] = &["Properties", "SubShader", "Category", "Fallback", "CustomEditor", "Dependency"];
const SUBSHADER_WORDS: &[&str] = &["Pass", "UsePass", "GrabPass"];
const SCOPE_WORDS: &[&str] = &["Tags", "LOD", "Name", "CGPROGRAM", "CGINCLUDE", "HLSLPROGRAM", "HLSLINCLUDE"];

/// The names that Unity's own shaders give to passes that are not drawn.
const UNDRAWN_PASS_NAMES: [&str; 7] =
    ["ShadowCaster", "ShadowCollector", "Meta", "DepthOnly", "DepthNormals", "GBuffer", "Deferred"];

impl Scope {
    /// Hands this scope down, wherever in the block its commands stood.
    fn enclose(&self, subshaders: &mut [SubShader]) {
        for subshader in subshaders {
            subshader.tags.0.splice(0..0, self.tags.0.iter().cloned());
            for Pass { scope, .. } in &mut subshader.passes {
                scope.tags.0.splice(0..0, self.tags.0.iter().cloned());
                scope.includes.splice(0..0, self.includes.iter().cloned());
                scope.state.inherit(&self.state);
            }
        }
    }
}

impl<'a> Parser<'a, '_> {
    pub(super) fn shader(mut self) -> Result<Document> {
        let span = self.lexer.peek().span;
        self.expect("Shader")?;
        let mut document = Document { name: self.string()?, span, ..Document::default() };
        self.category(&mut document, 0)?;
        Ok(document)
    }

    /// The next command of a block and its word in lower case, or `None` at the closing brace.
    pub(super) fn command(&mut self) -> Result<Option<(Token<'a>, String)>> {
        loop {
            let token = self.lexer.next();
            match token.text {
                "}" => return Ok(None),
                ";" | "," => {}
                // Old versions of Unity left `#warning` lines behind when they upgraded a file.
                "#" => self.lexer.line().for_each(drop),
                _ if token.kind == Kind::Name => return Ok(Some((token, token.text.to_ascii_lowercase()))),
                _ => return Err(self.expected("a command or `}`", token)),
            }
        }
    }

    pub(super) fn count_item(&mut self, token: Token<'_>) -> Result<()> {
        self.items += 1;
        if self.items > MAX_LIST {
            let message = format!("a shader may have {MAX_LIST} properties, tags, passes and blocks in all");
            return Err(self.sources.error(token.span, message));
        }
        Ok(())
    }

    fn unknown(&self, token: Token<'_>, block: &str, words: &[&str]) -> Error {
        let error = self.sources.error(token.span, format!("`{}` is not a command of a {block} block", token.text));
        error.suggest(token.text, words.iter().chain(SCOPE_WORDS).chain(COMMANDS))
    }

    /// The body of `Shader` or `Category`.
    fn category(&mut self, document: &mut Document, depth: usize) -> Result<()> {
        self.expect("{")?;
        let (first, mut scope) = (document.subshaders.len(), Scope::default());
        while let Some((token, word)) = self.command()? {
            match word.as_str() {
                "properties" => self.properties(&mut document.properties)?,
                "subshader" => document.subshaders.push(self.subshader(token)?),
                "category" if depth == MAX_NESTING => {
                    return Err(self.sources.error(token.span, format!("blocks may nest {MAX_NESTING} deep")));
                }
                "category" => {
                    self.count_item(token)?;
                    self.category(document, depth + 1)?;
                }
                "fallback" | "customeditor" => drop(self.word()?),
                "customeditorforrenderpipeline" => drop((self.string()?, self.string()?)),
                "dependency" => drop((self.string()?, self.expect("=")?, self.string()?)),
                _ if self.scope_command(token, &word, &mut scope)? => {}
                _ => return Err(self.unknown(token, "Shader", SHADER_WORDS)),
            }
        }
        scope.enclose(&mut document.subshaders[first..]);
        Ok(())
    }

    fn subshader(&mut self, opening: Token<'a>) -> Result<SubShader> {
        self.count_item(opening)?;
        self.expect("{")?;
        let (mut scope, mut passes, mut unsupported) = (Scope::default(), Vec::new(), None);
        while let Some((token, word)) = self.command()? {
            let mut refuse = |feature| _ = unsupported.get_or_insert(Unsupported { span: token.span, feature });
            match word.as_str() {
                "pass" => passes.push(self.pass(token)?),
                "grabpass" => {
                    self.skip_block()?;
                    refuse("GrabPass");
                }
                "usepass" => {
                    let path = self.string()?;
                    let name = path.rsplit('/').next().unwrap_or_default();
                    if !UNDRAWN_PASS_NAMES.iter().any(|undrawn| undrawn.eq_ignore_ascii_case(name)) {
                        refuse("UsePass");
                    }
                }
                "cgprogram" | "hlslprogram" => {
                    self.code(token)?;
                    refuse("surface shaders (a program outside a Pass)");
                }
                _ if self.scope_command(token, &word, &mut scope)? => {}
                _ => return Err(self.unknown(token, "SubShader", SUBSHADER_WORDS)),
            }
        }
        let mut subshader = SubShader { span: opening.span, tags: Default::default(), passes, unsupported };
        scope.enclose(std::slice::from_mut(&mut subshader));
        Ok(subshader)
    }

    fn pass(&mut self, opening: Token<'a>) -> Result<Pass> {
        self.count_item(opening)?;
        self.expect("{")?;
        let mut pass = Pass { span: opening.span, ..Pass::default() };
        while let Some((token, word)) = self.command()? {
            match word.as_str() {
                "name" => pass.name = Some(self.string()?),
                "cgprogram" | "hlslprogram" | "glslprogram" => pass.program = Some(self.code(token)?),
                "program" => {
                    self.string()?;
                    self.skip_block()?;
                    pass.scope.state.refuse(token.span, "compiled programs");
                }
                _ if self.scope_command(token, &word, &mut pass.scope)? => {}
                _ => return Err(self.unknown(token, "Pass", &[])),
            }
        }
        Ok(pass)
    }

    /// Parses a command that any block may hold, or gives `false`.
    fn scope_command(&mut self, token: Token<'a>, word: &str, scope: &mut Scope) -> Result<bool> {
        match word {
            "tags" => {
                self.expect("{")?;
                while !self.eat("}") {
                    self.count_item(token)?;
                    let key = self.word()?;
                    self.expect("=")?;
                    scope.tags.0.push((key.into(), self.word()?.into()));
                    _ = self.eat(",") || self.eat(";");
                }
            }
            "cginclude" | "hlslinclude" | "glslinclude" => {
                self.count_item(token)?;
                scope.includes.push(self.code(token)?);
            }
            "lod" => drop(self.number()?),
            "name" => drop(self.string()?),
            "packagerequirements" => self.skip_block()?,
            _ => return self.state_command(token, word, &mut scope.state),
        }
        Ok(true)
    }

    /// Text in quotes, or one word without them.
    fn word(&mut self) -> Result<String> {
        let kind = if self.lexer.peek().kind == Kind::Name { Kind::Name } else { Kind::String };
        Ok(self.take(kind, "text in quotes")?.unquoted().to_owned())
    }

    fn code(&mut self, opening: Token<'a>) -> Result<Code> {
        let (language, closing) = match opening.text.as_bytes()[0].to_ascii_uppercase() {
            b'C' => (Language::Cg, "ENDCG"),
            b'H' => (Language::Hlsl, "ENDHLSL"),
            _ => (Language::Glsl, "ENDGLSL"),
        };
        loop {
            let token = self.lexer.next();
            if ["ENDCG", "ENDHLSL", "ENDGLSL"].iter().any(|end| end.eq_ignore_ascii_case(token.text)) {
                let bytes = opening.span.end() as usize..token.span.start as usize;
                return Ok(Code { language, span: opening.span, bytes });
            }
            if token.kind == Kind::End {
                return Err(self.sources.error(opening.span, format!("this `{}` has no `{closing}`", opening.text)));
            }
        }
    }
}
