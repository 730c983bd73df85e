//! What a model file says of its materials, as far as Unity's importer uses it.

use std::collections::BTreeMap;
use std::path::Path;

use crate::file;

/// A material's diffuse colour and texture.
#[derive(Clone, Debug)]
pub(crate) struct Surface {
    pub color: [f32; 3],
    /// The file's name, without the folders of the machine that it was saved on.
    pub texture: Option<String>,
}

impl Default for Surface {
    fn default() -> Self {
        Self { color: [1.0; 3], texture: None }
    }
}

impl Surface {
    pub(super) fn set_texture(&mut self, path: &str) {
        self.texture = path.rsplit(['/', '\\']).next().filter(|name| !name.is_empty()).map(str::to_owned);
    }
}

/// The materials of an OBJ model's `.mtl` file by name. As in Unity, one that cannot be read has none.
pub(super) fn read_library(path: &Path) -> BTreeMap<String, Surface> {
    let text = file::read_text(path, "a material library", 16 << 20).unwrap_or_default();
    let mut surfaces: Vec<(String, Surface)> = Vec::new();
    for (keyword, rest) in text.lines().filter_map(|line| line.trim().split_once([' ', '\t'])) {
        match (keyword, surfaces.last_mut()) {
            ("newmtl", _) => surfaces.push((rest.trim().to_owned(), Surface::default())),
            ("Kd", Some((_, surface))) => {
                let numbers = rest.split_whitespace().filter_map(|word| word.parse::<f32>().ok());
                surface.color.iter_mut().zip(numbers).for_each(|(channel, number)| *channel = number);
            }
            ("map_Kd", Some((_, surface))) => surface.set_texture(rest.trim()),
            _ => {}
        }
    }
    surfaces.into_iter().collect()
}
