//! The oracle's time to judge the renderer's own frame of each benchmark scene.

use std::time::Duration;

use ablate::oracle::{Profile, Verdict, check, explain};
use ablate::{Renderer, scene::Scene};
use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};

fn oracle(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("oracle");
    group.sampling_mode(SamplingMode::Flat).sample_size(10).warm_up_time(Duration::from_millis(500));
    for name in
        ["thumbnail", "fullscreen", "hero", "crack", "stencil", "linear-msaa", "procedural", "crowd", "particles"]
    {
        let scene = Scene::load(format!("{}/tests/cases/bench/{name}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let frame = scene.frame(scene.time()).unwrap();
        let pixels = Renderer::new().render(&frame).unwrap();
        group.bench_function(format!("check/{name}"), |bencher| {
            bencher
                .iter(|| assert_eq!(check(&frame, pixels.clone(), &Profile::DESKTOP).unwrap().verdict, Verdict::Pass));
        });
        if name == "hero" {
            let middle = frame.target.size.map(|side| side / 2);
            group.bench_function("explain/hero", |bencher| {
                bencher.iter(|| explain(&frame, middle, &Profile::DESKTOP).unwrap())
            });
        }
    }
    group.finish();
}

criterion_group!(benches, oracle);
criterion_main!(benches);
