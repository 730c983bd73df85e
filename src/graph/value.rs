//! What flows along a graph's edges: the types, their conversions, and constants as HLSL.

use std::fmt;

use serde_json::Value as Json;

use super::document::Object;

/// A Boolean is a vector of one, as it is in Unity's generated code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Vector(usize),
    Matrix(usize),
    Texture(Shape),
    Sampler,
    Gradient,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Flat,
    Array,
    Volume,
    Cube,
}

impl Shape {
    /// What follows `Texture` in HLSL, and is the type's name in ShaderLab.
    pub fn name(self) -> &'static str {
        match self {
            Self::Flat => "2D",
            Self::Array => "2DArray",
            Self::Volume => "3D",
            Self::Cube => "Cube",
        }
    }
}

impl Type {
    pub const FLOAT: Self = Self::Vector(1);

    /// The type of a slot or a property of this class, unless it is dynamic or unknown.
    pub fn of_class(class: &str) -> Option<Self> {
        Some(match class {
            "Vector1" | "Float" | "Boolean" => Self::FLOAT,
            "Vector2" | "UV" => Self::Vector(2),
            "Vector3" | "ColorRGB" | "Position" | "Normal" | "Tangent" | "Bitangent" | "ViewDirection" => {
                Self::Vector(3)
            }
            "Vector4" | "Color" | "ColorRGBA" | "VertexColor" | "ScreenPosition" => Self::Vector(4),
            "Matrix2" => Self::Matrix(2),
            "Matrix3" => Self::Matrix(3),
            "Matrix4" => Self::Matrix(4),
            "Texture2D" | "Texture" => Self::Texture(Shape::Flat),
            "Texture2DArray" => Self::Texture(Shape::Array),
            "Texture3D" => Self::Texture(Shape::Volume),
            "Cubemap" => Self::Texture(Shape::Cube),
            "SamplerState" => Self::Sampler,
            "Gradient" => Self::Gradient,
            _ => return None,
        })
    }

    /// The type that [`fmt::Display`] spells so.
    pub fn named(name: &str) -> Option<Self> {
        let shapes = [Shape::Flat, Shape::Array, Shape::Volume, Shape::Cube].map(Self::Texture);
        let numbers = (1..=4).map(Self::Vector).chain((2..=4).map(Self::Matrix));
        numbers.chain(shapes).chain([Self::Sampler, Self::Gradient]).find(|ty| ty.to_string() == name)
    }
}

/// As HLSL.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Vector(1) => f.write_str("float"),
            Self::Vector(len) => write!(f, "float{len}"),
            Self::Matrix(side) => write!(f, "float{side}x{side}"),
            Self::Texture(shape) => write!(f, "UnityTexture{}", shape.name()),
            Self::Sampler => f.write_str("UnitySamplerState"),
            Self::Gradient => f.write_str("Gradient"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Value {
    pub ty: Type,
    /// HLSL that needs no brackets round it.
    pub code: String,
    /// The title of the node that gives it.
    pub source: Option<String>,
}

impl Value {
    pub fn new(ty: Type, code: impl Into<String>) -> Self {
        Self { ty, code: code.into(), source: None }
    }

    /// A number fills a vector, a longer vector is cut, and a shorter one gains a z of 0 and a w of 1.
    pub fn convert(&self, ty: Type) -> Option<Self> {
        let code = &self.code;
        let code = match (self.ty, ty) {
            _ if self.ty == ty => code.clone(),
            (Type::Vector(from), Type::Vector(to)) if from == 1 || from > to => format!("(({ty}){code})"),
            (Type::Vector(from), Type::Vector(to)) => {
                format!("{ty}({code}, {})", ["0", "1"][from - 2..to - 2].join(", "))
            }
            (Type::Matrix(from), Type::Matrix(to)) if from > to => format!("(({ty}){code})"),
            _ => return None,
        };
        Some(Self { ty, code, source: self.source.clone() })
    }

    /// A number, a flag, a vector, a colour or a matrix that Unity saved. A matrix gives a vector its first row.
    pub fn constant(ty: Type, json: &Json) -> Option<Self> {
        let parts: Vec<_> = match ty {
            Type::Vector(len) => components(json)[..len].to_vec(),
            Type::Matrix(side) => {
                (0..side * side).map(|n| float(&json[format!("e{}{}", n / side, n % side)])).collect()
            }
            Type::Gradient => return Some(saved_gradient(json)),
            Type::Sampler => return Some(Self::new(ty, sampler(json).0)),
            Type::Texture(_) => return None,
        };
        Some(Self::new(ty, vector(ty, &parts)))
    }
}

fn float(json: &Json) -> f32 {
    json.as_f64().map_or(f32::from(json == true), |number| number as f32).clamp(f32::MIN, f32::MAX)
}

pub fn components(json: &Json) -> [f32; 4] {
    let keys = [["x", "r", "e00"], ["y", "g", "e01"], ["z", "b", "e02"], ["w", "a", "e03"]];
    keys.map(|keys| float(keys.iter().find_map(|key| json.get(key)).unwrap_or(json)))
}

fn vector(ty: Type, parts: &[f32]) -> String {
    match parts {
        [number] if number.is_sign_positive() => format!("{number:?}"),
        _ => format!("{ty}({})", parts.iter().map(|part| format!("{part:?}")).collect::<Vec<_>>().join(", ")),
    }
}

/// The HLSL of a sampler state with these settings, and the name of the global that it needs.
pub fn sampler(settings: &Json) -> (String, String) {
    let pick = |keys: &[&str], names: &[&'static str]| {
        let index = keys.iter().find_map(|key| settings[key].as_u64());
        index.and_then(|index| names.get(index as usize).copied()).unwrap_or(names[0])
    };
    let filter = pick(&["m_filter"], &["Linear", "Point", "Trilinear"]);
    let wrap = pick(&["m_wrap"], &["Repeat", "Clamp", "Mirror", "MirrorOnce"]);
    let anisotropy = pick(&["m_aniso", "m_anisotropic"], &["", "_Aniso2", "_Aniso4", "_Aniso8", "_Aniso16"]);
    let name = format!("SamplerState_{filter}_{wrap}{anisotropy}");
    (format!("UnityBuildSamplerStateStruct({name})"), name)
}

const GRADIENT_KEYS: usize = 8;

/// The last number of each key is its time.
fn gradient(mode: i64, colors: Vec<[f32; 4]>, alphas: Vec<[f32; 4]>) -> Value {
    let padded = |keys: &[[f32; 4]], len| -> String {
        let key = |n: usize| keys.get(n).map_or("0".into(), |key| vector(Type::Vector(len), &key[..len]));
        (0..GRADIENT_KEYS).map(|n| format!(", {}", key(n))).collect()
    };
    let [color_keys, alpha_keys] = [&colors, &alphas].map(|keys| keys.len().min(GRADIENT_KEYS));
    let code = format!("NewGradient({mode}, {color_keys}, {alpha_keys}{}{})", padded(&colors, 4), padded(&alphas, 2));
    Value::new(Type::Gradient, code)
}

/// A gradient as the engine saves one, with times in 16 bits.
fn saved_gradient(json: &Json) -> Value {
    let keys = |count: &str, time: &str| -> Vec<_> {
        let key = |n| (components(&json[format!("key{n}")]), float(&json[format!("{time}{n}")]) / 65535.0);
        (0..json[count].as_u64().unwrap_or(0)).take(GRADIENT_KEYS).map(key).collect()
    };
    let colors = keys("m_NumColorKeys", "ctime").into_iter().map(|([r, g, b, _], time)| [r, g, b, time]);
    let alphas = keys("m_NumAlphaKeys", "atime").into_iter().map(|([.., a], time)| [a, time, 0.0, 0.0]);
    gradient(json["m_Mode"].as_i64().unwrap_or(0), colors.collect(), alphas.collect())
}

pub fn gradient_of_node(node: &Object) -> Value {
    let keys = |list| node.list(list).iter().map(components).collect();
    gradient(node.number("m_SerializableMode"), keys("m_SerializableColorKeys"), keys("m_SerializableAlphaKeys"))
}

/// A name of the user's, made safe to stand in HLSL.
pub fn identifier(name: &str) -> String {
    let name = name.trim().replace(|c: char| !c.is_alphanumeric(), "_");
    if name.starts_with(|c: char| !c.is_ascii_digit()) { name } else { format!("_{name}") }
}
