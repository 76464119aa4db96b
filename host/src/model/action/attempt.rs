//! Attempts, and their kinds. What a kind does is in `world/sim/effects.rs`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Position;

/// Something that an entity or the world tries to do, which a guard may refuse.
///
/// One that lacks a key that it needs does less, or nothing. A refusal isn't an error:
/// [`Host::apply`](crate::Host::apply) returns false.
///
/// ```
/// use petwright::{Attempt, Deed, Host, Spawn};
///
/// let mut host = Host::builder().build()?;
/// host.apply(&Spawn::new("rex", "wolf", [0.0; 3]).with("health", 8).into())?;
///
/// let mut fall = Attempt::new(Deed::Damage).on("rex");
/// fall.amount = Some(3.0);
/// let is_allowed = host.apply(&fall.into())?;
///
/// assert!(is_allowed);
/// assert_eq!(host.state("rex").unwrap()["health"].as_f64(), Some(5.0));
/// # Ok::<(), petwright::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schemars(description = "Something that an entity or the world tries to do, which a guard may refuse. \
    Keys that it lacks make it do less, or nothing.")]
pub struct Attempt {
    /// What is attempted.
    pub what: Deed,
    /// Who acts. Harm from the surroundings has none.
    pub who: Option<String>,
    /// Who suffers.
    pub target: Option<String>,
    /// The default is the world of `who` or `target`, or else the first.
    pub world: Option<String>,
    /// Where.
    pub at: Option<Position>,
    /// How much: damage, a blast's radius, the length of a push, or a number of items.
    #[schemars(range(min = 0))]
    pub amount: Option<f64>,
    /// Why, such as `fall`.
    pub cause: Option<String>,
    /// The item dropped, launched, fed or traded.
    pub item: Option<String>,
    /// The block placed.
    pub block: Option<String>,
    /// The species that it turns into.
    pub into: Option<String>,
}

/// The kinds of [`Attempt`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Deed {
    #[default]
    Target,
    Damage,
    Ignite,
    Launch,
    Fuse,
    Explode,
    Push,
    BreakBlock,
    PlaceBlock,
    DropItem,
    PickUp,
    Teleport,
    Transform,
    Despawn,
    Sound,
    Ride,
    Shear,
    Leash,
    Trade,
    Bucket,
    Dye,
    Feed,
    Haunt,
}
