//! When particles are born, and where they are.

use std::ops::Range;

use glam::{Affine3A, Mat3, Vec3};
use rayon::prelude::*;

use crate::scene::random::Random;

/// One particle at one time, in the world.
#[derive(Clone, Copy, Default)]
pub(super) struct Particle {
    pub position: Vec3,
    pub velocity: Vec3,
    /// 0 at birth and 1 at death.
    pub age: f32,
    /// At birth.
    pub size: f32,
    /// In radians, clockwise.
    pub roll: f32,
    /// A fraction that stays with it.
    pub random: f32,
}

impl Particle {
    pub fn is_alive(&self) -> bool {
        (0.0..1.0).contains(&self.age) && self.position.is_finite()
    }
}

/// A number that each particle picks from a range.
#[derive(Clone, Copy, Debug)]
pub struct Between(pub [f32; 2]);

impl Between {
    fn pick(self, random: &mut Random) -> f32 {
        self.0[0] + (self.0[1] - self.0[0]) * random.fraction()
    }
}

#[derive(Clone, Debug)]
pub struct Motion {
    pub seed: u32,
    pub start: f64,
    /// Seconds from one birth to the next; 0 for a burst.
    pub interval: f64,
    /// How many are ever born.
    pub count: u64,
    pub lifetime: Between,
    /// The sides of the box in which they are born.
    pub sides: Vec3,
    /// That of a ball round a point of the box.
    pub radius: f32,
    /// Turns +Z to the middle of the cone in which they leave.
    pub aim: Mat3,
    /// 1 - cos of the cone's half angle.
    pub cap: f32,
    pub speed: Between,
    pub gravity: Vec3,
    pub drag: f32,
    pub size: Between,
    pub roll: Between,
    pub spin: Between,
}

impl Motion {
    fn longest_life(&self) -> f64 {
        self.lifetime.0[0].max(self.lifetime.0[1]).into()
    }

    pub fn most_alive(&self) -> usize {
        self.count.min((self.longest_life() / self.interval + 2.0) as u64).try_into().unwrap_or(usize::MAX)
    }

    /// The numbers of those that are born by `time` and may still live.
    fn candidates(&self, time: f32) -> Range<u64> {
        let elapsed = f64::from(time) - self.start;
        let end = match self.interval {
            _ if elapsed < 0.0 || elapsed > self.interval * self.count as f64 + self.longest_life() => 0,
            0.0 => self.count,
            interval => self.count.min((elapsed / interval + 1.0) as u64),
        };
        end.saturating_sub(self.most_alive() as u64)..end
    }

    /// Oldest first, with some that have died. `to_world` gives the emitter's place at a time of birth.
    pub(super) fn alive(&self, time: f32, to_world: impl Fn(f32) -> Affine3A + Sync) -> Vec<Particle> {
        let Range { start, end } = self.candidates(time);
        let numbers = (0..(end - start) as usize).into_par_iter().with_min_len(1024);
        numbers.map(|n| self.particle(start + n as u64, time, &to_world)).collect()
    }

    fn particle(&self, number: u64, time: f32, to_world: impl Fn(f32) -> Affine3A) -> Particle {
        let random = &mut Random::new(self.seed, number);
        let birth = self.start + number as f64 * self.interval;
        let t = (f64::from(time) - birth) as f32;
        let age = t / self.lifetime.pick(random);
        if age >= 1.0 {
            return Particle { age, ..Particle::default() };
        }
        let (size, speed, stable) = (self.size.pick(random), self.speed.pick(random), random.fraction());
        let roll = self.roll.pick(random) + self.spin.pick(random) * t;
        let mut origin = (random.in_cube() - 0.5) * self.sides;
        // Lambert's projection takes a disc to a cap of the sphere, and keeps areas.
        let disc = random.in_disc();
        let fall = disc.length_squared() * self.cap;
        let heading = self.aim * (disc * (self.cap * (2.0 - fall)).sqrt()).extend(1.0 - fall);
        if self.radius > 0.0 {
            origin += random.in_ball() * self.radius;
        }
        let to_world = to_world(birth as f32);
        let launch = to_world.transform_vector3(heading * speed);
        // The solution of v' = gravity - drag * v. Its limit serves where the difference would cancel.
        let (coasted, fallen) = match self.drag * t {
            ..1e-3 => (t, t * t / 2.0),
            decay => {
                let coasted = -libm::expm1f(-decay) / self.drag;
                (coasted, (t - coasted) / self.drag)
            }
        };
        Particle {
            position: to_world.transform_point3(origin) + launch * coasted + self.gravity * fallen,
            velocity: launch * (1.0 - self.drag * coasted) + self.gravity * coasted,
            age,
            size,
            roll,
            random: stable,
        }
    }
}
