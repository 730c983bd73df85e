//! The checks between the ends of the sweep.

use super::look::{self, Film, Look, NOTICEABLE, percent};
use super::stage::{FULL, Noise, SMALL, Stage, draws_color};
use super::steps::HALVINGS;
use super::{Finding, Kind, Sweep};
use crate::{Blend, Result};

/// The shares of the surface that make a jump. A hard edge takes 0.4% with each level of noise, and
/// a 4x4 dither 6%, so a little is a jump only where the shader itself steps.
const POP_AT_A_STEP: f64 = 0.015;
const POP_ANYWHERE: f64 = 0.1;
/// A change that is continuous, but so steep that this share goes in one interval of the film.
const RUSH: f64 = 0.25;

/// `not-monotonic`.
pub(super) fn comeback(stage: &Stage, film: &Film, steps: &[[f32; 2]]) -> Result<Option<Finding>> {
    // With any other blending presence follows colour, and a dark band before a bright one is no fault.
    let presence_is_alpha = stage.calls(stage.sweep().whole, |calls| {
        calls
            .iter()
            .filter(|call| draws_color(call))
            .all(|call| [Blend::OFF, Blend::ALPHA].contains(&call.state.blend_color))
    })?;
    let mut found = comeback_in(film, presence_is_alpha);
    // A small tiling sees only part of the ramp.
    for code in [0, 255, 128, 64, 191].into_iter().filter(|_| !stage.audit.noise.is_empty()) {
        if found.is_none() {
            let film = Film::new(stage, look::controls(stage, 50, steps), Noise::Flat(code), SMALL)?;
            found = comeback_in(&film, presence_is_alpha);
        }
    }
    let Some((noise, sides)) = found else { return Ok(None) };
    let sides = shortened(stage.sweep(), sides);
    let [faded, back] = sides.map(|control| stage.sweep().describe(control));
    let message = format!("part of the surface has gone or faded at {faded}, and is back at {back}");
    Finding::new(Kind::NotMonotonic, message, stage, &sides.map(|control| (control, noise))).map(Some)
}

/// The first comeback: the control when the pixel was last at its faintest, and when it is back.
fn comeback_in(film: &Film, presence_is_alpha: bool) -> Option<(Noise, [f32; 2])> {
    // For each pixel: its peak, the faintest that it has been since, and when.
    let mut history: Vec<_> = film.first().0.iter().map(|&pixel| (pixel.presence, pixel, film.controls[0])).collect();
    for (look, &control) in film.looks.iter().zip(&film.controls) {
        for (&pixel, (peak, faintest, when)) in look.0.iter().zip(&mut history) {
            let dip = pixel.presence.min(*peak).saturating_sub(faintest.presence);
            if (faintest.is_gone() && pixel.is_plain_to_see()) || (presence_is_alpha && dip > NOTICEABLE) {
                return Some((film.noise, [*when, control]));
            }
            if pixel.presence <= faintest.presence || (pixel.presence > *peak && !faintest.is_gone()) {
                (*peak, *faintest, *when) = (pixel.presence.max(*peak), pixel, control);
            }
        }
    }
    None
}

/// `jump`: the largest, if there is any.
pub(super) fn jump(stage: &Stage, film: &Film, steps: &[[f32; 2]]) -> Result<Option<Finding>> {
    let one_pixel = film.share(1);
    let changed = |a: &Look, b: &Look| a.changed(b) as f64 * one_pixel;
    let mut jumps = Vec::new();
    for (controls, looks) in film.controls.windows(2).zip(film.looks.windows(2)) {
        let (mut sides, share) = ([controls[0], controls[1]], changed(&looks[0], &looks[1]));
        if share > POP_AT_A_STEP && steps.contains(&sides) {
            jumps.push((share, sides));
        } else if share > POP_ANYWHERE {
            let levels: usize = looks[0].beside(&looks[1]).map(|(a, b)| usize::from(a.distance(b))).sum();
            let rush = (film.share(levels) / 255.0 > RUSH).then_some((share, sides));
            let mut looks = [looks[0].clone(), looks[1].clone()];
            for _ in 0..HALVINGS {
                if changed(&looks[0], &looks[1]) > POP_ANYWHERE {
                    let middle = sides[0].midpoint(sides[1]);
                    let look = Look::of(stage, middle, film.noise, FULL)?;
                    let calmer = usize::from(changed(&looks[0], &look) >= changed(&look, &looks[1]));
                    (sides[calmer], looks[calmer]) = (middle, look);
                }
            }
            let share = changed(&looks[0], &looks[1]);
            jumps.extend((share > POP_ANYWHERE).then_some((share, sides)).or(rush));
        }
    }
    let Some((share, sides)) = jumps.into_iter().rev().max_by(|a, b| a.0.total_cmp(&b.0)) else { return Ok(None) };
    let sides = shortened(stage.sweep(), sides);
    let message = format!(
        "{} of the surface changes at once, between {} and {}",
        percent(share),
        stage.sweep().describe(sides[0]),
        sides[1]
    );
    Finding::new(Kind::Jump, message, stage, &sides.map(|control| (control, film.noise))).map(Some)
}

/// Two values of the control, moved apart to the nearest that are short to write.
fn shortened(sweep: &Sweep, sides: [f32; 2]) -> [f32; 2] {
    let scale = libm::pow(10.0, 4.0 - libm::log10(f64::from(sweep.gone - sweep.whole).abs()).round());
    let away = |value: f32, other: f32| match f64::from(value) * scale {
        scaled if (scaled.round() / scale) as f32 == value || value == sweep.whole || value == sweep.gone => value,
        scaled if value < other => (scaled.floor() / scale) as f32,
        scaled => (scaled.ceil() / scale) as f32,
    };
    [away(sides[0], sides[1]), away(sides[1], sides[0])]
}
