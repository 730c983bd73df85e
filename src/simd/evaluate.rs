//! The portable back ends: each instruction is decoded once, and run over the whole batch.

use std::marker::PhantomData;

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::batch::{BATCH, Item, Live};
use super::plan::{Instruction, Op, Operand, Plan};
use super::routine::{Backend, Run, drive};
use super::slots::{Housed, Slots};
use super::{LANES, PLANE, PLANE_STRIDE, Packing, Port, Vector};
use crate::ir::{Location, Value};
use crate::math::{Domain, Primitive};
use crate::texture::FETCH;

/// Computes in the domain `D`, of which a [`Vector`] holds a whole number.
pub(super) struct Evaluator<D> {
    slots: Slots,
    /// By stage, whether it writes to the planes.
    stores: Vec<bool>,
    domain: PhantomData<fn() -> D>,
}

/// Where in the scratch memory each vector's copy of a value is.
#[derive(Clone, Copy)]
struct Column {
    start: usize,
    /// 0 if all vectors share one copy.
    mask: usize,
}

impl Column {
    fn of_slot(slot: usize) -> Self {
        Self { start: slot * BATCH, mask: BATCH - 1 }
    }

    #[inline(always)]
    fn at(self, vector: usize) -> usize {
        self.start + (vector & self.mask)
    }
}

impl<D: Domain + Pod> Backend for Evaluator<D> {
    /// Three further slots hold the operands that are not values.
    fn scratch(&self) -> usize {
        (self.slots.count + 3) * BATCH
    }

    fn run(&self, plan: &Plan, mut run: Run) -> Result<(), Location> {
        drive(plan, run.items.len(), |stage, mut rest| {
            let mut kept = Live::NONE;
            while rest != Live::NONE {
                let mut live = if self.stores[stage] { apart(plan.packing, run.items, rest) } else { rest };
                rest.0 &= !live.0;
                plan.stages[stage].iter().for_each(|instruction| self.execute(plan, instruction, &mut run, &mut live));
                kept.0 |= live.0;
            }
            kept
        })
    }
}

/// Those of `vectors`, from the first, that have no place in common, and so need not take turns.
fn apart(packing: Packing, items: &[Item], vectors: Live) -> Live {
    let quads = if packing == Packing::Whole { 1 } else { 4 };
    let mut seen = [[false; PLANE]; 4];
    let mut is_new = |item: &Item| {
        (0..quads).all(|quad| !std::mem::replace(&mut seen[quad][usize::from(item.tags[quad].place) % PLANE], true))
    };
    vectors.take_while(|&vector| is_new(&items[vector])).collect()
}

impl<D: Domain + Pod> Evaluator<D> {
    pub fn new(plan: &Plan) -> Self {
        let stores = (0..plan.stages.len()).map(|stage| plan.stores(stage)).collect();
        Self { slots: Slots::new(plan, Housed::All), stores, domain: PhantomData }
    }

    fn home(&self, value: Value) -> Column {
        Column::of_slot(self.slots.homes[value.index()].unwrap_or_default())
    }

    /// The `n`th operand of an instruction, copied to the scratch memory if it is not there.
    fn column(&self, plan: &Plan, operand: Operand, n: usize, run: &mut Run, live: Live) -> Column {
        let spare = Column::of_slot(self.slots.count + n);
        let mut each = |word: &dyn Fn(&Item) -> u32| {
            live.for_each(|vector| run.scratch[spare.at(vector)] = Vector([word(&run.items[vector]); LANES]));
            spare
        };
        run.scratch[spare.start] = match operand {
            Operand::Value(value) => return self.home(value),
            Operand::Tag(word) => return each(&|item| item.words(word / 4)[0][usize::from(word % 4)]),
            Operand::Record(word) => return each(&|item| run.bindings.records[(item.tags[0].record + word) as usize]),
            Operand::Const(bits) => Vector([bits; LANES]),
            Operand::Uniform(word) => Vector([run.bindings.uniforms[word as usize]; LANES]),
            Operand::Lanes(table) => plan.tables[table as usize],
        };
        Column { mask: 0, ..spare }
    }

    fn execute(&self, plan: &Plan, instruction: &Instruction, run: &mut Run, live: &mut Live) {
        let mut args = [Column { start: 0, mask: 0 }; 3];
        for (n, &operand) in instruction.args.iter().enumerate() {
            args[n] = self.column(plan, operand, n, run, *live);
        }
        let result = instruction.results[0].map_or(args[0], |value| self.home(value));
        let Run { items, bindings, planes, scratch } = run;
        let item = |vector: usize| &items[vector];
        let place = |vector: usize, plane: u16, quad: usize| {
            usize::from(plane) * PLANE_STRIDE
                + usize::from(item(vector).tags[if plan.packing == Packing::Whole { 0 } else { quad }].place) % PLANE
        };
        macro_rules! each {
            ($result:expr, |$vector:pat_param, $arg:pat_param| $words:expr) => {
                for vector in *live {
                    let ($vector, $arg) = (vector, &scratch[args[0].at(vector)].0);
                    scratch[$result.at(vector)] = bytemuck::cast($words);
                }
            };
        }
        let quads = |words: &[u32; LANES]| bytemuck::cast::<_, [[u32; 4]; 4]>(*words);
        let four = |words: &[u32], start: usize| {
            words[start..].first_chunk::<4>().copied().unwrap_or_else(|| unreachable!("a read past the end"))
        };
        match instruction.op {
            Op::Primitive(op) => compute::<D>(op, result, args, scratch, *live),
            Op::Assign(variable) => each!(self.home(variable), |_, arg| *arg),
            Op::Port(Port::LookUp(table)) => {
                each!(result, |_, arg| arg.map(|index| plan.tables[table as usize].0[index as usize % LANES]))
            }
            Op::Port(Port::Swizzle(lanes)) => {
                each!(result, |_, arg| quads(arg).map(|quad| lanes.map(|lane| quad[usize::from(lane) % 4])))
            }
            Op::Port(Port::Tags(group)) => each!(result, |vector, _| item(vector).words(group)),
            Op::Port(Port::Records(word)) => each!(result, |vector, _| item(vector)
                .tags
                .map(|tag| four(bindings.records, (tag.record + word) as usize))),
            Op::Port(Port::Address(limit)) => each!(result, |_, arg| arg.map(|index| index.min(limit))),
            Op::Port(Port::Load(plane)) => {
                each!(result, |vector, _| [0, 1, 2, 3].map(|quad| quads(&planes[place(vector, plane, quad)].0)[quad]))
            }
            Op::Port(Port::Store(plane)) => {
                for (vector, quad) in (*live).flat_map(|vector| (0..4).map(move |quad| (vector, quad))) {
                    planes[place(vector, plane, quad)].0.as_chunks_mut().0[quad] =
                        quads(&scratch[args[0].at(vector)].0)[quad];
                }
            }
            Op::Port(Port::Fetch { texture, stride }) => {
                let texture = &bindings.textures[usize::from(texture)].bytes;
                for vector in *live {
                    let cells = scratch[args[0].at(vector)].0.map(|index| {
                        bytemuck::pod_read_unaligned::<[u32; 4]>(
                            &texture[usize::from(stride) * index as usize..][..FETCH],
                        )
                    });
                    for (part, value) in instruction.results.iter().enumerate() {
                        value.iter().for_each(|&value| {
                            scratch[self.home(value).at(vector)] = Vector(cells.map(|cell| cell[part]))
                        });
                    }
                }
            }
            Op::Port(Port::Retire) => {
                *live = (*live)
                    .filter(|&vector| scratch[args[0].at(vector)].0.iter().fold(0, |any, lane| any | lane) != 0)
                    .collect()
            }
            Op::Port(Port::Uniform(_) | Port::Lanes(_) | Port::Tag(_) | Port::Record(_)) => {
                unreachable!("these are operands")
            }
        }
    }
}

/// Runs a primitive, in a loop that was compiled for that one alone.
fn compute<D: Domain + Pod>(op: Primitive, result: Column, args: [Column; 3], scratch: &mut [Vector], live: Live) {
    macro_rules! specialise {
        ($($arity:literal: $($op:ident)*;)*) => {
            match op {
                $($(Primitive::$op => for vector in live {
                    let operands: [&[D]; $arity] = std::array::from_fn(|n| cast_slice(std::slice::from_ref(&scratch[args[n].at(vector)])));
                    let mut words = [Vector::default()];
                    for (n, word) in cast_slice_mut::<_, D>(&mut words).iter_mut().enumerate() {
                        *word = D::primitive(Primitive::$op, &operands.map(|operand| operand[n]));
                    }
                    [scratch[result.at(vector)]] = words;
                })*)*
            }
        };
    }
    specialise! {
        1: Sqrt Floor Round Neg Abs Not IntToFloat RoundToInt ToBits FromBits;
        2: Add Sub Mul Div Lesser Greater Lt Le Eq Ne IAdd ISub IMul IAnd IOr IXor Shl Shr Sar IMin IMax Dot16 ILt IEq And Or;
        3: Select;
    }
}
