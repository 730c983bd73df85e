//! The trait that Rust kernels implement, and what their two stages can read.

use std::ops::Deref;

use crate::ir::{Attribute, Axis, Input};
use crate::math::{Bool, Domain, Float, Float2, Float3, Float4, Matrix, Type, Vector};
use crate::pipeline::{PassState, Property, Queue};
use crate::texture::Lod;

/// An effect: a vertex and a fragment function, written once over any value [`Domain`].
///
/// [`crate::Shader::from_kernel`] runs the two functions once, to record what they compute. The
/// recording is then run in SIMD lanes, so a kernel needs no `#[inline]` or build flags to be fast.
///
/// ```
/// use ablate::math::{Domain, Float4};
/// use ablate::{Fragment, Kernel, Property, Shader};
///
/// struct Wipe;
///
/// impl Kernel for Wipe {
///     fn name(&self) -> &str {
///         "wipe"
///     }
///
///     fn properties(&self) -> Vec<Property> {
///         vec![Property::range("_Amount", 0.0, 1.0, 0.5), Property::color("_Color", [1.0; 4])]
///     }
///
///     fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D> {
///         f.clip(f.uv()[0] - f.float("_Amount"));
///         f.vector("_Color")
///     }
/// }
///
/// let shader = Shader::from_kernel(&Wipe)?;
/// # Ok::<(), ablate::Error>(())
/// ```
pub trait Kernel {
    /// What messages call it.
    fn name(&self) -> &str;

    /// What a material can set.
    fn properties(&self) -> Vec<Property>;

    /// When it is drawn.
    fn queue(&self) -> Queue {
        Queue::GEOMETRY
    }

    /// Culling, depth, stencil and blending.
    fn state(&self) -> PassState {
        PassState::default()
    }

    /// Places a vertex. By default this is Unity's `vert_img`, which passes on the first UV set.
    fn vertex<D: Domain>(&self, v: &Vertex<D>) -> VertexOutput<D> {
        VertexOutput::new(v.object_to_clip(v.position())).pass(v.uv())
    }

    /// The colour of a fragment.
    fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D>;
}

/// What stands behind a stage's inputs: a recorder, or plain values.
pub(super) trait Host<D> {
    fn uniform(&self, name: &str, component: u16) -> D;

    #[track_caller]
    fn input(&self, input: Input, args: &[D], ty: Type) -> D;

    #[track_caller]
    fn sample(&self, texture: &str, lod: Lod, args: &[D]) -> [D; 4];
}

/// What both stages can read. Names are those of the kernel's properties (with `NAME_ST` and
/// `NAME_TexelSize` for a texture), or of Unity's variables, such as `_WorldSpaceCameraPos`.
pub struct Uniforms<'a, D>(pub(super) &'a dyn Host<D>);

impl<D: Domain> Uniforms<'_, D> {
    /// A number.
    pub fn float(&self, name: &str) -> Float<D> {
        Float(self.0.uniform(name, 0))
    }

    /// A colour or a vector.
    pub fn vector(&self, name: &str) -> Float4<D> {
        self.row(name, 0)
    }

    /// A matrix, such as `unity_ObjectToWorld`.
    pub fn matrix(&self, name: &str) -> Matrix<D> {
        Matrix([0, 1, 2, 3].map(|row| self.row(name, row)))
    }

    fn row(&self, name: &str, row: u16) -> Float4<D> {
        Vector([0, 1, 2, 3].map(|column| Float(self.0.uniform(name, 4 * row + column))))
    }

    /// `_Time.y`: the frame's time in seconds.
    pub fn time(&self) -> Float<D> {
        self.vector("_Time")[1]
    }

    /// `TRANSFORM_TEX`: `uv` with a texture's tiling and offset.
    #[track_caller]
    pub fn transform_tex(&self, uv: Float2<D>, texture: &str) -> Float2<D> {
        let scale_offset = self.vector(&format!("{texture}_ST"));
        uv * scale_offset.xy() + scale_offset.zw()
    }

    /// `tex2Dlod`: reads a texture at a given level of detail.
    #[track_caller]
    pub fn sample_level(&self, texture: &str, uv: Float2<D>, level: impl Into<Float<D>>) -> Float4<D> {
        Vector(self.0.sample(texture, Lod::Level, &[uv[0].0, uv[1].0, level.into().0]).map(Float))
    }

    fn components<const N: usize>(&self, input: impl Fn(usize) -> Input) -> Vector<D, N> {
        Vector(std::array::from_fn(|n| Float(self.0.input(input(n), &[], Type::Float))))
    }
}

/// The inputs of [`Kernel::vertex`]. It derefs to the [`Uniforms`].
pub struct Vertex<'a, D>(pub(super) Uniforms<'a, D>);

impl<D: Domain> Vertex<'_, D> {
    /// A stream of the mesh.
    pub fn attribute(&self, attribute: Attribute) -> Float4<D> {
        self.components(|n| Input::Attribute(attribute, n as u8))
    }

    /// The position in the mesh's space.
    pub fn position(&self) -> Float3<D> {
        self.attribute(Attribute::Position).xyz()
    }

    /// The first UV set.
    pub fn uv(&self) -> Float2<D> {
        self.attribute(Attribute::TexCoord(0)).xy()
    }

    /// `UnityObjectToClipPos`.
    #[track_caller]
    pub fn object_to_clip(&self, position: Float3<D>) -> Float4<D> {
        self.matrix("unity_MatrixVP") * (self.matrix("unity_ObjectToWorld") * position.extend(1.0))
    }
}

/// The result of [`Kernel::vertex`].
pub struct VertexOutput<D> {
    pub(super) position: Float4<D>,
    pub(super) varyings: Vec<Float<D>>,
}

impl<D: Domain> VertexOutput<D> {
    /// A vertex at this position in clip space.
    pub fn new(position: Float4<D>) -> Self {
        Self { position, varyings: Vec::new() }
    }

    /// Appends floats for [`Fragment::varying`] to read, interpolated with perspective.
    pub fn pass<const N: usize>(mut self, varying: Vector<D, N>) -> Self {
        self.varyings.extend(varying.0);
        self
    }
}

/// The inputs of [`Kernel::fragment`]. It derefs to the [`Uniforms`].
pub struct Fragment<'a, D>(pub(super) Uniforms<'a, D>);

impl<D: Domain> Fragment<'_, D> {
    /// `N` of the floats that the vertex stage passed, from the `first` on.
    pub fn varying<const N: usize>(&self, first: usize) -> Vector<D, N> {
        self.components(|n| Input::Varying(u16::try_from(first + n).unwrap_or(u16::MAX)))
    }

    /// The first two varyings, which the default vertex stage fills with the first UV set.
    pub fn uv(&self) -> Float2<D> {
        self.varying(0)
    }

    /// `SV_Position`: x and y in pixels from the top left, reversed depth, and clip w.
    pub fn position(&self) -> Float4<D> {
        self.components(|n| Input::Position(n as u8))
    }

    /// `SV_IsFrontFace`.
    pub fn front_facing(&self) -> Bool<D> {
        Bool(self.0.0.input(Input::FrontFacing, &[], Type::Bool))
    }

    /// How much `value` grows toward the next pixel on the right.
    #[track_caller]
    pub fn ddx(&self, value: Float<D>) -> Float<D> {
        Float(self.0.0.input(Input::Derivative { axis: Axis::X, fine: false }, &[value.0], Type::Float))
    }

    /// How much `value` grows toward the next pixel down.
    #[track_caller]
    pub fn ddy(&self, value: Float<D>) -> Float<D> {
        Float(self.0.0.input(Input::Derivative { axis: Axis::Y, fine: false }, &[value.0], Type::Float))
    }

    /// `tex2D`: reads a texture.
    #[track_caller]
    pub fn sample(&self, texture: &str, uv: Float2<D>) -> Float4<D> {
        Vector(self.0.0.sample(texture, Lod::Implicit, &[uv[0].0, uv[1].0]).map(Float))
    }

    /// Drops the fragment where `condition` holds. Work that follows is skipped for dropped blocks
    /// of pixels, so discard before reading textures that only colour the fragment.
    #[track_caller]
    pub fn discard(&self, condition: Bool<D>) {
        self.0.0.input(Input::Discard, &[condition.0], Type::Bool);
    }

    /// Drops the fragment where `value` is below 0. NaN keeps it.
    #[track_caller]
    pub fn clip(&self, value: Float<D>) {
        self.discard(value.lt(0.0));
    }
}

impl<'a, D> Deref for Vertex<'a, D> {
    type Target = Uniforms<'a, D>;
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'a, D> Deref for Fragment<'a, D> {
    type Target = Uniforms<'a, D>;
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
