use super::*;

/// A square of this side and colour, in linear light, on black.
fn glowing(color: &str, side: f32, post: PostProcessing) -> Picture {
    let mut frame = from_above(vec![level(
        material("", &[pass("", "", &format!("return float4({color}, 1);"))]),
        Vec3::ZERO,
        side,
    )]);
    frame.target.color_space = ColorSpace::Linear;
    frame.settings = Settings { post, hdr: Some(Format::Rgba16f), ..Settings::default() };
    Picture::of(&frame)
}

#[test]
fn bloom_adds_what_is_over_the_threshold() {
    for high_quality in [false, true] {
        let bloom = Some(Bloom { threshold: 1.0, intensity: 0.5, high_quality, ..Bloom::default() });
        let post = PostProcessing { bloom, exposure: -3.0, ..PostProcessing::default() };
        // Blurring changes nothing in a flat picture, but each step rounds down to six bits.
        assert_within(glowing("4, 0, 0", 8.0, post).at(0.0, 0.0), [(4.0 + 0.5 * 3.0) / 8.0, 0.0, 0.0], 0.02);
        assert_within(glowing("0.5, 0, 0", 8.0, post).at(0.0, 0.0), [0.5 / 8.0, 0.0, 0.0], 0.0);
        let spot = glowing("64, 0, 0", 1.0, post);
        let [near, far] = [1.0, 3.0].map(|x| spot.at(x, 0.0).x);
        assert!(near > far && far > 0.0, "{near} {far}");
    }
}

#[test]
fn the_vignette_darkens_toward_the_corners() {
    let vignette =
        Some(Vignette { center: [0.5, 0.75].into(), intensity: 0.4, smoothness: 0.4, ..Vignette::default() });
    let picture = glowing("1, 1, 1", 8.0, PostProcessing { vignette, ..PostProcessing::default() });
    // The top left pixel's centre, from the vignette's.
    let away = (15.5f32 / 32.0).hypot(7.5 / 32.0) * 1.2;
    assert_within(picture.pixel(0, 0), [(1.0 - away * away).powi(2); 3], 1e-4);
}

/// The values come from URP 13's `NeutralTonemap` and `AcesTonemap`.
#[test]
fn tone_curves() {
    for (tone_mapping, color, wanted) in [
        (ToneMapping::Neutral, "0.25, 0.25, 0.25", [0.2425, 0.2425, 0.2425]),
        (ToneMapping::Neutral, "4, 0.5, 0.125", [0.9984, 0.4161, 0.1296]),
        (ToneMapping::Aces, "0.25, 0.25, 0.25", [0.1716, 0.1716, 0.1715]),
        (ToneMapping::Aces, "4, 0.5, 0.125", [1.0000, 0.5171, 0.1685]),
        (ToneMapping::Aces, "0.03125, 0.125, 0.0625", [0.0055, 0.0606, 0.0234]),
        (ToneMapping::Aces, "0.5, 0.0625, 0.125", [0.3172, 0.0248, 0.0643]),
    ] {
        assert_within(
            glowing(color, 8.0, PostProcessing { tone_mapping, ..PostProcessing::default() }).at(0.0, 0.0),
            wanted,
            5e-4,
        );
    }
}
