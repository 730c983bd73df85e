//! Chooses a GIF frame's 256 colours.
//!
//! The `gif` crate's own choice learns from a sample of the pixels, which can miss sparks and thin
//! glowing edges. This one counts them all.

use rustc_hash::FxHashMap;

/// A colour of the picture with its number of pixels, or the sum of several.
#[derive(Clone, Copy, Default)]
struct Bin {
    key: u32,
    count: u64,
    sum: [u64; 3],
}

impl Bin {
    fn add(mut self, other: &Self) -> Self {
        self.count += other.count;
        self.sum = [0, 1, 2].map(|channel| self.sum[channel] + other.sum[channel]);
        self
    }

    fn mean(&self) -> [u8; 3] {
        self.sum.map(|sum| ((sum + self.count / 2) / self.count) as u8)
    }
}

/// A palette, and each pixel's index in it. Alpha is ignored, as on a screen. Up to 256 colours stay exact.
pub(super) fn reduce(pixels: &[[u8; 4]]) -> (Vec<[u8; 3]>, Vec<u8>) {
    let runs = || pixels.chunk_by(|a, b| a == b);
    let key = |run: &[[u8; 4]]| u32::from_le_bytes(run[0]) & 0xff_ffff;
    let mut counts = FxHashMap::<u32, u64>::default();
    runs().for_each(|run| *counts.entry(key(run)).or_default() += run.len() as u64);
    let bin = |(key, count): (u32, u64)| {
        let [red, green, blue, _] = key.to_le_bytes();
        Bin { key, count, sum: [red, green, blue].map(|channel| u64::from(channel) * count) }
    };
    let mut bins: Vec<_> = counts.into_iter().map(bin).collect();

    // The group with the greatest error along one channel is cut there at its mean, again and again.
    let mut groups = vec![Group::new(&mut bins)];
    while groups.len() < 256 {
        let worst = (0..groups.len()).max_by_key(|&n| groups[n].error).filter(|&n| groups[n].error > 0);
        let Some(worst) = worst else { break };
        let halves = groups.swap_remove(worst).cut();
        groups.extend(halves);
    }
    let places =
        groups.iter().zip(0..=u8::MAX).flat_map(|(group, place)| group.bins.iter().map(move |bin| (bin.key, place)));
    let places: FxHashMap<_, _> = places.collect();
    let mut indices = Vec::with_capacity(pixels.len());
    runs().for_each(|run| indices.resize(indices.len() + run.len(), places[&key(run)]));
    (groups.iter().map(|group| group.total.mean()).collect(), indices)
}

struct Group<'a> {
    bins: &'a mut [Bin],
    total: Bin,
    /// The channel in which it varies most.
    channel: usize,
    /// The sum of squared differences from the mean in that channel.
    error: u64,
}

impl<'a> Group<'a> {
    fn new(bins: &'a mut [Bin]) -> Self {
        let total = bins.iter().fold(Bin::default(), Bin::add);
        let mean = total.mean();
        let error = |channel: usize| {
            let squared = |bin: &Bin| u64::from(bin.key.to_le_bytes()[channel].abs_diff(mean[channel])).pow(2);
            (bins.iter().map(|bin| squared(bin) * bin.count).sum::<u64>(), channel)
        };
        let (error, channel) = error(0).max(error(1)).max(error(2));
        Self { bins, total, channel, error }
    }

    fn cut(self) -> [Self; 2] {
        let Self { bins, total, channel, .. } = self;
        let mut low = 0;
        for n in 0..bins.len() {
            if u64::from(bins[n].key.to_le_bytes()[channel]) * total.count < total.sum[channel] {
                bins.swap(low, n);
                low += 1;
            }
        }
        <[_; 2]>::from(bins.split_at_mut(low)).map(Self::new)
    }
}
