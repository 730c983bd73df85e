//! Bad scenes are refused with the line at fault, and a suggestion where there is one.

use crate::*;

/// In each scene, the last line is at fault. `M` stands for a material and `O` for an object that uses it.
const BAD: &[(&str, &str)] = &[
    ("[imgae]", "did you mean `image`?"),
    ("[image]\nsize = [1, 1]\nsample = 4", "did you mean `samples`?"),
    ("[image]\nsize = [0, 4]", "from 1 to 16384"),
    ("[image]\nsize = [100000, 100000]", "from 1 to 16384"),
    ("[image]\nsize = [1.5, 4]", "whole number"),
    ("[image]\nsize = 4", "[width, height]"),
    ("[image]\nsamples = 2", "1 or 4"),
    ("[image]\ncolor_space = 'liner'", "did you mean `linear`?"),
    ("[image]\nviewport = [500, 0, 20, 20]", "inside the image"),
    ("[image]\ntime = nan", "finite"),
    ("[image]\ntime = 1\ntime = 2", "duplicate key"),
    ("[image]\nsize = [1,", "not valid TOML"),
    ("[image]\ntime\u{a0}= 1", "no-break space"),
    ("[camera]\nposition = [0, inf, 0]", "finite"),
    ("[camera]\nposition = [0, 1e39, 0]", "finite"),
    ("[camera]\nfov = 180", "between 0 and 180"),
    ("[camera]\nfov = { keys = [[0, 60], [1, -1]] }", "between 0 and 180"),
    ("[camera]\nnear = 0", "above 0"),
    ("[camera]\nfar = 0.1", "the smaller"),
    ("[camera]\nlook_at = [0, 0, 0]", "its own position"),
    ("[camera]\nrotation = [0, 0, 0]\nlook_at = [0, 0, 1]", "not both"),
    ("[light]\ndirection = [0, 0, 0]", "a direction"),
    ("[textures.t]", "needs `file` or `generate`"),
    ("[textures.t]\nfile = 'missing.png'", "cannot read"),
    ("[textures.t]\nfile = 'crack.toml'", "not an image"),
    ("[textures.t]\nfile = \"C:\\My\\x.png\"", "single quotes"),
    ("[textures.t]\nfile = 'a.png'\nseed = 1", "only a generated"),
    ("[textures.t]\ngenerate = 'cloud'", "did you mean `clouds`?"),
    ("[textures.t]\ngenerate = 'clouds'\nsize = 5000", "from 1 to 4096"),
    (
        "[textures]\na = { generate = 'disc', size = 4096 }\nb = { generate = 'disc', size = 4096 }\nc.generate = 'disc'",
        "may generate",
    ),
    ("[materials.m]", "needs `shader` or `file`"),
    ("[materials.m]\nshader = 'disolve-timed'", "did you mean `dissolve-timed`?"),
    ("[materials.m]\nshader = 'Missing.shader'", "cannot read"),
    ("[materials.m]\nshader = 'Burn.mat'", "file = \"Burn.mat\""),
    ("M\nproperties._Colour = [1, 1, 1]", "did you mean `_Color`?"),
    ("M\nproperties._Color = 1", "a colour"),
    ("M\nproperties._ZTest = 'less'", "a number"),
    ("M\nproperties._ZTest = 9", "0 to 8"),
    ("M\nkeywords = ['_FOG']", "keyword `_FOG`"),
    (
        "textures.noise.generate = 'white'\n[materials.m]\nshader = 'dissolve'\nproperties._NoiseTex = 'nosie'",
        "did you mean `noise`?",
    ),
    ("[objects]", "[[objects]]"),
    ("M\n[[objects]]", "needs `mesh`"),
    ("M\n[[objects]]\nmesh = 'quad'\nmaterial = 'n'", "did you mean `m`?"),
    ("M\n[[objects]]\nmaterial = 'm'\nmesh = 'sphear'", "did you mean `sphere`?"),
    ("M\n[[objects]]\nmaterial = 'm'\nmesh = 'a.blend'", ".obj, .gltf, .glb or .fbx"),
    ("O\npostion = [0, 0, 0]", "did you mean `position`?"),
    ("O\nposition = { keys = [[1, [0, 0, 0]], [1, [1, 1, 1]]] }", "later than"),
    ("O\nposition = { keys = [] }", "[time, value]"),
    ("O\nposition = { keys = [[0, 1]] }", "`position` takes [x, y, z]"),
    ("O\nvisible = [2, 1]", "[from, until]"),
    ("O\nname = 'hand'\nparent = 'hnad'", "did you mean `hand`?"),
    ("O\nname = 'a'\nparent = 'a'", "cycle"),
    ("O\nname = 'a'\n[[objects]]\nname = 'a'", "two objects"),
    ("O\nmaterials = ['m', 'm']", "too many"),
    ("O\nclip = 'Walk'", "no clip `Walk`"),
    ("M\n[[objects]]\nmesh = 'models/knight.glb'\nmaterial = 'm'\nclip = 'walk'", "did you mean `Walk`?"),
    ("M\n[[objects]]\nmesh = 'models/knight.glb'\nmaterial = 'm'\nbones.Haed.scale = 2", "did you mean `Head`?"),
    ("M\n[[objects]]\nmesh = 'models/crack.glb'\nmaterials = ['m', 'm']", "`Floor`"),
    ("M\n[[objects]]\nmesh = 'models/crack.glb'\nmaterials.Shel = 'm'", "did you mean `Shell`?"),
    ("M\n[[emitters]]\nmaterial = 'm'\ncount = 2000001", "2000000 particles"),
    ("M\n[[emitters]]\nmaterial = 'm'\nrate = 1e30", "2000000 particles"),
    ("M\n[[emitters]]\nmaterial = 'm'\nlifetime = [0, 1]", "above 0"),
    ("M\n[[emitters]]\nmaterial = 'm'\nstreams = ['custom1']", "no `custom1`"),
    (
        "M\n[[emitters]]\nmaterial = 'm'\nover_life.properties._ZTest = { keys = [[0, 1], [1, 2]] }\ncount = 1000001",
        "1000000 draws",
    ),
    ("[test]\ntimes = [1, 1.0]", "two cases"),
    ("[test]\ntimes = []", "a list of times"),
];

#[test]
fn each_fault_has_its_line_and_its_cause() {
    for (text, cause) in BAD {
        let text = match text.split_once('\n') {
            Some(("M", rest)) => format!("{FLAT}{rest}"),
            Some(("O", rest)) => format!("{FLAT}[[objects]]\nmesh = 'quad'\nmaterial = 'm'\n{rest}"),
            _ => text.to_string(),
        };
        let error = load(&text).err().unwrap_or_else(|| panic!("this was accepted:\n{text}"));
        assert!(error.to_string().contains(cause), "`{cause}` is not in:\n{error}");
        assert_eq!(error.location(), Some((&*common::path("scenes/test.toml"), text.lines().count())), "{error}");
    }
}

#[test]
fn a_bad_setting_is_named() {
    let refuse = |setting, cause| assert_refused(Folder::new().load_with(FLAT, &settings(&[setting])), cause);
    assert!(refuse("n._Color=[1,1,1]", "did you mean `m`?").contains("--set"));
    refuse("m._Colr=[1,1,1]", "did you mean `_Color`?");
    refuse("_Colr=[1,1,1]", "did you mean `_Color`?");
    refuse("_Color=red", "a colour");
    assert_refused("_Color".parse::<ablate::scene::Setting>(), "=VALUE");
}

#[test]
fn an_empty_file_and_an_absurd_one_are_refused() {
    let folder = Folder::new();
    assert_refused(Scene::load(folder.write("a.toml", "\n")), "empty");
    for many in ["{},".repeat(1_000_001), "{'#,'.b.c.d.e = 1},".repeat(200_001), "0,".repeat(5_000_000)] {
        assert_refused(load(&format!("a = [{many}]")), "1000000 tables and 5000000 values");
    }
    #[cfg(unix)]
    assert_refused(Scene::load("/dev/zero"), "32 MiB");
    std::fs::File::create(folder.path().join("a.toml")).unwrap().set_len(33 << 20).unwrap();
    assert_refused(Scene::load(folder.path().join("a.toml")), "32 MiB");
}

#[test]
fn depth_and_number_have_limits() {
    let chain = |length: usize| -> String {
        (1..length).map(|n| format!("[[objects]]\nname = '{}'\nparent = '{n}'\n", n - 1)).collect::<String>()
            + &format!("[[objects]]\nname = '{}'", length - 1)
    };
    assert!(load(&chain(1024)).is_ok());
    assert_refused(load(&chain(1025)), "1024 deep");
    assert_refused(load(&format!("a = {}", "[".repeat(100_000))), "not valid TOML");
    let hundred = format!("{:?}", (0..101).collect::<Vec<_>>());
    assert_refused(load(&format!("test = {{ times = {hundred}, set._A = {hundred} }}")), "10000 test cases");
}
