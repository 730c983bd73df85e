//! A frame as a list of OpenGL draw calls.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::Arc;

use glow::{HasContext, PixelPackData};
use image::{Rgba32FImage, RgbaImage};
use rustc_hash::FxHashMap;

use super::egl::Context;
use super::glsl;
use super::objects::{Objects, refused};
use super::state::State;
use crate::ir::Kind;
use crate::pipeline::{Binder, Encoding};
use crate::{Frame, Pixels, Rect, RenderState, Renderer, Result, Samples, Target, engine};

/// A frame that the driver holds, ready to draw.
pub struct Upload<'a> {
    objects: Objects<'a>,
    target: Target,
    viewport: Rect,
    /// The framebuffer that is drawn into, and the one that is read: the same with one sample.
    framebuffers: [glow::Framebuffer; 2],
    calls: Vec<DrawCall>,
}

struct DrawCall {
    state: State,
    program: glow::Program,
    location: Option<glow::UniformLocation>,
    uniforms: Vec<f32>,
    textures: Vec<(glow::Texture, glow::Sampler)>,
    mesh: glow::VertexArray,
    triangles: std::ops::Range<usize>,
}

/// What `make` gave for `key` the first time.
fn once<K: Eq + Hash, V: Clone>(made: &mut FxHashMap<K, V>, key: K, make: impl FnOnce() -> Result<V>) -> Result<V> {
    Ok(match made.entry(key) {
        Entry::Occupied(entry) => entry.get().clone(),
        Entry::Vacant(entry) => entry.insert(make()?).clone(),
    })
}

/// Fails if any call since the last check did.
fn check(context: &Context) -> Result<()> {
    let gl = context.current()?;
    // SAFETY: the context is current.
    match unsafe { gl.get_error() } {
        glow::NO_ERROR => Ok(()),
        glow::OUT_OF_MEMORY => Err(refused("it is out of memory")),
        code => Err(refused(format!("error {code:#x}"))),
    }
}

impl<'a> Upload<'a> {
    pub(super) fn new(context: &'a Context, frame: &Frame) -> Result<Self> {
        let graph = engine::passes(frame)?;
        let (bound, target) = (Binder::new(graph.only_pass()?.0).calls()?, frame.target);
        // A driver cannot report a loop that never ends, but the renderer can.
        let mut stages = bound.iter().flat_map(|call| [&call.program.vertex, &call.program.fragment]);
        if stages.any(|stage| stage.nodes.iter().any(|node| node.kind == Kind::While)) {
            Renderer::new().render(frame)?;
        }
        // Nothing from here on may wait on rayon, which could run work with another context on this thread.
        let mut objects = Objects::new(context)?;
        let (mut programs, mut meshes, mut textures, mut samplers) = Default::default();
        let mut calls = Vec::with_capacity(bound.len());
        for call in bound {
            let ((program, location), attributes) = once(&mut programs, call.program.id, || {
                let source = glsl::write(call.program);
                Ok((objects.program(&source)?, source.attributes))
            })?;
            let mesh = &call.draw.mesh;
            let units = call.textures.iter().map(|bound| {
                let texture =
                    once(&mut textures, (Arc::as_ptr(&bound.texture), bound.srgb), || objects.texture(bound))?;
                Ok((texture, once(&mut samplers, bound.sampler, || objects.sampler(bound.sampler))?))
            });
            let (textures, mut uniforms) = (units.collect::<Result<_>>()?, call.uniforms);
            uniforms.resize(uniforms.len().next_multiple_of(4), 0.0);
            let first = call.draw.submesh.map_or(0, |index| mesh.submeshes()[index].start);
            calls.push(DrawCall {
                state: State { render: call.state, mirrored: call.mirrored, scissor: call.bounds },
                program,
                location,
                uniforms,
                textures,
                mesh: once(&mut meshes, (Arc::as_ptr(mesh), attributes.clone()), || objects.mesh(mesh, &attributes))?,
                triangles: first..first + call.triangles.len(),
            });
        }
        let resolved = objects.framebuffer(target.size, Encoding::of(&target), 0)?;
        let drawn = match target.samples {
            Samples::One => resolved,
            Samples::Four => objects.framebuffer(target.size, Encoding::of(&target), 4)?,
        };
        // Drawing from a buffer that the driver could not fill would read outside it.
        check(context)?;
        Ok(Self { objects, target, viewport: frame.viewport_rect(), framebuffers: [drawn, resolved], calls })
    }

    /// Clears, draws and resolves, and waits until the driver has finished.
    pub fn draw(&self) -> Result<()> {
        let (gl, [drawn, resolved]) = (self.objects.context.current()?, self.framebuffers.map(Some));
        let whole = State {
            render: RenderState::default(),
            mirrored: false,
            scissor: Rect { origin: [0, 0], size: self.target.size },
        };
        let [[x, y], [across, down], [width, height]] =
            [self.viewport.origin, self.viewport.size, self.target.size].map(|pair| pair.map(|n| n as i32));
        let [r, g, b, a] = self.target.color_space.decode(self.target.background).to_array();
        // SAFETY: the context is current, its objects live as long as `self`, and each call's
        // triangles are among its mesh's.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, drawn);
            gl.enable(glow::FRAMEBUFFER_SRGB);
            gl.enable(glow::SCISSOR_TEST);
            gl.disable(glow::DITHER);
            gl.viewport(x, y, across, down);
            whole.apply(gl);
            gl.stencil_mask(255);
            gl.clear_color(r, g, b, a);
            gl.clear_depth_f32(0.0);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT);
            let mut last: Option<&DrawCall> = None;
            for call in &self.calls {
                if last.is_none_or(|last| last.state != call.state) {
                    call.state.apply(gl);
                }
                if last.is_none_or(|last| {
                    (last.program, last.mesh, &last.textures) != (call.program, call.mesh, &call.textures)
                }) {
                    gl.use_program(Some(call.program));
                    gl.bind_vertex_array(Some(call.mesh));
                    for (unit, &(texture, sampler)) in (0..).zip(&call.textures) {
                        gl.bind_texture_unit(unit, Some(texture));
                        gl.bind_sampler(unit, Some(sampler));
                    }
                }
                gl.uniform_4_f32_slice(call.location.as_ref(), &call.uniforms);
                gl.draw_elements(
                    glow::TRIANGLES,
                    3 * call.triangles.len() as i32,
                    glow::UNSIGNED_INT,
                    12 * call.triangles.start as i32,
                );
                last = Some(call);
            }
            if drawn != resolved {
                whole.apply(gl);
                gl.blit_named_framebuffer(
                    drawn,
                    resolved,
                    0,
                    0,
                    width,
                    height,
                    0,
                    0,
                    width,
                    height,
                    glow::COLOR_BUFFER_BIT,
                    glow::NEAREST,
                );
            }
            gl.finish();
        }
        check(self.objects.context)
    }

    /// What was last drawn.
    pub fn read(&self) -> Result<Pixels> {
        let (gl, [width, height]) = (self.objects.context.current()?, self.target.size);
        let mut pixels = match Encoding::of(&self.target).is_bytes() {
            true => Pixels::Rgba8(RgbaImage::new(width, height)),
            false => Pixels::Float(Rgba32FImage::new(width, height)),
        };
        let (ty, bytes): (_, &mut [u8]) = match &mut pixels {
            Pixels::Rgba8(image) => (glow::UNSIGNED_BYTE, image),
            Pixels::Float(image) => (glow::FLOAT, bytemuck::cast_slice_mut(image)),
        };
        // SAFETY: the context is current, and `bytes` holds the whole image in this format.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffers[1]));
            gl.disable(glow::FRAMEBUFFER_SRGB);
            gl.read_pixels(0, 0, width as i32, height as i32, glow::RGBA, ty, PixelPackData::Slice(Some(bytes)));
        }
        check(self.objects.context).map(|()| pixels)
    }
}
