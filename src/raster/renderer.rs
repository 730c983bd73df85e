//! A frame from start to end: geometry jobs in parallel, then tiles in parallel.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::clip::Viewport;
use super::fragment::Buffers;
use super::geometry::{self, Context, Geometry, Lists, Routines};
use super::tile::{TILE, Tiles};
use super::{Framebuffer, Pixels, Readback};
use crate::pipeline::Binder;
use crate::{Error, Frame, Result, Simd};

/// Draws frames. It keeps compiled code and empty buffers between them, and may draw several at once.
pub struct Renderer {
    simd: Simd,
    pool: Option<rayon::ThreadPool>,
    routines: Routines,
    /// Emptied, from earlier frames.
    spare: Mutex<Vec<Lists>>,
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}

impl Renderer {
    /// A renderer with the fastest back end, on rayon's current thread pool.
    pub fn new() -> Self {
        Self { simd: Simd::best(), pool: None, routines: Routines::default(), spare: Mutex::default() }
    }

    /// The same with another back end. It fails if this machine lacks it.
    pub fn with_simd(self, simd: Simd) -> Result<Self> {
        if simd.is_available() {
            Ok(Self { simd, routines: Routines::default(), ..self })
        } else {
            Err(Error::new(format!("this machine cannot run the {simd} back end")))
        }
    }

    /// The same on a thread pool of its own.
    pub fn with_threads(self, threads: usize) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(|cause| Error::new(format!("cannot start threads: {cause}")))?;
        Ok(Self { pool: Some(pool), ..self })
    }

    /// Its back end.
    pub fn simd(&self) -> Simd {
        self.simd
    }

    /// How many threads it draws on.
    pub fn threads(&self) -> usize {
        self.install(rayon::current_num_threads)
    }

    /// Runs `work`, and any use of rayon in it, on the renderer's threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Draws a frame.
    pub fn render(&self, frame: &Frame) -> Result<Pixels> {
        let mut framebuffer = Framebuffer::default();
        self.render_into(frame, Readback::default(), &mut framebuffer)?;
        Ok(framebuffer.color)
    }

    /// Draws a frame into `framebuffer`, whose memory is used again if it has the right size.
    pub fn render_into(&self, frame: &Frame, readback: Readback, framebuffer: &mut Framebuffer) -> Result<()> {
        let context = Context {
            binder: Binder::new(frame)?,
            viewport: Viewport::new(frame.viewport_rect()),
            buffers: Buffers::of(&frame.target),
            tiles: frame.target.size.map(|side| (side as usize).div_ceil(TILE)),
            routines: &self.routines,
            simd: self.simd,
            words: 0.into(),
        };
        self.install(|| {
            let (pieces, jobs) = geometry::jobs(frame, &context.binder, rayon::current_num_threads());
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
            let rows = framebuffer.prepare(frame.target.size, context.buffers.encoding, readback);
            Tiles::new(&frame.target, &context, &jobs, readback).draw(rows)?;
            self.spare().extend(jobs.into_iter().map(|job| job.lists));
            Ok(())
        })
    }

    fn spare(&self) -> MutexGuard<'_, Vec<Lists>> {
        self.spare.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
