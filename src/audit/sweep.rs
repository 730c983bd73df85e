//! What drives a dissolve, and from where to where.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use glam::Vec4;

use super::finding::Value;
use crate::ir::{Input, Program};
use crate::{Error, Frame, Material, PropertyValue, Result};

/// The uniforms through which a shader learns the time.
pub(super) const TIME_UNIFORMS: [&str; 4] = ["_Time", "_SinTime", "_CosTime", "_TimeParameters"];

/// A control, with the value at which the dissolve should be whole and the one at which it should be gone.
///
/// It is parsed from `_Amount=0..1`, `_Params.x=1..0` or `time=0..2`.
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    pub(super) control: Control,
    pub(super) whole: f32,
    pub(super) gone: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Control {
    Time,
    /// A property or a global, and its component if it is a vector.
    Uniform(String, Option<usize>),
}

impl Control {
    /// The name and the value that put it at `number`, unless it is the time. A vector keeps its other components.
    pub fn setting(
        &self,
        material: &Material,
        globals: &BTreeMap<String, PropertyValue>,
        number: f32,
    ) -> Option<(String, Value)> {
        let Self::Uniform(name, component) = self else { return None };
        let Some(component) = *component else { return Some((name.clone(), Value::Number(number))) };
        let mut vector = match material.get(name).or(globals.get(name)) {
            Some(PropertyValue::Vector(vector)) => *vector,
            _ => Vec4::ZERO,
        };
        vector[component] = number;
        Some((name.clone(), Value::Vector(vector.into())))
    }

    /// `frame` with the control of its first draw at `number`.
    pub fn frame_at(&self, frame: &Frame, number: f32) -> Result<Frame> {
        let mut changed = frame.clone();
        match frame.draws.first().and_then(|draw| self.setting(&draw.material, &frame.globals, number)) {
            Some((name, Value::Vector(vector))) => set(&mut changed, &name, vector.into())?,
            Some((name, _)) => set(&mut changed, &name, number.into())?,
            None => changed.time = number,
        }
        Ok(changed)
    }

    /// What it is for `frame`'s first draw.
    pub fn value_in(&self, frame: &Frame) -> f32 {
        let Self::Uniform(name, component) = self else { return frame.time };
        match frame.draws.first().and_then(|draw| draw.material.get(name)).or(frame.globals.get(name)) {
            Some(&PropertyValue::Float(number)) => number,
            Some(PropertyValue::Vector(vector)) => vector[component.unwrap_or(0)],
            _ => 0.0,
        }
    }
}

/// Sets a property in the material of `frame`'s first draw, wherever that is drawn, or else a global.
pub(super) fn set(frame: &mut Frame, name: &str, value: PropertyValue) -> Result<()> {
    match frame.draws.first().map(|draw| draw.material.clone()).filter(|material| material.get(name).is_some()) {
        Some(old) => {
            let new = Arc::new(Material::clone(&old).with(name, value)?);
            let users = frame.draws.iter_mut().filter(|draw| Arc::ptr_eq(&draw.material, &old));
            users.for_each(|draw| draw.material = new.clone());
        }
        None => drop(frame.globals.insert(name.to_owned(), value)),
    }
    Ok(())
}

impl Sweep {
    /// A sweep of a number, or of one component of a vector or colour, as in `_Params.x`.
    pub fn property(name: &str, whole: f32, gone: f32) -> Self {
        let component = |letter| ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|&known| known == letter);
        let control = match name.rsplit_once('.').map(|(vector, letter)| (vector, component(letter))) {
            Some((vector, Some(index))) => Control::Uniform(vector.to_owned(), Some(index % 4)),
            _ => Control::Uniform(name.to_owned(), None),
        };
        Self { control, whole, gone }
    }

    /// A sweep of the time, in seconds.
    pub fn time(whole: f32, gone: f32) -> Self {
        Self { control: Control::Time, whole, gone }
    }

    /// The control's name, such as `_Amount`, `_Params.x` or `time`.
    pub fn control(&self) -> String {
        self.control.to_string()
    }

    /// The values at which the dissolve should be whole, and gone.
    pub fn ends(&self) -> [f32; 2] {
        [self.whole, self.gone]
    }

    /// [`Control::setting`] for `frame`'s first draw.
    pub(crate) fn setting(&self, frame: &Frame, number: f32) -> Option<(String, Value)> {
        self.control.setting(&frame.draws.first()?.material, &frame.globals, number)
    }

    pub(crate) fn frame_at(&self, frame: &Frame, number: f32) -> Result<Frame> {
        self.control.frame_at(frame, number)
    }

    /// Puts values in order from whole to gone, each once.
    pub(super) fn sort(&self, values: &mut Vec<f32>) {
        values.sort_by(|a, b| if self.whole < self.gone { a.total_cmp(b) } else { b.total_cmp(a) });
        values.dedup();
    }

    /// The control's value `share` of the way along. Both ends are exact.
    pub(super) fn at(&self, share: f64) -> f32 {
        (f64::from(self.whole) * (1.0 - share) + f64::from(self.gone) * share) as f32
    }

    /// Both ends, and evenly between them.
    pub(super) fn grid(&self, intervals: u32) -> Vec<f32> {
        (0..=intervals).map(|n| self.at(f64::from(n) / f64::from(intervals))).collect()
    }

    /// `_Amount = 0.5`, for messages.
    pub(super) fn describe(&self, value: f32) -> String {
        format!("{} = {value}", self.control)
    }

    /// Whether this input of `program` changes along the sweep.
    pub(super) fn drives(&self, program: &Program, input: Input) -> bool {
        let Input::Uniform { index, component } = input else { return false };
        let name = &program.uniforms[usize::from(index)].name;
        match &self.control {
            Control::Time => TIME_UNIFORMS.contains(&name.as_str()),
            Control::Uniform(control, part) => control == name && part.unwrap_or(0) == usize::from(component),
        }
    }

    pub(super) fn validate(&self, material: &Material) -> Result<()> {
        if !(self.gone - self.whole).is_normal() {
            return Err(Error::new(format!("the ends of the sweep {self} must be finite, and differ")));
        }
        let Control::Uniform(name, component) = &self.control else { return Ok(()) };
        let shader = material.shader();
        let mut uniforms = shader.color_variants().flat_map(|pass| &pass.program.uniforms);
        match (material.get(name), component) {
            (Some(PropertyValue::Float(_)), None) | (Some(PropertyValue::Vector(_)), Some(_)) => Ok(()),
            (Some(PropertyValue::Vector(_)), None) => {
                Err(Error::new(format!("`{name}` is a vector"))
                    .help(format!("sweep one component, such as `{name}.x`")))
            }
            (Some(_), _) => Err(Error::new(format!("`{}` is not a number, so it cannot be swept", self.control))),
            (None, _) if uniforms.any(|uniform| uniform.name == *name) && !crate::engine::is_builtin(name) => Ok(()),
            (None, _) => Err(Error::new(format!("the shader `{}` has no property `{name}`", shader.name()))
                .suggest(name, shader.properties().iter().map(|property| property.name.as_str()).chain(["time"]))),
        }
    }
}

impl FromStr for Sweep {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.split_once('=').and_then(|(name, range)| {
            let (whole, gone) = range.split_once("..")?;
            Some((name.trim(), whole.trim().parse().ok()?, gone.trim().parse().ok()?))
        });
        match parts {
            Some(("time" | "Time" | "_Time" | "_Time.y", whole, gone)) => Ok(Self::time(whole, gone)),
            Some((name, whole, gone)) if !name.is_empty() => Ok(Self::property(name, whole, gone)),
            _ => Err(Error::new(format!("`{text}` is not _Prop=WHOLE..GONE, such as _Amount=0..1 or time=0..2"))),
        }
    }
}

impl fmt::Display for Sweep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}..{}", self.control, self.whole, self.gone)
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time => f.write_str("time"),
            Self::Uniform(name, None) => f.write_str(name),
            Self::Uniform(name, Some(component)) => write!(f, "{name}.{}", ['x', 'y', 'z', 'w'][*component]),
        }
    }
}
