//! Text that a front end writes, and the way back from it to the user's file.
//!
//! A surface shader or a graph becomes ShaderLab and HLSL, which the compiler reads as it does any other.
//! Only where an error or a line number is reported is a place in that text turned into one in the user's.

use std::ops::Range;

/// Generated text, as it is being written.
pub struct Generated {
    pub text: String,
    pub map: SourceMap,
}

#[derive(Debug)]
pub struct SourceMap {
    /// The user's file.
    pub original: String,
    /// In the order of the generated text.
    origins: Vec<Origin>,
    /// The labels of a graph's nodes, by which findings name them.
    pub nodes: Vec<String>,
}

#[derive(Debug)]
struct Origin {
    /// Where it starts in the generated text.
    start: usize,
    /// The bytes of the original that it comes from.
    source: Range<usize>,
    /// What an error says of those bytes, unless it is a copy of them.
    label: Option<String>,
    /// Its index in `nodes`.
    node: Option<u32>,
}

impl Generated {
    pub fn new(original: String) -> Self {
        Self { text: String::new(), map: SourceMap { original, origins: Vec::new(), nodes: Vec::new() } }
    }

    /// Appends these bytes of the original.
    pub fn copy(&mut self, source: Range<usize>) {
        self.map.origins.push(Origin { start: self.text.len(), source: source.clone(), label: None, node: None });
        self.text += &self.map.original[source];
    }

    /// Appends `text`. An error in it points at the bytes `source` of the original, with `label`.
    pub fn write(&mut self, text: &str, source: Range<usize>, label: &str) {
        self.map.origins.push(Origin { start: self.text.len(), source, label: Some(label.to_owned()), node: None });
        self.text += text;
    }

    /// The same for the code of a graph's node, where a line number alone would say little.
    pub fn write_node(&mut self, text: &str, source: Range<usize>, label: &str) {
        self.write(text, source, label);
        let SourceMap { origins, nodes, .. } = &mut self.map;
        if nodes.last().is_none_or(|last| last != label) {
            nodes.push(label.to_owned());
        }
        origins.last_mut().into_iter().for_each(|origin| origin.node = Some(nodes.len() as u32 - 1));
    }
}

impl SourceMap {
    fn origin_at(&self, position: usize) -> Option<&Origin> {
        self.origins[..self.origins.partition_point(|origin| origin.start <= position)].last()
    }

    /// The index in `nodes` of the node whose code is at `position`.
    pub fn node(&self, position: usize) -> Option<u32> {
        self.origin_at(position)?.node
    }

    /// The bytes of the original that these of the generated text come from, and their label unless they are a copy.
    pub fn origin(&self, bytes: Range<usize>) -> (Range<usize>, Option<&str>) {
        match self.origin_at(bytes.start) {
            Some(Origin { source, label: Some(label), .. }) => (source.clone(), Some(label)),
            Some(Origin { start, source, label: None, .. }) => {
                let place = |at: usize| source.end.min(source.start + (at - start));
                (place(bytes.start)..place(bytes.end), None)
            }
            None => (0..0, None),
        }
    }
}
