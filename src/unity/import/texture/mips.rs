//! The mips that the importer makes itself: those that a format stores with loss, keep coverage or fade.

use super::settings::MipSettings;
use super::texels;
use crate::texture::Level;

/// Box averages of `top`'s layers down to one texel, by mip and then by layer. As in Unity, sRGB is
/// averaged in linear light whatever the colour space.
pub(super) fn chain(top: Vec<Level>, srgb: bool) -> Vec<Vec<Level>> {
    let smaller = |layers: &Vec<Level>| {
        (layers[0].size != [1, 1]).then(|| layers.iter().map(|layer| layer.halve(srgb)).collect())
    };
    std::iter::successors(Some(top), smaller).collect()
}

pub(super) fn adjust(mips: &mut [Vec<Level>], settings: MipSettings) {
    let Some((top, smaller)) = mips.split_first_mut() else { return };
    for (layer, top) in top.iter().enumerate() {
        let coverage = settings.cutoff.map(|cutoff| {
            let alphas = alphas(top);
            (cutoff.get(), alphas.iter().filter(|&&alpha| alpha > cutoff.get()).count() as f64 / alphas.len() as f64)
        });
        for (mip, layers) in (1u32..).zip(&mut *smaller) {
            if let Some((cutoff, share)) = coverage {
                keep_coverage(&mut layers[layer], cutoff, share);
            }
            if let Some([start, end]) = settings.fade {
                let grey = (mip.saturating_sub(start) as f32 / end.saturating_sub(start).max(1) as f32).min(1.0);
                texels::edit(&mut layers[layer], |texel| texel.map(|channel| channel + (0.5 - channel) * grey));
            }
        }
    }
}

fn alphas(level: &Level) -> Vec<f32> {
    (0..level.size[1]).flat_map(|y| texels::row(level, y)).map(|texel| texel.to_array()[3]).collect()
}

/// Scales alpha so that as near as can be to `share` of the texels pass `cutoff` (Castaño, "Computing Alpha Mipmaps").
fn keep_coverage(level: &mut Level, cutoff: f32, share: f64) {
    let mut alphas = alphas(level);
    alphas.sort_unstable_by(|a, b| b.total_cmp(a));
    let wanted = (share * alphas.len() as f64).round() as usize;
    // Texels of equal alpha pass together, so the count that passes ends where alpha falls.
    let alpha = |index: usize| alphas.get(index).copied().unwrap_or(0.0);
    let counts = (0..=alphas.len()).filter(|&count| count == 0 || alpha(count - 1) > alpha(count));
    let count = counts.min_by_key(|count| count.abs_diff(wanted)).unwrap_or(0);
    if count != alphas.partition_point(|&alpha| alpha > cutoff) {
        let last_passing = count.checked_sub(1).map_or(alpha(0) + 2.0 / 255.0, alpha);
        let scale = cutoff / last_passing.midpoint(alpha(count));
        texels::edit(level, |[r, g, b, a]| [r, g, b, (a * scale).min(1.0)]);
    }
}
