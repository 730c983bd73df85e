use super::*;

const URP: &str = r#""RenderPipeline" = "UniversalPipeline""#;
const LATE: &str = r#""Queue" = "Transparent""#;

fn urp_include(name: &str) -> String {
    format!("{URP_LIGHTING}\n#include \"Packages/com.unity.render-pipelines.universal/ShaderLibrary/{name}.hlsl\"")
}

/// A square at a height of 4 in the upper right of the picture, under a `pane` that covers it all.
fn under(pane: Material, square: Material) -> Frame {
    from_above(vec![level(square, Vec3::new(2.0, 4.0, 2.0), 2.0), level(pane, Vec3::Y * 6.0, 8.0)])
}

#[test]
fn the_depth_texture_holds_the_opaque_objects() {
    let built_in_pane = pass(
        "",
        "#include \"UnityCG.cginc\"\nsampler2D _CameraDepthTexture;",
        "return tex2D(_CameraDepthTexture, screen).r;",
    );
    let urp_pane = |setup| pass(setup, &urp_include("DeclareDepthTexture"), "return SampleSceneDepth(screen);");
    for (pane, square) in [
        (material(LATE, &[built_in_pane]), "Standard"),
        (material(&format!("{URP} {LATE}"), &[urp_pane("")]), "Universal Render Pipeline/Lit"),
        (material(URP, &[urp_pane("ZWrite Off")]), "Universal Render Pipeline/Lit"),
    ] {
        let picture = Picture::of(&under(pane, built_in(square)));
        // 6 away, between planes at 1 and 21.
        assert_within(picture.at(2.0, 2.0), [0.75; 3], 1e-6);
        assert_within(picture.at(2.0, -2.0), [0.0; 3], 0.0);
    }
}

#[test]
fn the_normals_textures_hold_the_opaque_objects() {
    let body =
        "float depth; float3 normal; DecodeDepthNormal(tex2D(_CameraDepthNormalsTexture, screen), depth, normal);
        return float4(normal.yz, depth, 1);";
    let pane = material(LATE, &[pass("", "#include \"UnityCG.cginc\"\nsampler2D _CameraDepthNormalsTexture;", body)]);
    assert_within(Picture::of(&under(pane, built_in("Standard"))).at(2.0, 2.0), [0.0, 1.0, 6.0 / 21.0], 0.02);

    let pane = pass("", &urp_include("DeclareNormalsTexture"), "return float4(SampleSceneNormals(screen), 1);");
    let frame = under(material(&format!("{URP} {LATE}"), &[pane]), built_in("Universal Render Pipeline/Lit"));
    assert_within(Picture::of(&frame).at(2.0, 2.0), [0.0, 1.0, 0.0], 1e-3);
}

#[test]
fn the_opaque_texture_holds_the_picture_before_the_transparent_queues() {
    let pane = pass("", &urp_include("DeclareOpaqueTexture"), "return float4(SampleSceneColor(screen) * 2, 1);");
    let mut frame = under(material(&format!("{URP} {LATE}"), &[pane]), material("", &[pass("", "", "return 0.25;")]));
    for downsampling in [Downsampling::None, Downsampling::Bilinear2x, Downsampling::Box4x] {
        frame.settings.opaque_downsampling = downsampling;
        let picture = Picture::of(&frame);
        assert_within(picture.at(2.0, 2.0), [0.5; 3], 1e-6);
        assert_within(picture.at(2.0, -2.0), [0.0; 3], 0.0);
    }
}

#[test]
fn a_named_grab_is_made_once_and_an_unnamed_one_for_each_object() {
    for (name, texture, wanted) in [("", "_GrabTexture", 1.0), ("\"_Behind\"", "_Behind", 0.5)] {
        let program = format!("#include \"UnityCG.cginc\"\nsampler2D {texture};");
        let doubles = pass("", &program, &format!("return 2 * tex2Dproj({texture}, ComputeGrabScreenPos(v.clip));"));
        let pane = material(LATE, &[format!("GrabPass {{ {name} }}"), doubles]);
        let mut frame = under(pane.clone(), material("", &[pass("", "", "return 0.25;")]));
        frame.draws.push(level(pane, Vec3::Y * 7.0, 8.0));
        for destination in [Destination::Screen, Destination::Texture] {
            frame.settings.destination = Some(destination);
            let picture = Picture::of(&frame);
            assert_within(picture.at(2.0, 2.0), [wanted; 3], 1e-6);
            assert_within(picture.at(2.0, -2.0), [0.0; 3], 0.0);
        }
    }
}

#[test]
fn a_texture_is_drawn_into_upside_down() {
    let floor = |body| from_above(vec![level(material("", &[pass("", "", body)]), Vec3::ZERO, 8.0)]);
    let mut asking = floor("return float4(v.pos.y, _ProjectionParams.x, world.z, 1);");
    assert_within(Picture::of(&asking).pixel(0, 0), [31.5, -1.0, 3.875], 1e-5);
    asking.settings.destination = Some(Destination::Screen);
    assert_within(Picture::of(&asking).pixel(0, 0), [0.5, 1.0, 3.875], 1e-5);
}

#[test]
fn a_viewport_is_refused_where_it_would_be_wrong() {
    let mut frame = from_above(Vec::new());
    (frame.viewport, frame.settings.hdr) = (Some(Rect { origin: [0, 0], size: [8, 8] }), Some(Format::Rgba16f));
    assert_eq!(Renderer::new().render(&frame).unwrap_err().kind(), ErrorKind::Unsupported);
}
