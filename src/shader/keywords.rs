//! The keywords that a pragma declares, and which of them a variant has on.

use std::collections::BTreeSet;

use crate::pipeline::Keywords;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Vertex,
    Fragment,
}

/// The keywords of one pragma. A variant has one of them on, or none if there is a blank such as `_`.
pub struct KeywordSet<'a> {
    options: Vec<&'a str>,
    /// The one stage that sees them.
    pub stage: Option<Stage>,
    /// Whether one of Unity's shortcuts, such as `multi_compile_fog`, stands for it.
    pub is_shortcut: bool,
}

const LIGHTS: &str = "DIRECTIONAL POINT SPOT DIRECTIONAL_COOKIE POINT_COOKIE";

/// The sets that `multi_compile_NAME` stands for, less those for lightmaps and instancing, which are always off.
fn shortcut(name: &str) -> &'static [&'static str] {
    match name {
        // With no lightmap, every object has ambient light as spherical harmonics.
        "fwdbase" | "fwdbase_fullshadows" => &["DIRECTIONAL", "LIGHTPROBE_SH", "_ SHADOWS_SCREEN", "_ VERTEXLIGHT_ON"],
        "fwdbasealpha" => &["DIRECTIONAL", "LIGHTPROBE_SH", "_ VERTEXLIGHT_ON"],
        "fwdadd" => &[LIGHTS],
        "fwdadd_fullshadows" | "lightpass" => {
            &[LIGHTS, "_ SHADOWS_SCREEN SHADOWS_DEPTH SHADOWS_CUBE", "_ SHADOWS_SOFT"]
        }
        "shadowcaster" => &["SHADOWS_DEPTH SHADOWS_CUBE"],
        "fog" => &["_ FOG_LINEAR FOG_EXP FOG_EXP2"],
        "particles" => &["_ SOFTPARTICLES_ON"],
        _ => &[],
    }
}

fn is_blank(option: &str) -> bool {
    option.bytes().all(|byte| byte == b'_')
}

impl<'a> KeywordSet<'a> {
    /// The sets that `#pragma NAME WORDS` declares.
    pub fn of_pragma(name: &str, words: &[&'a str]) -> Vec<Self> {
        let stems = ["multi_compile", "shader_feature", "dynamic_branch"];
        let Some(suffix) = stems.iter().find_map(|stem| name.strip_prefix(stem)) else { return Vec::new() };
        let stage = match suffix.strip_prefix("_local").unwrap_or(suffix) {
            "" => None,
            "_vertex" => Some(Stage::Vertex),
            "_fragment" => Some(Stage::Fragment),
            other => {
                let sets = shortcut(other.trim_start_matches('_')).iter();
                let wanted = |set: &&&str| !(set.ends_with("VERTEXLIGHT_ON") && words.contains(&"novertexlight"));
                return sets.filter(wanted).map(|set| Self::of_shortcut(set)).collect();
            }
        };
        let blank = (words.len() == 1 && !name.starts_with("multi_compile")).then_some("_");
        vec![Self { options: blank.into_iter().chain(words.iter().copied()).collect(), stage, is_shortcut: false }]
    }

    fn of_shortcut(options: &'static str) -> Self {
        let stage = options.ends_with("VERTEXLIGHT_ON").then_some(Stage::Vertex);
        Self { options: options.split(' ').collect(), stage, is_shortcut: true }
    }

    /// Follows `#pragma skip_variants`.
    pub fn remove(&mut self, skipped: &BTreeSet<&str>) {
        self.options.retain(|option| !skipped.contains(option));
    }

    pub fn keywords(&self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.options.iter().copied().filter(|option| !is_blank(option))
    }

    /// The keyword that is on when none is asked for.
    fn default(&self) -> Option<&'a str> {
        self.options.first().copied().filter(|_| !self.options.iter().any(|option| is_blank(option)))
    }

    /// Those of the engine's keywords that can change the choice.
    pub fn engine_keywords(&self) -> Keywords {
        let default = self.default();
        let others = self.keywords().filter(|&keyword| Some(keyword) != default);
        others.map(Keywords::named).fold(Keywords::NONE, |all, one| all | one)
    }

    /// The keyword that is on: the last of the engine's, the first of the material's, or the default.
    pub fn choose(&self, engine: Keywords, material: &BTreeSet<String>) -> Option<&'a str> {
        (self.keywords().rfind(|keyword| engine.intersects(Keywords::named(keyword))))
            .or_else(|| self.keywords().find(|keyword| !self.is_shortcut && material.contains(*keyword)))
            .or_else(|| self.default())
    }
}
