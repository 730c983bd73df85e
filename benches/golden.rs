//! Suites, audits, and the search for a material's assets.

use std::fs;
use std::path::Path;

use ablate::audit::{Audit, Sweep};
use ablate::golden::{Store, Suite};
use ablate::scene::Scene;
use ablate::{Material, Renderer, kernels, shader};
use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Scenes of 256x256 that share a shader, two textures and a model.
fn write_scenes(folder: &Path, count: u32) {
    for n in 0..count {
        let scene = format!(
            "image.size = [256, 256]\ncamera.position = [0, 0, -1.6]\n\
             objects = [{{ mesh = '{ROOT}/tests/cases/assets/knot-low.obj', material = 'm', rotation = [{n}, 30, 0] }}]\n\
             [materials.m]\nshader = '{ROOT}/kernels/dissolve.shader'\n[materials.m.properties]\n_Amount = {}\n\
             _MainTex = '{ROOT}/tests/cases/assets/bricks1024.png'\n_NoiseTex = '{ROOT}/tests/cases/assets/noise1024.png'",
            f64::from(n % 100) / 125.0
        );
        ablate::write(&folder.join(format!("{}/{n}.toml", n / 50)), scene.as_bytes()).unwrap();
    }
}

/// A whole run: finding, loading and drawing the scenes, and reading and comparing their golden images.
fn suites(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("suite");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for count in [200, 2000] {
        let folder = tempfile::tempdir().unwrap();
        let (scenes, store) = (folder.path().join("scenes"), Store::new(folder.path().join("references")));
        let run = |store: &Store| Suite::find(&scenes).unwrap().run(store, &Renderer::new(), |_| {}).unwrap();
        group.throughput(Throughput::Elements(count.into())).bench_function(
            BenchmarkId::from_parameter(count),
            |bencher| {
                if !scenes.exists() {
                    write_scenes(&scenes, count);
                    run(&store.clone().updating(true));
                }
                bencher.iter(|| assert_eq!(run(&store).passed(), count as usize));
            },
        );
    }
}

fn audits(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("audit");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let twin = shader::compile(&Path::new(ROOT).join("kernels/dissolve.shader"), &Default::default());
    for (name, shader, control) in [
        ("dissolve-one-color", kernels::named("dissolve-one-color"), "_DissolveAmount"),
        ("dissolve.shader", twin, "_Amount"),
    ] {
        let audit = Audit::new(Material::new(&shader.unwrap()), Sweep::property(control, 0.0, 1.0));
        group.bench_function(name, |bencher| bencher.iter(|| audit.run(&Renderer::new()).unwrap()));
    }
}

/// A project of `count` assets, a fifth of them images, with the material's texture in the farthest folder.
fn write_project(root: &Path, count: u32) {
    let meta = |asset: &Path, guid: u32| {
        fs::write(asset.with_added_extension("meta"), format!("guid: 1{guid:031x}\n")).unwrap()
    };
    for n in 0..count {
        let folder = root.join(format!("Assets/Art/{:03}/{:02}", n / 500, n / 25 % 20));
        fs::create_dir_all(&folder).unwrap();
        let asset = folder.join(format!("{n}.{}", ["prefab", "cs", "fbx", "wav", "png"][n as usize % 5]));
        match n + 1 == count {
            true => drop(fs::copy(format!("{ROOT}/tests/cases/assets/noise256.png"), &asset).unwrap()),
            false => fs::write(&asset, "").unwrap(),
        }
        meta(&asset, n);
    }
    fs::copy(format!("{ROOT}/kernels/dissolve.shader"), root.join("Assets/Dissolve.shader")).unwrap();
    meta(&root.join("Assets/Dissolve.shader"), count);
    let material = format!(
        "Material:\n  m_Shader: {{fileID: 4800000, guid: 1{count:031x}}}\n  m_SavedProperties:\n    m_TexEnvs:\n    \
         - _NoiseTex: {{m_Texture: {{fileID: 2800000, guid: 1{:031x}}}, m_Scale: {{x: 1, y: 1}}, m_Offset: {{x: 0, y: 0}}}}\n",
        count - 1
    );
    fs::write(root.join("Assets/Burn.mat"), material).unwrap();
}

fn materials(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("material");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for count in [5_000, 50_000] {
        let folder = tempfile::tempdir().unwrap();
        let material = folder.path().join("Assets/Burn.mat");
        group.bench_function(BenchmarkId::from_parameter(count), |bencher| {
            if !material.exists() {
                write_project(folder.path(), count);
            }
            bencher.iter(|| Scene::load(&material).unwrap());
        });
    }
}

criterion_group!(benches, suites, audits, materials);
criterion_main!(benches);
