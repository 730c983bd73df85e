//! The one way through a graph's regions, for those that translate it and those that run it.

use std::slice::Iter;

use super::graph::{Graph, If, Loop, Statement, Value};

/// What a [`Walk`] comes to.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Event<'g> {
    /// Any node but a loop's variable.
    Node(Value),
    If(&'g If),
    EndIf,
    Loop(&'g Loop),
    EndLoop(&'g Loop),
}

/// Goes through each statement once, unless it is told to [`Self::skip_body`] or [`Self::repeat`].
pub(crate) struct Walk<'g> {
    /// The rest of each open block, and the event at its end. The innermost is last.
    open: Vec<(Iter<'g, Statement>, Option<Event<'g>>)>,
}

impl<'g> Walk<'g> {
    pub fn new(statements: &'g [Statement]) -> Self {
        Self { open: vec![(statements.iter(), None)] }
    }

    /// Leaves the innermost region, with no event for its end.
    pub fn skip_body(&mut self) {
        self.open.pop();
    }

    /// Goes through the body of a loop that has just ended again.
    pub fn repeat(&mut self, repeated: &'g Loop) {
        self.open.push((repeated.body.iter(), Some(Event::EndLoop(repeated))));
    }
}

impl<'g> Iterator for Walk<'g> {
    type Item = Event<'g>;

    #[inline]
    fn next(&mut self) -> Option<Event<'g>> {
        match self.open.last_mut()?.0.next() {
            None => self.open.pop()?.1,
            Some(&Statement::Node(value)) => Some(Event::Node(value)),
            Some(Statement::If(branch)) => {
                self.open.push((branch.body.iter(), Some(Event::EndIf)));
                Some(Event::If(branch))
            }
            Some(Statement::Loop(repeated)) => {
                self.repeat(repeated);
                Some(Event::Loop(repeated))
            }
        }
    }
}

impl<A> Graph<A> {
    pub fn walk(&self) -> Walk<'_> {
        Walk::new(&self.body)
    }

    /// Every loop, outer ones first.
    pub fn loops(&self) -> impl Iterator<Item = &Loop> {
        self.walk().filter_map(|event| if let Event::Loop(repeated) = event { Some(repeated) } else { None })
    }
}

/// The values that `statements` define, in nested regions too.
pub(crate) fn definitions(statements: &[Statement]) -> impl Iterator<Item = Value> {
    Walk::new(statements).flat_map(|event| {
        let (node, variables) = match event {
            Event::Node(value) => (Some(value), &[][..]),
            Event::Loop(repeated) => (None, &repeated.variables[..]),
            _ => (None, &[][..]),
        };
        node.into_iter().chain(variables.iter().copied())
    })
}
