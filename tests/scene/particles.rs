//! Emitters, against closed forms and against a simulation in small steps.

use crate::*;

fn emit(keys: &str, time: f32) -> Vec<Draw> {
    let start =
        "camera.position = [0, 0, -10]\n[materials.m]\nshader = 'shaders/glow.shader'\n[[emitters]]\nmaterial = 'm'";
    frame(&format!("{start}\n{keys}"), time).draws
}

/// The middle of each quad, in the order of drawing.
fn centres(keys: &str, time: f32) -> Vec<Vec3> {
    let corners: Vec<_> = emit(keys, time).iter().flat_map(points).collect();
    corners.chunks(4).map(|quad| quad.iter().sum::<Vec3>() / 4.0).collect()
}

#[test]
fn particles_live_from_birth_until_death() {
    let alive = |keys, times: [f32; 5]| times.map(|time| centres(keys, time).len());
    assert_eq!(alive("count = 7\nstart = 1", [0.99, 1.0, 1.5, 1.99, 2.0]), [0, 7, 7, 7, 0]);
    assert_eq!(alive("rate = 4\nduration = 2", [0.0, 0.3, 1.3, 2.3, 2.8]), [1, 2, 4, 2, 0]);
    assert_eq!(alive("count = 8\nduration = 2", [0.0, 0.3, 1.3, 2.3, 2.8]), [1, 2, 4, 2, 0]);
    assert_eq!(alive("rate = 4\nstart = -9", [-10.0, 0.1, 1000.1, 1e6, -1e30]), [0, 4, 4, 4, 0]);
    assert!(centres("rate = 4", 1e30).len() <= 6);
}

#[test]
fn motion_agrees_with_a_simulation() {
    for drag in [0.0, 1e-5, 0.002, 3.0] {
        let (mut position, mut velocity) = (ablate::glam::DVec3::X, ablate::glam::DVec3::new(0.0, 3.0, 4.0));
        for _ in 0..800_000 {
            velocity += (ablate::glam::DVec3::NEG_Y * 9.0 - velocity * drag) * 1e-6;
            position += velocity * 1e-6;
        }
        let keys =
            "count = 1\nposition = [1, 0, 0]\nspread = 0\ndirection = [0, 3, 4]\nspeed = 5\ngravity = [0, -9, 0]";
        let found = centres(&format!("{keys}\ndrag = {drag:?}"), 0.8)[0];
        assert!(found.abs_diff_eq(position.as_vec3(), 1e-3), "{found} is not {position} with drag {drag}");
    }
}

#[test]
fn directions_fill_the_cone_evenly_and_the_seed_decides_them() {
    let cone = |seed: u32| centres(&format!("count = 20000\nspread = 60\nlifetime = 2\nseed = {seed}"), 1.0);
    let heights: Vec<_> =
        cone(1).iter().inspect(|centre| assert!(centre.is_normalized())).map(|centre| centre.y).collect();
    // Equal slices of a sphere have equal areas.
    for slice in [0.5..0.625, 0.625..0.75, 0.75..0.875, 0.875..1.0] {
        assert!((4750..5250).contains(&heights.iter().filter(|height| slice.contains(*height)).count()));
    }
    assert!(cone(1) == cone(1) && cone(1) != cone(2));
}

#[test]
fn a_trail_stays_where_it_was_born_unless_it_is_local() {
    let keys = "rate = 1\nlifetime = 9\nspeed = 0\nsort = 'youngest_in_front'\nposition = { keys = [[0, [0, 0, 0]], [4, [8, 0, 0]]] }";
    let xs = |space| {
        centres(&format!("{keys}\nspace = '{space}'"), 2.5).iter().map(|centre| centre.x.round()).collect::<Vec<_>>()
    };
    assert_eq!((xs("world"), xs("local")), (vec![0.0, 2.0, 4.0], vec![5.0; 3]));
}

#[test]
fn one_draw_holds_them_all_from_back_to_front() {
    let keys = "count = 20000\nbox = [5, 5, 5]";
    assert_eq!(emit(keys, 0.5).len(), 1);
    let distances: Vec<_> = centres(keys, 0.5).iter().map(|centre| centre.distance(Vec3::Z * -10.0)).collect();
    assert!(distances.is_sorted_by(|a, b| *a >= b - 1e-4) && distances[0] > distances[19999] + 4.0);
    assert!(centres("spread = 0\nsort = 'oldest_in_front'", 0.95).is_sorted_by(|a, b| a.y < b.y));
}

#[test]
fn billboards_have_their_shapes() {
    let corners = |keys| points(&emit(&format!("count = 1\nsize = 2\nspread = 0\n{keys}"), 0.0)[0]);
    let cases = [
        ("", [[-1., -1., 0.], [1., -1., 0.], [1., 1., 0.]]),
        ("roll = 90", [[-1., 1., 0.], [-1., -1., 0.], [1., -1., 0.]]),
        ("billboard = 'horizontal'", [[-1., 0., -1.], [1., 0., -1.], [1., 0., 1.]]),
        ("direction = [-1, 0, 0]\nspeed = 6\nstretch = 0.5", [[-1., -1., 0.], [4., -1., 0.], [4., 1., 0.]]),
    ];
    for (keys, expected) in cases {
        [0, 1, 3].into_iter().zip(expected).for_each(|(corner, expected)| assert_near(corners(keys)[corner], expected));
    }
}

#[test]
fn a_billboard_shows_its_front_unless_asked_for_its_back() {
    for (keys, cull) in [("", 2), ("stretch = 1", 2), ("backface = true", 1)] {
        let text = format!("image.size = [9, 9]\n{FLAT}properties = {{ _Color = [1, 1, 1], _Cull = {cull} }}\n")
            + &format!("[[emitters]]\nmaterial = 'm'\nposition = [0, 0, 2]\nsize = 1\n{keys}");
        assert_eq!(draw(&frame(&text, 0.0))[(4, 4)][0], 255, "{keys}");
    }
}

#[test]
fn size_colour_and_streams_follow_the_age() {
    let keys = "count = 1\nlifetime = 4\nspread = 0\nsize = 2\ncolor = [1, 0.8, 1]\nstreams = ['age', 'custom1', 'center', 'size']
                over_life.size = { keys = [[0, 1], [1, 5]] }
                over_life.color = { keys = [[0, [1, 1, 0, 1]], [1, [1, 0, 0, 0.2]]] }
                over_life.custom1 = { keys = [[0, [0, 8]], [1, [4, 0]]] }";
    let mesh = emit(keys, 1.0).remove(0).mesh;
    assert_eq!(mesh.attribute(Attribute::Color, 3), [1.0, 0.6, 0.0, 0.8]);
    let sets = [0, 1, 2].map(|set| mesh.attribute(Attribute::TexCoord(set), 3));
    assert_eq!(sets, [[1.0, 1.0, 0.25, 1.0], [6.0, 0.0, 1.0, 0.0], [4.0, 0.0, 0.0, 1.0]]);
}

#[test]
fn a_property_over_life_gives_each_particle_a_draw() {
    let text = "[materials.m]\nshader = 'dissolve-blend'\n[[emitters]]\nmaterial = 'm'\nrate = 4\nspread = 0
                sort = 'oldest_in_front'\nover_life.properties._AlphaFactor = { keys = [[0, 1], [1, 0]] }";
    let draws = frame(text, 0.75).draws;
    assert_eq!(draws.iter().map(|draw| number(draw, "_AlphaFactor")).collect::<Vec<_>>(), [1.0, 0.75, 0.5, 0.25]);
    let own = draws[2].mesh.submeshes()[draws[2].submesh.unwrap()].clone();
    assert_eq!(own.len(), 2);
    assert_near(points(&draws[2])[draws[2].mesh.triangles()[own.start][0] as usize], [-0.05, 0.45, 0.0]);
    assert!(draws.iter().all(|draw| draw.mesh.bounds() == draws[0].mesh.bounds()), "they would be sorted apart");
}

#[test]
fn too_many_large_particles_are_refused_before_they_fill_the_memory() {
    let scene = "image.size = [8192, 4096]\ncamera.position = [0, 0, -2]\nmaterials.m.shader = 'unlit-custom'\n\
                 emitters = [{ material = 'm', count = 200000, size = 5 }]";
    let error = ablate::Renderer::new().render(&frame(scene, 0.0)).unwrap_err();
    assert!(error.kind() == ablate::ErrorKind::Limit && error.message().contains("tiles"), "{error}");
}
