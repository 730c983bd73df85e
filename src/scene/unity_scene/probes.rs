//! A Unity scene's reflection probes.

use std::path::Path;

use glam::{Vec3, Vec4};

use super::environment::{baked_files, cube_map};
use super::reader::Reader;
use crate::scene::description::tree;
use crate::unity::ImportSettings;
use crate::unity::serialized::Value;
use crate::{Backdrop, Error, ProbeSource, ReflectionProbe, Result};

const CLASS: &str = "ReflectionProbe";
/// Values of `m_Mode`.
const BAKED: u32 = 0;
const REAL_TIME: u32 = 1;
/// The value of `m_RefreshMode` for one that waits for a script.
const VIA_SCRIPTING: u32 = 2;

/// `path` is the scene's. Probes stay where they were saved.
pub(super) fn read(reader: &mut Reader, path: &Path) -> Result<()> {
    let all = reader.hierarchy.active().filter_map(|(object, found)| Some((object, found.component(CLASS)?)));
    let probes: Vec<_> = all.filter(|_| !reader.leaves_out(CLASS)).collect();
    let baked_count = probes.iter().filter(|(_, probe)| probe.or("m_Mode", BAKED) == Ok(BAKED)).count();
    let baked_file = baked_files(reader, path, "ReflectionProbe-0.exr")?.into_iter().min();
    for (object, fields) in probes {
        let source = match (fields.or("m_Mode", BAKED)?, &baked_file) {
            // Until it is baked or drawn, Unity leaves it out too.
            (BAKED, None) => None,
            (REAL_TIME, _) if fields.or("m_RefreshMode", 0)? == VIA_SCRIPTING => None,
            (BAKED, Some(file)) if baked_count == 1 => {
                let cube = reader.assets.imported(file, ImportSettings::of(file)?.unwrap_or_default());
                reader.or_refuse(cube.map(Some), Some(object), fields).map(ProbeSource::Cube)
            }
            // Which file is whose is in the binary lighting data.
            (BAKED, Some(_)) => {
                reader.refuse(CLASS, Some(object), Error::unsupported("several baked reflection probes"));
                None
            }
            (REAL_TIME, _) => Some(real_time(fields)?),
            _ => cube_map(reader, fields.get("m_CustomBakedTexture"))?.map(ProbeSource::Cube),
        };
        let Some(source) = source else { continue };
        // The box is neither turned nor scaled with its object.
        let position = Vec3::from(tree::rest_pose(&reader.scene.objects, object).to_world.translation);
        let (centre, size) =
            (position + fields.or("m_BoxOffset", Vec3::ZERO)?, fields.or("m_BoxSize", Vec3::splat(10.0))?);
        reader.scene.view.environment.probes.push(ReflectionProbe {
            position,
            bounds: [centre - size / 2.0, centre + size / 2.0],
            importance: fields.or("m_Importance", 1i64)? as i32,
            intensity: fields.or("m_IntensityMultiplier", 1.0)?,
            box_projection: fields.or("m_BoxProjection", false)?,
            source,
        });
    }
    Ok(())
}

fn real_time(fields: Value) -> Result<ProbeSource> {
    Ok(ProbeSource::Scene {
        resolution: fields.or("m_Resolution", 128)?,
        near: fields.or("m_NearClip", 0.3)?,
        far: fields.or("m_FarClip", 1000.0)?,
        culling_mask: fields.get("m_CullingMask").or("m_Bits", u32::MAX)?,
        backdrop: if fields.or("m_ClearFlags", 1)? == 1 { Backdrop::Sky } else { Backdrop::Color },
        background: fields.or("m_BackGroundColor", Vec4::W)?,
    })
}
