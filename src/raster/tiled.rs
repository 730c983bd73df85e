//! A frame from start to end: geometry jobs in parallel, then tiles in parallel.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::fragment::Buffers;
use super::geometry::{self, Context, Geometry, Lists, Routines};
use super::tile::{TILE, Tiles};
use super::{Framebuffer, Readback};
use crate::pipeline::RenderGraph;
use crate::{Result, Simd};

/// The tiled rasterizer. It keeps compiled code and empty buffers between frames, and may draw several at once.
pub(crate) struct Rasterizer {
    pub simd: Simd,
    routines: Routines,
    /// Emptied, from earlier frames.
    spare: Mutex<Vec<Lists>>,
}

impl Rasterizer {
    /// This machine must be able to run `simd`.
    pub fn new(simd: Simd) -> Self {
        Self { simd, routines: Routines::default(), spare: Mutex::default() }
    }

    /// Draws on rayon's current thread pool, into `framebuffer`, whose memory is used again if it has the right size.
    pub fn draw(&self, graph: &RenderGraph, readback: Readback, framebuffer: &mut Framebuffer) -> Result<()> {
        let (pass, encoding, background) = graph.only_pass()?;
        let context = Context {
            pass,
            buffers: Buffers { encoding, samples: pass.samples },
            tiles: pass.size.map(|side| (side as usize).div_ceil(TILE)),
            routines: &self.routines,
            simd: self.simd,
            words: 0.into(),
        };
        let (pieces, jobs) = geometry::jobs(pass, rayon::current_num_threads());
        // Jobs after a failed one are skipped, and those before it are not. So the error is the
        // first in draw order at any thread count.
        let failed = AtomicUsize::new(usize::MAX);
        let run = |(index, job): (usize, Range<usize>)| {
            let lists = (index < failed.load(Ordering::Relaxed)).then(|| self.spare().pop().unwrap_or_default())?;
            Some(
                Geometry::new(&pieces[job], &context, lists)
                    .inspect_err(|_| _ = failed.fetch_min(index, Ordering::Relaxed)),
            )
        };
        let jobs: Vec<_> = jobs.into_par_iter().enumerate().with_max_len(1).map(run).collect();
        let jobs = jobs.into_iter().flatten().collect::<Result<Vec<_>>>()?;
        let rows = framebuffer.prepare(pass.size, context.buffers.encoding, readback);
        Tiles::new(background, &context, &jobs, readback).draw(rows)?;
        self.spare().extend(jobs.into_iter().map(|job| job.lists));
        Ok(())
    }

    fn spare(&self) -> MutexGuard<'_, Vec<Lists>> {
        self.spare.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
