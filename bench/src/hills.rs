//! Endless hills with trees, the same in every run.

/// No ground is higher.
pub const HIGHEST_GROUND: i32 = 20;

/// The level that something stands at, from 1 up. Most slopes can be climbed, and a few have a ledge that can't.
pub fn ground_height(x: i32, z: i32) -> i32 {
    let rolling = 14.0 * smooth_noise(x, z, 32) + 4.0 * smooth_noise(x, z, 9);
    let outcrop = if smooth_noise(x, z, 5) > 0.9 { 2 } else { 0 };
    1 + rolling as i32 + outcrop
}

/// About one column in 80. Trees keep to every fourth row, so that a workload can put things in the others.
pub fn has_tree(x: i32, z: i32) -> bool {
    z.rem_euclid(4) == 3 && noise(x, z, 0) < 0.05
}

/// From 0 to 1, blending between random heights that are this far apart.
fn smooth_noise(x: i32, z: i32, spacing: i32) -> f64 {
    let corner = |east, south| noise(x.div_euclid(spacing) + east, z.div_euclid(spacing) + south, spacing);
    let blend =
        |from: f64, to: f64, at: i32| from + (to - from) * f64::from(at.rem_euclid(spacing)) / f64::from(spacing);
    blend(blend(corner(0, 0), corner(1, 0), x), blend(corner(0, 1), corner(1, 1), x), z)
}

/// From 0 to 1, and unrelated to its neighbours or to another layer.
fn noise(x: i32, z: i32, layer: i32) -> f64 {
    /// 2^64 over the golden ratio.
    const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
    let stir = |hash: u64, part: i32| (hash ^ hash >> 29 ^ part as u64).wrapping_mul(SCATTER);
    let hash = [x, z, layer, 0].into_iter().fold(SCATTER, stir);
    (hash >> 32) as f64 / (1_u64 << 32) as f64
}
