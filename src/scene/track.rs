//! Values that change with time.

use std::ops::{Add, Mul, Sub};

use super::read::{Table, Value};
use crate::Result;

/// How a value moves from one key to the next.
#[derive(Clone, Copy, Debug)]
enum Ease {
    Linear,
    Smooth,
    In,
    Out,
    Step,
}

impl Ease {
    fn read(value: Value) -> Result<Self> {
        use Ease::*;
        value.choice(&[("linear", Linear), ("smooth", Smooth), ("in", In), ("out", Out), ("step", Step)])
    }

    fn apply(self, t: f32) -> f32 {
        match self {
            Self::Linear => t,
            Self::Smooth => t * t * (3.0 - 2.0 * t),
            Self::In => t * t,
            Self::Out => t * (2.0 - t),
            Self::Step => 0.0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Key<T> {
    time: f32,
    value: T,
    /// How the value comes here from the key before.
    ease: Ease,
}

/// A constant, or keys in rising time.
#[derive(Clone, Debug)]
pub(super) enum Track<T> {
    Constant(T),
    Keyed { keys: std::sync::Arc<[Key<T>]>, looped: bool },
}

/// A number or a vector.
pub(super) trait Keyable: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self> {}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Keyable for T {}

impl<'a> Table<'a> {
    pub fn track<T: Keyable>(self, key: &str, default: T, read: impl Fn(Value<'a>) -> Result<T>) -> Result<Track<T>> {
        self.or(key, Track::Constant(default), |value| Track::read(value, read))
    }
}

impl<T: Keyable> Track<T> {
    /// A plain value, or `{ keys = [[time, value], ...] }`.
    pub fn read<'a>(value: Value<'a>, read: impl Fn(Value<'a>) -> Result<T>) -> Result<Self> {
        const KEYS: &str = "a list of [time, value] or [time, value, ease]";
        if !value.is_table() {
            return read(value).map(Self::Constant);
        }
        let table = value.table("keys ease loop")?;
        let usual = table.or("ease", Ease::Linear, Ease::read)?;
        let mut last = f32::NEG_INFINITY;
        let list = table.required("keys")?;
        let keys = list.list(KEYS, |key| {
            let (time, mut keyed, ease) = match key.list(KEYS, Ok)?[..] {
                [time, keyed] => (time, keyed, usual),
                [time, keyed, ease] => (time, keyed, Ease::read(ease)?),
                _ => return Err(key.expected(KEYS)),
            };
            if std::mem::replace(&mut last, time.float()?) >= last {
                return Err(time.fault("each key's time must be later than the one before"));
            }
            keyed.key = value.key;
            Ok(Key { time: last, value: read(keyed)?, ease })
        })?;
        match keys[..] {
            [] => Err(list.expected(KEYS)),
            [only] => Ok(Self::Constant(only.value)),
            _ => Ok(Self::Keyed { keys: keys.into(), looped: table.or("loop", false, Value::bool)? }),
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Constant(_))
    }

    /// The values that it was given. All others lie between them.
    pub fn values(&self) -> impl Iterator<Item = T> {
        let (constant, keys) = match self {
            Self::Constant(value) => (Some(*value), &[][..]),
            Self::Keyed { keys, .. } => (None, &keys[..]),
        };
        constant.into_iter().chain(keys.iter().map(|key| key.value))
    }

    /// The first key's value holds before it, and the last one's after it, unless they loop.
    #[inline]
    pub fn at(&self, time: f32) -> T {
        let (keys, looped) = match self {
            Self::Constant(value) => return *value,
            Self::Keyed { keys, looped } => (keys, *looped),
        };
        let (first, last) = (&keys[0], &keys[keys.len() - 1]);
        let time = if looped { first.time + (time - first.time).rem_euclid(last.time - first.time) } else { time };
        match keys.partition_point(|key| key.time <= time) {
            0 => first.value,
            next if next == keys.len() => last.value,
            next => {
                let (from, to) = (&keys[next - 1], &keys[next]);
                from.value + (to.value - from.value) * to.ease.apply((time - from.time) / (to.time - from.time))
            }
        }
    }
}
