//! Lights, shadows, the environment and post-processing in scene files, and what previews add.

use ablate::{Ambient, Backdrop, CastShadows, FogMode, Format, LightKind, Settings, ShadowType, ToneMapping};

use crate::*;

#[test]
fn all_is_off_unless_it_is_asked_for() {
    let frame = frame("", 0.0);
    assert!(frame.settings == Settings::default() && frame.lights.is_empty() && frame.light == Default::default());
    assert!(frame.environment.sky.is_none() && frame.environment.fog.is_none());
}

#[test]
fn each_feature_reaches_the_frame() {
    let text = format!(
        "light.shadows = 'soft'
        lights = [{{ type = 'spot', parent = 'hand', position = [0, 1, 0], direction = [0, 0, 1], angle = 45, shadows = 'hard' }}]
        camera.parent = 'hand'
        render = {{ hdr = true, pixel_lights = 1 }}
        shadows = {{ distance = 9, cascade_splits = [0.5] }}
        post = {{ bloom.intensity = 2, vignette = true, tone_mapping = 'aces' }}
        environment = {{ sky = 'm', show_sky = false, ambient = 'sky', ambient_intensity = 2, fog.end = 20 }}
        objects = [{{ name = 'hand', mesh = 'quad', material = 'm', cast_shadows = 'shadows_only', receive_shadows = false, \
                     position = {{ keys = [[0, [0, 0, 0]], [1, [4, 0, 0]]] }}, rotation = [0, 90, 0] }}]
        {FLAT}"
    );
    let Frame { light, lights, camera, settings, environment, draws, .. } = frame(&text, 0.5);
    assert_eq!((light.shadows.kind, lights[0].shadows.kind), (ShadowType::Soft, ShadowType::Hard));
    let LightKind::Spot { position, angle: 45.0, .. } = lights[0].kind else { panic!("{lights:?}") };
    assert_near(position, [2.0, 1.0, 0.0]);
    assert_near(lights[0].direction, Vec3::X);
    assert_near(camera.position + camera.rotation * Vec3::Z, [3.0, 0.0, 0.0]);
    assert_eq!(
        (settings.hdr, settings.pixel_lights, settings.shadows.distance),
        (Some(Format::Rgba16f), Some(1), Some(9.0))
    );
    assert_eq!((settings.post.bloom.unwrap().intensity, settings.post.tone_mapping), (2.0, ToneMapping::Aces));
    assert!(
        settings.post.vignette.is_some()
            && environment.sky.is_some()
            && matches!(environment.backdrop, Backdrop::Color)
    );
    assert_eq!(environment.ambient, Ambient::Sky { intensity: 2.0 });
    assert_eq!(environment.fog.unwrap().mode, FogMode::Linear { start: 0.0, end: 20.0 });
    assert_eq!((draws[0].cast_shadows, draws[0].receive_shadows), (CastShadows::ShadowsOnly, false));
}

#[test]
fn slips_are_refused() {
    for (text, cause) in [
        ("light.shadows = 'sofft'", "did you mean `soft`?"),
        ("lights = [{ range = 2 }]", "needs `type`"),
        ("lights = [{ type = 'point', angle = 2 }]", "a point light has no `angle`"),
        ("lights = [{ type = 'spot', angle = 180 }]", "between 0 and 180"),
        ("shadows.cascade_splits = [0.5, 0.2]", "rise"),
        ("environment.reflection = 'white'", "a cube map"),
        ("environment.fog = { start = 9, end = 2 }", "nearer"),
        ("post.bloom.scatter = 2", "from 0 to 1"),
    ] {
        assert!(assert_refused(load(text), cause).contains("test.toml:1"), "{text}");
    }
}

#[test]
fn a_preview_has_what_its_shader_needs() {
    let folder = Folder::new();
    let preview = |tags: &str, color: &str| {
        let program = format!(
            "CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag\n#include \"UnityCG.cginc\"\nsampler2D _CameraDepthTexture;\n\
             float4 frag(v2f_img i) : SV_Target {{ return {color}; }}\nENDCG"
        );
        let path = folder
            .write("S.shader", format!("Shader \"S\" {{ SubShader {{ Tags {{ {tags} }} Pass {{ {program} }} }} }}"));
        let frame = Scene::load(path).unwrap().frame(0.0).unwrap();
        (frame.draws.len(), frame.environment.sky.map(|sky| sky.shader().name().to_owned()))
    };
    assert_eq!(preview("", "1"), (1, None));
    assert_eq!(preview("", "tex2D(_CameraDepthTexture, i.uv)"), (2, None));
    assert_eq!(preview("", "UNITY_SAMPLE_TEXCUBE(unity_SpecCube0, i.uv.xyy)"), (1, Some("Skybox/Procedural".into())));
    assert_eq!(preview("\"PreviewType\"=\"Skybox\"", "1"), (0, Some("S".into())));
}
