//! The routine that takes covered pixels through the tests, the kernel and blending.

use wide::f32x4;

use super::clip::SUBPIXELS;
use super::layout::{Buffers, lane_position};
use super::lower::{Lowering, TextureKey, Word};
use super::merge::{StencilValues, Stored, alpha_covers, decides_depth, depth_passes, writes_depth, writes_stencil};
use super::record;
use super::triangle::{Planes, centroid};
use crate::ir::{FragmentOutputs, Input, Interpolation, Program};
use crate::math::{Bool, Float, Int, Scalar};
use crate::pipeline::{
    Blend, BlendFactor, BlendOp, ColorMask, CompareFunction, Encoding, RenderState, Samples, StencilFace, StencilOp,
};
use crate::simd::{MemoryOp, Packing, Routine, Simd, Tag};

/// A stamp's tag: its triangle's record, its first pixel's offset from the triangle's anchor, and its coverage. Those 16
/// bits for each sample are in the tag itself for one sample, and in further words for four.
#[inline(always)]
pub(super) fn tag<const SAMPLES: usize>(
    triangle: Tag,
    offset: f32x4,
    coverage: [u16; SAMPLES],
    place: u8,
) -> (Tag, Option<[u32; 4]>) {
    let word = |sample: usize| u32::from(coverage[sample % SAMPLES]);
    (triangle.with(offset, coverage[0], place), (SAMPLES > 1).then(|| [word(0), word(1), word(2), word(3)]))
}

fn load_color(lowering: &Lowering, buffers: Buffers, sample: usize) -> Stored<Word<'_>> {
    std::array::from_fn(|word| match word < buffers.color_words() {
        true => lowering.int(MemoryOp::Load(buffers.color(sample, word) as u16)),
        false => 0.into(),
    })
}

/// The routine that leaves the average of four samples in the first.
pub(super) fn resolve(encoding: Encoding, simd: Simd) -> Routine {
    let (lowering, buffers) =
        (Lowering::new(Packing::Whole, 0), Buffers { encoding: Some(encoding), samples: Samples::Four });
    let color = encoding.resolve([0, 1, 2, 3].map(|sample| load_color(&lowering, buffers, sample)));
    (0..encoding.words()).for_each(|word| lowering.store(buffers.color(0, word), color[word].0));
    lowering.finish(0, simd)
}

/// The render state that shapes the routine. The rest is in its uniforms, or is used in setup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FragmentState {
    buffers: Buffers,
    ztest: CompareFunction,
    writes_depth: bool,
    faces: [StencilFace; 2],
    equations: [Blend; 2],
    mask: ColorMask,
    alpha_to_mask: bool,
    /// Whether front faces are drawn ahead of their turn. See [`super::order`].
    pub fronts_first: bool,
}

/// The uniforms that precede the program's.
pub(super) fn own_uniforms(state: &RenderState) -> [u32; 3] {
    let StencilValues { reference, read_mask, write_mask } = StencilValues::<Scalar>::of(state);
    [reference, read_mask, write_mask].map(|value| value.0.0)
}

impl FragmentState {
    pub fn new(buffers: Buffers, state: &RenderState) -> Self {
        let (faces, equations) = (state.stencil.faces, [state.blend_color, state.blend_alpha]);
        Self {
            buffers,
            ztest: state.ztest,
            writes_depth: writes_depth(state),
            faces,
            equations,
            mask: if buffers.encoding.is_some() { state.color_mask } else { ColorMask::NONE },
            alpha_to_mask: state.alpha_to_mask,
            fronts_first: false,
        }
    }

    fn writes_stencil(&self) -> bool {
        self.faces.into_iter().any(writes_stencil)
    }

    pub fn uses_stencil(&self) -> bool {
        self.writes_stencil()
            || self.faces.iter().any(|face| ![CompareFunction::Disabled, CompareFunction::Always].contains(&face.comp))
    }

    /// Whether a fragment that fails the depth test now would fail it, and so do nothing, after any
    /// of the same call's fragments that come before it.
    fn depth_failure_is_final(&self) -> bool {
        let failure_is_idle =
            |face: StencilFace| !writes_stencil(face) || [face.fail, face.zfail] == [StencilOp::Keep; 2];
        !(self.writes_depth && self.ztest == CompareFunction::NotEqual) && self.faces.into_iter().all(failure_is_idle)
    }

    /// The plane of depths behind which a fragment of `program` does nothing, if there is just one.
    pub fn occluder(&self, program: &Program) -> Option<usize> {
        let hides = [CompareFunction::Less, CompareFunction::LEqual, CompareFunction::Equal].contains(&self.ztest)
            && self.depth_failure_is_final()
            && program.fragment_outputs().depth.is_none();
        (hides && self.buffers.sample_count() == 1).then(|| self.buffers.depth(0))
    }

    /// Whether the nearest fragment of `program`, or the last of the nearest, alone decides a pixel.
    pub fn is_opaque(&self, program: &Program) -> bool {
        (self.ztest, self.equations, self.mask) == (CompareFunction::LEqual, [Blend::OFF; 2], ColorMask::ALL)
            && self.writes_depth
            && !self.uses_stencil()
            && self.occluder(program).is_some()
    }

    /// Whether a fragment with no alpha leaves the colour as it is.
    fn transparent_is_idle(&self) -> bool {
        let idle = |blend: &Blend| {
            blend.op == BlendOp::Add
                && blend.src == BlendFactor::SrcAlpha
                && [BlendFactor::One, BlendFactor::OneMinusSrcAlpha].contains(&blend.dst)
        };
        self.buffers.encoding.is_some_and(Encoding::is_bytes) && self.equations.iter().all(idle)
    }

    pub fn compile(&self, program: &Program, textures: &[TextureKey], packing: Packing, simd: Simd) -> Routine {
        let lowering = Lowering::new(packing, 3);
        Fragments { state: self, lowering: &lowering }.draw(program, textures);
        lowering.finish(program.uniform_words(), simd)
    }
}

type Lanes<'a> = Bool<Word<'a>>;

struct Fragments<'a> {
    state: &'a FragmentState,
    lowering: &'a Lowering,
}

impl<'a> Fragments<'a> {
    fn draw(&self, program: &Program, textures: &[TextureKey]) {
        let Self { state, lowering } = *self;
        let samples = 0..state.buffers.sample_count();
        let any = |lanes: &[Lanes<'a>]| lanes.iter().fold(Bool::from(false), |any, &lanes| any | lanes);
        // A kernel that discards, or whose alpha masks samples, decides whether depth and stencil are written. They are
        // then tested twice: first only to skip hidden work, and for good just before the colour is written.
        let decides = decides_depth(program, state.alpha_to_mask);
        let gives_depth = program.fragment_outputs().depth.is_some();
        let late = gives_depth || (decides && (state.writes_depth || state.writes_stencil()));
        let early = |sample| match late {
            true => self.may_matter(sample, (!gives_depth).then(|| self.depth(sample))),
            false => self.test(sample, self.covered(sample), self.depth(sample)),
        };
        let early: Vec<_> = samples.clone().map(early).collect();
        let mut alive = any(&early);
        if state.uses_stencil() || ![CompareFunction::Disabled, CompareFunction::Always].contains(&state.ztest) {
            lowering.early_out_unless(alive);
        }
        if state.buffers.encoding.is_none() && !decides {
            return;
        }
        let outputs =
            lowering.run(program, &program.fragment, textures, &mut alive, |input| self.input(program, input));
        let FragmentOutputs { color, depth } = FragmentOutputs::of(&outputs).map(Float);
        if !late
            && state.transparent_is_idle()
            && program.fragment.accesses().any(|input| matches!(input, Input::Sample { .. }))
        {
            lowering.early_out_unless(alive & color[3].gt(0.0));
        }
        for sample in samples {
            let mut reached = if early.len() == 1 { alive } else { early[sample] & alive };
            if state.alpha_to_mask {
                reached = reached & alpha_covers(color[3], sample, early.len());
            }
            let depth = depth.map_or_else(|| self.depth(sample), Float::saturate);
            let passed = if late { self.test(sample, reached, depth) } else { reached };
            if let Some(encoding) = state.buffers.encoding.filter(|_| state.mask != ColorMask::NONE) {
                let stored = load_color(lowering, state.buffers, sample);
                let new = encoding.write(state.equations, state.mask, color, stored);
                for word in 0..encoding.words() {
                    lowering.store(state.buffers.color(sample, word), passed.select(new[word], stored[word]).0);
                }
            }
        }
    }

    fn tag(&self, word: u8) -> Int<Word<'a>> {
        match self.lowering.packing {
            Packing::Whole => self.lowering.int(MemoryOp::Tag(word)),
            Packing::Quads => Int(self.lowering.swizzle(self.lowering.int(MemoryOp::Tags(word / 4)).0, [word % 4; 4])),
        }
    }

    fn record(&self, word: usize) -> Int<Word<'a>> {
        match self.lowering.packing {
            Packing::Whole => self.lowering.int(MemoryOp::Record(word as u32)),
            Packing::Quads => Int(self
                .lowering
                .swizzle(self.lowering.int(MemoryOp::Records(word as u32 & !3)).0, [word as u8 % 4; 4])),
        }
    }

    fn covered(&self, sample: usize) -> Lanes<'a> {
        let bit = self.lowering.int(self.lowering.lanes(|lane| 1 << lane));
        !(self.tag(if sample == 0 { 2 } else { 4 + sample as u8 }) & bit).equals(0)
    }

    /// Of each pixel's centre from the triangle's anchor.
    fn offset(&self) -> [Float<Word<'a>>; 2] {
        let in_stamp =
            |axis: usize| self.lowering.float(self.lowering.lanes(|lane| (lane_position(lane)[axis] as f32).to_bits()));
        [0, 1].map(|axis| self.tag(axis as u8).asfloat() + in_stamp(axis))
    }

    fn planes(&self) -> Planes<Float<Word<'a>>> {
        record::PLANES.map(|word| self.record(word).asfloat())
    }

    fn is_front(&self) -> Lanes<'a> {
        (self.record(record::BACK_FACE.0) & i32::from(record::BACK_FACE.1)).equals(0)
    }

    fn input(&self, program: &Program, input: Input) -> Word<'a> {
        match input {
            Input::Varying(index) => {
                let coefficients = [0, 1, 2].map(|n| self.record(record::varying(index.into()) + n).asfloat());
                match program.varyings[usize::from(index)] {
                    Interpolation::Flat => coefficients[0].0,
                    Interpolation::Centroid if self.state.buffers.samples == Samples::Four => {
                        let offset = centroid(self.offset(), Samples::Four.offsets(), |sample| self.covered(sample));
                        self.planes().varying(offset, coefficients).0
                    }
                    _ => self.planes().varying(self.offset(), coefficients).0,
                }
            }
            Input::Position(axis @ 0..2) => {
                (self.offset()[usize::from(axis)]
                    + self.record(record::ANCHOR[usize::from(axis)]).to_float() / SUBPIXELS as f32)
                    .0
            }
            Input::Position(2) => self.planes().depth(self.offset(), [0, 0]).0,
            Input::Position(_) => self.planes().w(self.offset()).0,
            _ => self.is_front().0,
        }
    }

    fn depth(&self, sample: usize) -> Float<Word<'a>> {
        self.planes().depth(self.offset(), self.state.buffers.samples.offsets()[sample])
    }

    fn stored(&self, sample: usize) -> (Float<Word<'a>>, Int<Word<'a>>) {
        let (buffers, load) = (self.state.buffers, |plane: usize| MemoryOp::Load(plane as u16));
        (self.lowering.float(load(buffers.depth(sample))), self.lowering.int(load(buffers.stencil(sample))))
    }

    fn by_face<T: crate::math::Select<Word<'a>>>(&self, of: impl Fn(StencilValues<Word<'a>>, StencilFace) -> T) -> T {
        let [reference, read_mask, write_mask] = [0, 1, 2].map(|word| self.lowering.int(MemoryOp::Uniform(word)));
        let values = StencilValues { reference, read_mask, write_mask };
        match self.state.faces {
            [front, back] if front == back => of(values, front),
            [front, back] => self.is_front().select(of(values, front), of(values, back)),
        }
    }

    /// The covered lanes, less those that are sure to change nothing. `new` is their depth, if that is known yet.
    fn may_matter(&self, sample: usize, new: Option<Float<Word<'a>>>) -> Lanes<'a> {
        let (depth, stencil) = self.stored(sample);
        let mut lanes = self.covered(sample);
        if let Some(new) = new.filter(|_| self.state.depth_failure_is_final()) {
            lanes = lanes & depth_passes(self.state.ztest, new, depth);
        }
        if !self.state.writes_stencil() {
            lanes = lanes & self.by_face(|values, face| values.passes(face, stencil));
        }
        lanes
    }

    /// Runs the stencil and depth tests for `lanes` at a `new` depth, with their writes, and gives those that pass.
    fn test(&self, sample: usize, lanes: Lanes<'a>, new: Float<Word<'a>>) -> Lanes<'a> {
        let (depth, stencil) = self.stored(sample);
        let depth_passed = depth_passes(self.state.ztest, new, depth);
        let mut passed = lanes & depth_passed & self.by_face(|values, face| values.passes(face, stencil));
        if self.state.fronts_first {
            // Records lie in draw order, and the later one wins a tie.
            let plane = self.state.buffers.drawn_by();
            let (own, drawn_by) = (self.tag(3), self.lowering.int(MemoryOp::Load(plane as u16)));
            passed = passed & !(new.equals(depth) & own.lt(drawn_by));
            self.lowering.store(plane, passed.select(own, drawn_by).0);
        }
        if self.state.writes_stencil() {
            let updated = self.by_face(|values, face| values.updated(face, stencil, depth_passed));
            self.lowering.store(self.state.buffers.stencil(sample), lanes.select(updated, stencil).0);
        }
        if self.state.writes_depth {
            self.lowering.store(self.state.buffers.depth(sample), passed.select(new, depth).0);
        }
        passed
    }
}
