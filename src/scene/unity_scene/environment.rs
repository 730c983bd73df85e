//! A Unity scene's render settings: the sky, ambient light, reflections and fog.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec4;

use super::reader::Reader;
use crate::unity::ImportSettings;
use crate::unity::index::AssetKind;
use crate::unity::serialized::Value;
use crate::{Ambient, Error, Fog, FogMode, Reflection, Result, Texture, file};

/// The bit of `m_StaticEditorFlags` that gives an object a lightmap.
const CONTRIBUTES_GI: i64 = 1;

/// `path` is the scene's.
pub(super) fn read(reader: &mut Reader, settings: Value, path: &Path) -> Result<()> {
    let sky = settings.get("m_SkyboxMaterial");
    if sky.reference()?.is_some() {
        reader.scene.view.sky = reader.material(sky, None)?;
    }
    let color = |keys: &[&str]| settings.get_any(keys).read(Vec4::splat(0.2));
    let flat = color(&["m_AmbientSkyColor", "m_AmbientLight"])?;
    let ambient = match settings.or("m_AmbientMode", 3)? {
        0 => Ambient::Sky { intensity: settings.or("m_AmbientIntensity", 1.0)? },
        1 => Ambient::Gradient {
            sky: flat.truncate(),
            equator: color(&["m_AmbientEquatorColor"])?.truncate(),
            ground: color(&["m_AmbientGroundColor"])?.truncate(),
        },
        _ => Ambient::Flat,
    };
    let reflection = match settings.or("m_DefaultReflectionMode", 0)? {
        0 => Reflection::Sky,
        _ => cube_map(reader, settings.get("m_CustomReflection"))?.map_or(Reflection::None, Reflection::Cube),
    };
    reader.scene.view.light.ambient = flat.into();
    let environment = &mut reader.scene.view.environment;
    (environment.ambient, environment.reflection) = (ambient, reflection);
    environment.reflection_intensity = settings.or("m_ReflectionIntensity", 1.0)?;
    environment.fog = settings.or("m_Fog", false)?.then(|| fog(settings)).transpose()?;
    refuse_lightmaps(reader, path)
}

/// The texture that `value` refers to.
pub(super) fn cube_map(reader: &mut Reader, value: Value) -> Result<Option<Arc<Texture>>> {
    let cube = value.reference()?.map(|reference| {
        let path = reader.library.path(AssetKind::Texture, reference)?;
        reader.assets.imported(&path, ImportSettings::of(&path)?.unwrap_or_default())
    });
    Ok(reader.or_refuse(cube.transpose(), None, value))
}

fn fog(settings: Value) -> Result<Fog> {
    let density = settings.or("m_FogDensity", 0.01)?;
    let mode = match settings.or("m_FogMode", 3)? {
        1 => {
            FogMode::Linear { start: settings.or("m_LinearFogStart", 0.0)?, end: settings.or("m_LinearFogEnd", 300.0)? }
        }
        2 => FogMode::Exponential { density },
        _ => FogMode::ExponentialSquared { density },
    };
    Ok(Fog { color: settings.or("m_FogColor", Vec4::new(0.5, 0.5, 0.5, 1.0))?, mode })
}

/// The files beside a scene's lighting data whose names start with `prefix`. There are none if it was never baked.
pub(super) fn baked_files(reader: &Reader, scene: &Path, prefix: &str) -> Result<Vec<PathBuf>> {
    let settings = reader.hierarchy.settings("LightmapSettings");
    let data = settings.map(|settings| settings.get_any(&["m_LightingDataAsset", "m_LightmapSnapshot"]).reference());
    let Some(data) = data.transpose()?.flatten() else { return Ok(Vec::new()) };
    let file = reader.library.path(AssetKind::Settings, data);
    let folder = file.map_or_else(|_| scene.with_extension(""), |file| file.with_file_name(""));
    let names = file::entries(&folder).filter(|name| name.to_string_lossy().starts_with(prefix));
    Ok(names.map(|name| folder.join(name)).collect())
}

/// Which objects have lightmaps is in a binary file. So they are taken to be the static ones, if lightmaps
/// lie beside that file.
fn refuse_lightmaps(reader: &mut Reader, scene: &Path) -> Result<()> {
    if baked_files(reader, scene, "Lightmap-")?.is_empty() {
        return Ok(());
    }
    for (index, object) in reader.hierarchy.active() {
        if reader.scene.objects[index].instance.is_some()
            && object.fields.or("m_StaticEditorFlags", 0)? & CONTRIBUTES_GI != 0
        {
            reader.refuse("lightmaps", Some(index), Error::unsupported("lightmaps"));
        }
    }
    Ok(())
}
