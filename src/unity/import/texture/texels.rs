//! Reads and writes a level's texels as floats from 0 to 1, whatever depth it stores.
//!
//! A whole copy in floats could take gigabytes, so the importer's steps work a row at a time.

use wide::f32x4;

use crate::texture::{Level, Texels};

trait Texel: Copy {
    fn load(self) -> f32x4;
    fn store(value: f32x4) -> Self;
}

impl Texel for [u8; 4] {
    #[inline(always)]
    fn load(self) -> f32x4 {
        f32x4::from([self[0] as f32, self[1] as f32, self[2] as f32, self[3] as f32]) * (1.0 / 255.0)
    }

    #[inline(always)]
    fn store(value: f32x4) -> Self {
        let [r, g, b, a] = codes(value, 255.0);
        [r as u8, g as u8, b as u8, a as u8]
    }
}

impl Texel for [u16; 4] {
    #[inline(always)]
    fn load(self) -> f32x4 {
        f32x4::from(self.map(f32::from)) * (1.0 / 65535.0)
    }

    #[inline(always)]
    fn store(value: f32x4) -> Self {
        codes(value, 65535.0).map(|code| code as u16)
    }
}

impl Texel for [f32; 4] {
    #[inline(always)]
    fn load(self) -> f32x4 {
        self.into()
    }

    #[inline(always)]
    fn store(value: f32x4) -> Self {
        value.into()
    }
}

/// The nearest codes from 0 to `most`.
#[inline(always)]
fn codes(value: f32x4, most: f32) -> [i32; 4] {
    (value.max(f32x4::ZERO).min(f32x4::ONE) * most + 0.5).fast_trunc_int().into()
}

/// Runs `$work` on the list in `$texels`, whichever type it has.
macro_rules! with_list {
    ($texels:expr, $list:ident => $work:expr) => {
        match $texels {
            Texels::Unorm8($list) => $work,
            Texels::Unorm16($list) => $work,
            Texels::Float($list) => $work,
        }
    };
}
pub(super) use with_list;

pub(super) fn get(level: &Level, x: u32, y: u32) -> f32x4 {
    with_list!(&level.texels, list => list[y as usize * level.size[0] as usize + x as usize].load())
}

/// Row `y`, counted from the bottom.
pub(super) fn row(level: &Level, y: u32) -> Vec<f32x4> {
    let width = level.size[0] as usize;
    with_list!(&level.texels, list => list[y as usize * width..][..width].iter().map(|texel| texel.load()).collect())
}

pub(super) fn edit(level: &mut Level, change: impl Fn([f32; 4]) -> [f32; 4]) {
    with_list!(&mut level.texels, list => for texel in list {
        *texel = Texel::store(change(texel.load().into()).into());
    });
}

/// A level of the depth of `like`, from its rows in rising order.
pub(super) fn from_rows(like: &Texels, size: [u32; 2], mut row: impl FnMut(u32) -> Vec<f32x4>) -> Level {
    fn collect<T: Texel>([width, height]: [u32; 2], row: &mut dyn FnMut(u32) -> Vec<f32x4>) -> Vec<T> {
        let mut texels = Vec::with_capacity(width as usize * height as usize);
        (0..height).for_each(|y| texels.extend(row(y).into_iter().map(T::store)));
        texels
    }
    let texels = match like {
        Texels::Unorm8(_) => Texels::Unorm8(collect(size, &mut row)),
        Texels::Unorm16(_) => Texels::Unorm16(collect(size, &mut row)),
        Texels::Float(_) => Texels::Float(collect(size, &mut row)),
    };
    Level { size, texels }
}

pub(super) fn from_fn(like: &Texels, size: [u32; 2], texel: impl Fn(u32, u32) -> f32x4) -> Level {
    from_rows(like, size, |y| (0..size[0]).map(|x| texel(x, y)).collect())
}

/// The bilinear blend at a point in texels, where centres are at .5. The edges are clamped.
pub(super) fn bilinear(level: &Level, x: f32, y: f32) -> f32x4 {
    let [(left, right, across), (lower, upper, up)] = [(x, level.size[0]), (y, level.size[1])].map(|(at, side)| {
        let at = (at - 0.5).clamp(0.0, (side - 1) as f32);
        (at as u32, (at as u32 + 1).min(side - 1), at - (at as u32) as f32)
    });
    let along = |y| get(level, left, y) * (1.0 - across) + get(level, right, y) * across;
    along(lower) * (1.0 - up) + along(upper) * up
}
