use crate::math::{Domain, Float, Float4, Vector};
use crate::{
    Attribute, Blend, BlendFactor, CullMode, Fragment, Kernel, PassState, Property, Queue, RenderState, StateField,
    Vertex, VertexOutput,
};

/// `dissolve`: the one to use. A soft rim glows, cools through embers to char, and gives way to the
/// surface. It is whole at `_Amount` 0 and gone at 1 for any noise, and no setting makes a NaN.
#[derive(Clone, Copy, Debug)]
pub struct Dissolve;

/// The least width that is divided by. It makes a band far thinner than one step of 8-bit noise.
const THINNEST: f32 = 1.0 / 8192.0;

impl Kernel for Dissolve {
    fn name(&self) -> &str {
        "dissolve"
    }

    fn properties(&self) -> Vec<Property> {
        vec![
            Property::texture("_MainTex", "white"),
            Property::color("_Color", [1.0; 4]),
            Property::range("_Shading", 0.0, 1.0, 0.85),
            Property::range("_Amount", 0.0, 1.0, 0.5),
            Property::texture("_NoiseTex", "linearGray"),
            Property::vector("_NoiseChannel", [1.0, 0.0, 0.0, 0.0]),
            Property::vector("_Direction", [0.0, 1.0, 0.0, 0.5]),
            Property::range("_DirectionWeight", 0.0, 1.0, 0.0),
            Property::range("_Softness", 0.0, 0.25, 0.006),
            Property::range("_EdgeWidth", 0.0, 0.5, 0.2),
            Property::hdr_color("_GlowColor", [4.0, 1.6, 0.9, 1.0]),
            Property::color("_EmberColor", [1.0, 0.24, 0.02, 1.0]),
            Property::color("_CharColor", [0.07, 0.03, 0.03, 0.9]),
            Property::float("_Cull", 0.0),
        ]
    }

    fn queue(&self) -> Queue {
        Queue::TRANSPARENT
    }

    fn state(&self) -> PassState {
        let blend_alpha = Blend::add(BlendFactor::One, BlendFactor::OneMinusSrcAlpha);
        PassState {
            literal: RenderState { cull: CullMode::Off, blend_color: Blend::ALPHA, blend_alpha, ..Default::default() },
            from_properties: vec![(StateField::Cull, "_Cull".to_owned())],
        }
    }

    fn vertex<D: Domain>(&self, v: &Vertex<D>) -> VertexOutput<D> {
        // 0 where the dissolve starts and 1 where it ends, `w` either side of the object's origin.
        let direction = v.vector("_Direction");
        let span = (direction.xyz().length() * direction[3] * 2.0).max(THINNEST);
        let along = v.position().dot(direction.xyz()) / span + 0.5;

        // The cosine of the angle to the light. A normal goes through the inverse transpose.
        let (normal, inverse) = (v.attribute(Attribute::Normal), v.matrix("unity_WorldToObject").0);
        let normal = inverse[0].xyz() * normal[0] + inverse[1].xyz() * normal[1] + inverse[2].xyz() * normal[2];
        let facing = normal.dot(v.vector("_WorldSpaceLightPos0").xyz()) / normal.length().max(THINNEST * THINNEST);

        VertexOutput::new(v.object_to_clip(v.position()))
            .pass(v.transform_tex(v.uv(), "_MainTex"))
            .pass(v.transform_tex(v.uv(), "_NoiseTex"))
            .pass(Vector([along, facing]))
    }

    fn fragment<D: Domain>(&self, f: &Fragment<D>) -> Float4<D> {
        let Vector([along, facing]) = f.varying(4);
        let noise = f.sample("_NoiseTex", f.varying(2)).dot(f.vector("_NoiseChannel"));
        let height = noise.saturate().lerp(along.saturate(), f.float("_DirectionWeight").saturate());

        // The front starts a whole band below the lowest height, and ends on the highest.
        let (softness, width) = (f.float("_Softness").max(THINNEST), f.float("_EdgeWidth").max(THINNEST));
        let behind = height - 1.0 + (1.0 - f.float("_Amount")) * (1.0 + softness + width);
        f.discard(behind.le(0.0));
        let cooled = (behind - softness) * (1.0 / width);

        let albedo = f.sample("_MainTex", f.varying(0)) * f.vector("_Color");
        // Half-Lambert outside; the inside is in shadow.
        let wrapped = facing * 0.5 + 0.5;
        let light = f.front_facing().select(wrapped * wrapped, 0.3 - wrapped * 0.25);
        let surface = albedo.xyz() * Float::from(1.0).lerp(light, f.float("_Shading"));

        let ease = |from: f32, to: f32| {
            let t = ((cooled - from) * (1.0 / (to - from))).saturate();
            t * t * (3.0 - 2.0 * t)
        };
        let [glow, ember, char] = ["_GlowColor", "_EmberColor", "_CharColor"].map(|name| f.vector(name));
        let color = surface.lerp(char.xyz(), char[3] * (1.0 - ease(0.5, 1.0)));
        let color = color.lerp(ember.xyz(), ember[3] * (1.0 - ease(0.125, 0.625)));
        let heat = 1.0 - ease(-0.25, 0.25);
        let color = color + glow.xyz() * (glow[3] * heat);
        color.extend(albedo[3] * (behind * (1.0 / softness)).saturate())
    }
}
