//! Unity's binary serialized files, as far as lighting data needs: it is binary even in a project of text assets.
//!
//! Such a file describes its own classes, each as a tree of fields in depth-first order. So the bytes of a named
//! field can be found with no knowledge of the others. Formats 17 to 22 are read, which is Unity 5.5 and later.

use super::index::Guid;

/// The fields of one object.
pub(super) struct BinaryObject<'a> {
    fields: Vec<(&'a [u8], &'a [u8])>,
    /// The files that it refers to. References count them from 1.
    pub externals: Vec<Guid>,
}

/// A field of a class.
struct Node<'a> {
    depth: u8,
    is_array: bool,
    /// Empty for the common names, which are in the engine and not in the file.
    name: &'a [u8],
    size: usize,
    /// Whether what follows it starts on a multiple of four bytes.
    aligns: bool,
}

/// The class whose types have the hash of a script too.
const MONO_BEHAVIOUR: u32 = 114;

impl<'a> BinaryObject<'a> {
    /// The first object of a class. `None` if there is none, or the file is not of these formats.
    pub fn find(file: &'a [u8], wanted: u32) -> Option<Self> {
        // The header alone is big-endian, and format 22 repeats it with 64-bit sizes.
        let word = |at: usize| Some(u32::from_be_bytes(*file.get(at..)?.first_chunk()?) as usize);
        let format = word(8).filter(|format| (17..=22).contains(format))?;
        let (at, data) = if format < 22 { (20, word(12)?) } else { (48, word(36)?) };
        let mut bytes = Cursor { file, at };
        // The editor's version, the platform, and whether there are trees.
        bytes.text()?;
        bytes.take(5).filter(|taken| taken[4] != 0)?;

        let classes = bytes.list(|bytes| {
            let class = bytes.word()?;
            bytes.take(if class == MONO_BEHAVIOUR { 35 } else { 19 })?;
            let tree = bytes.tree(if format < 19 { 24 } else { 32 })?;
            if format >= 21 {
                bytes.list(Cursor::word)?;
            }
            Some((class, tree))
        })?;
        let objects = bytes.list(|bytes| {
            bytes.align();
            bytes.take(8)?;
            let start = bytes.word()? as usize;
            bytes.take(if format < 22 { 4 } else { 8 })?;
            Some((start, classes.get(bytes.word()? as usize)?))
        })?;
        // The scripts.
        bytes.list(|bytes| bytes.take(12))?;
        let externals = bytes.list(|bytes| {
            bytes.text()?;
            // Each byte holds its two hex digits the other way round.
            let guid = u128::from_be_bytes(bytes.take(20)?.first_chunk()?.map(|byte| byte.rotate_left(4)));
            bytes.text().map(|_| Guid::new(guid))
        })?;

        let (start, (_, tree)) = objects.into_iter().find(|(_, (class, _))| *class == wanted)?;
        let mut bytes = Cursor { file, at: data + start };
        let fields = children(tree).map(|field| {
            let start = bytes.at;
            bytes.skip(field)?;
            Some((field[0].name, file.get(start..bytes.at)?))
        });
        Some(Self { fields: fields.collect::<Option<_>>()?, externals })
    }

    pub fn field(&self, name: &str) -> Option<&'a [u8]> {
        self.fields.iter().find(|(known, _)| *known == name.as_bytes()).map(|&(_, bytes)| bytes)
    }

    /// The elements of an array, each of `N` bytes.
    pub fn array<const N: usize>(&self, name: &str) -> Option<&'a [[u8; N]]> {
        Some(self.field(name)?.get(4..)?.as_chunks().0)
    }
}

/// The subtrees under the first node of a tree.
fn children<'t, 'a>(tree: &'t [Node<'a>]) -> impl Iterator<Item = &'t [Node<'a>]> {
    tree.get(1..).unwrap_or_default().chunk_by(|_, next| u16::from(next.depth) > u16::from(tree[0].depth) + 1)
}

struct Cursor<'a> {
    file: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let taken = self.file.get(self.at..)?.get(..count)?;
        self.at += count;
        Some(taken)
    }

    fn word(&mut self) -> Option<u32> {
        self.take(4)?.first_chunk().copied().map(u32::from_le_bytes)
    }

    fn text(&mut self) -> Option<&'a [u8]> {
        self.take(until_zero(self.file.get(self.at..)?).len() + 1)
    }

    fn align(&mut self) {
        self.at = self.at.next_multiple_of(4);
    }

    /// A count, and that many items. Each must take some bytes, so a false count soon runs out of file.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let count = self.word()?;
        (0..count)
            .map(|_| Some(self.at).zip(item(self)).filter(|&(start, _)| self.at > start).map(|(_, item)| item))
            .collect()
    }

    fn tree(&mut self, node_size: usize) -> Option<Vec<Node<'a>>> {
        let (count, names_size) = (self.word()? as usize, self.word()? as usize);
        let (nodes, names) = (self.take(count.checked_mul(node_size)?)?, self.take(names_size)?);
        let node = |bytes: &[u8]| {
            let word = |index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]) as usize;
            let name = until_zero(names.get(word(2)..).unwrap_or_default());
            Node { depth: bytes[2], is_array: bytes[3] & 1 != 0, name, size: word(3), aligns: word(5) & 0x4000 != 0 }
        };
        Some(nodes.chunks(node_size).map(node).collect())
    }

    /// Passes a value of this tree's type.
    fn skip(&mut self, tree: &[Node]) -> Option<()> {
        match tree {
            [leaf] => _ = self.take(leaf.size)?,
            [Node { is_array: true, .. }, ..] => {
                let element = children(tree).nth(1)?;
                self.list(|bytes| bytes.skip(element))?;
            }
            _ => children(tree).try_for_each(|field| self.skip(field))?,
        }
        if tree[0].aligns {
            self.align();
        }
        Some(())
    }
}

fn until_zero(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A file of format 17, with an object of class 7: `{ list: [u8], last: u32 }`.
    fn file() -> Vec<u8> {
        let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
        let node =
            |depth: u32, array: u32, name, size, flags| words(&[depth << 16 | array << 24, 0, name, size, 0, flags]);
        let common = 1 << 31;
        let tree = [
            node(0, 0, common, 0, 0),
            node(1, 1, 0, 0, 0x4000),
            node(2, 0, common, 4, 0),
            node(2, 0, common, 1, 0),
            node(1, 0, 5, 4, 0),
        ];
        let mut file = [0, 0, 17, 512, 0].map(u32::to_be_bytes).concat();
        file.extend(
            [b"5.6\0\0\0\0\0\x01".to_vec(), words(&[1, 7]), vec![0; 19], words(&[5, 10]), tree.concat()].concat(),
        );
        file.extend([b"list\0last\0".to_vec(), words(&[1])].concat());
        file.resize(file.len().next_multiple_of(4), 0);
        file.extend([words(&[1, 0, 0, 12, 0, 0, 1]), vec![0], vec![0x21; 16], vec![0; 5]].concat());
        file.resize(512, 0);
        [file, words(&[2, 0x0908, 77])].concat()
    }

    #[test]
    fn fields_are_found_by_name() {
        let file = file();
        let object = BinaryObject::find(&file, 7).unwrap();
        assert_eq!(object.array::<1>("list").unwrap()[..2], [[8], [9]]);
        assert_eq!(object.field("last"), Some(&77u32.to_le_bytes()[..]));
        assert!(object.externals == [Guid::new(0x12121212121212121212121212121212)]);
    }

    #[test]
    fn a_damaged_file_is_refused_or_read_without_a_panic() {
        let file = file();
        for at in 0..file.len() {
            assert!(BinaryObject::find(&file[..at], 7).is_none());
            let mut changed = file.clone();
            changed[at] ^= 0xff;
            BinaryObject::find(&changed, 7);
        }
    }
}
