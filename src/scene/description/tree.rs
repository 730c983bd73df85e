//! Questions about the tree of a scene's objects, for readers. The parents must form no cycle.

use super::object::Object;
use super::view::Pose;

/// The object, then its parent, and so on.
fn ancestry(objects: &[Object], index: usize) -> impl Iterator<Item = &Object> {
    std::iter::successors(Some(&objects[index]), |object| Some(&objects[**object.placement.parent.as_ref()?]))
}

/// The names from the top down to the object, as Unity's `Transform.Find` takes them.
pub fn path(objects: &[Object], index: usize) -> String {
    let mut names: Vec<_> = ancestry(objects, index).map(|object| &*object.name).collect();
    names.reverse();
    names.join("/")
}

/// Whether `name` is the object's name, or the end of its path. With a `/` in front it is all of the path.
pub fn is_called(objects: &[Object], index: usize, mut name: &str) -> bool {
    for object in ancestry(objects, index) {
        match name.strip_suffix(&*object.name) {
            Some("") => return true,
            Some("/") => return object.placement.parent.is_none(),
            Some(above) if above.ends_with('/') => name = &above[..above.len() - 1],
            _ => return false,
        }
    }
    false
}

/// Where the object is while no key or bone moves it.
pub fn rest_pose(objects: &[Object], index: usize) -> Pose {
    ancestry(objects, index).map(|object| object.placement.local.rest).fold(Pose::default(), |below, local| Pose {
        to_world: local.matrix() * below.to_world,
        rotation: local.rotation * below.rotation,
    })
}

/// The object and all under it.
pub fn descendants(objects: &[Object], index: usize) -> Vec<usize> {
    (0..objects.len())
        .filter(|&below| ancestry(objects, below).any(|above| std::ptr::eq(above, &objects[index])))
        .collect()
}
