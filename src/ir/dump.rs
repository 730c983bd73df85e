//! Graphs and programs as text, for people to read.

use std::fmt::{Display, Formatter, Result};

use super::dataflow::Uniformity;
use super::graph::{Access, Graph, Kind, Value};
use super::program::Program;
use super::walk::Event;
use crate::math::Type;

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "v{}", self.0)
    }
}

fn list(values: &[Value]) -> String {
    values.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
}

impl<A: Access> Graph<A> {
    fn describe(&self, value: Value) -> String {
        let node = self.node(value);
        let operation = match (node.kind, node.ty) {
            (Kind::Const(bits), Type::Float) => format!("{:?}", f32::from_bits(bits)),
            (Kind::Const(bits), Type::Int) => (bits as i32).to_string(),
            (Kind::Const(bits), Type::Bool) => (bits != 0).to_string(),
            (Kind::Primitive(op), _) => format!("{op:?}"),
            (Kind::Function(function), _) => format!("{function:?}"),
            (Kind::Access(access), _) => format!("{access:?}"),
            (kind, _) => format!("{kind:?}"),
        };
        format!("{value} = {operation} {}", list(&node.args)).trim_end().to_owned()
    }
}

/// A line for each node, with how uniform it is and its source line.
impl<A: Access> Display for Graph<A> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let (uniformity, mut depth) = (self.uniformity(), 1);
        let mut line = |depth: usize, text: String, about: Option<Value>| {
            let text = "  ".repeat(depth) + &text;
            let Some(value) = about else { return writeln!(f, "{text}") };
            let level = match uniformity[value.index()] {
                Uniformity::Draw => "uniform, ",
                Uniformity::Iteration => "uniform in each iteration, ",
                Uniformity::Lane => "",
            };
            writeln!(f, "{text:48} // {level}line {}", self.node(value).location.line)
        };
        for event in self.walk() {
            match event {
                Event::Node(value) => line(depth, self.describe(value), Some(value))?,
                Event::If(branch) => {
                    line(depth, format!("if {} {{", branch.condition), Some(branch.condition))?;
                    depth += 1;
                }
                Event::Loop(repeated) => {
                    repeated.variables.iter().try_for_each(|&value| line(depth, self.describe(value), Some(value)))?;
                    line(depth, format!("while {} {{", repeated.condition()), Some(repeated.condition()))?;
                    depth += 1;
                }
                Event::EndIf | Event::EndLoop(_) => {
                    depth -= 1;
                    line(depth, "}".into(), None)?;
                }
            }
        }
        line(depth, format!("return {}", list(&self.outputs)), None)
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        for (index, uniform) in self.uniforms.iter().enumerate() {
            writeln!(f, "uniform {index}: {}[{}]", uniform.name, uniform.len)?;
        }
        for (index, texture) in self.textures.iter().enumerate() {
            writeln!(f, "texture {index}: {}", texture.name)?;
        }
        write!(f, "vertex {{\n{}}}\nfragment {{\n{}}}", self.vertex, self.fragment)
    }
}
