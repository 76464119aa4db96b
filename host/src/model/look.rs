//! How a guest's species, blocks and items are drawn. A look is words from short lists, colours and a label, so
//! whatever draws one can't be handed markup.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::name::shorten;

const LONGEST_LABEL: usize = 64;

/// By the name of what each is for.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Looks {
    #[schemars(extend("maxProperties" = 256))]
    pub(crate) species: IndexMap<String, SpeciesLook>,
    #[schemars(extend("maxProperties" = 256))]
    pub(crate) blocks: IndexMap<String, ThingLook>,
    #[schemars(extend("maxProperties" = 256))]
    pub(crate) items: IndexMap<String, ThingLook>,
}

/// Defines structs of which each key may be left out, and is then left out when written too.
macro_rules! with_optional_keys {
    ($($(#[$doc:meta])* $name:ident { $($(#[$meta:meta])* $key:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct $name {
            $($(#[$meta])* #[serde(skip_serializing_if = "Option::is_none")] $key: Option<$type>,)*
        }
    )*};
}

with_optional_keys! {
    /// What it leaves out comes from the species itself, or from the one that it is like.
    SpeciesLook {
        plan: Plan,
        colours: Colours,
        #[schemars(length(max = 4))]
        markings: Vec<Marking>,
        ears: Ears,
        tail: Tail,
        legs: Legs,
        #[schemars(length(max = 4))]
        extras: Vec<Extra>,
    }

    Colours {
        coat: Colour,
        belly: Colour,
        face: Colour,
        paws: Colour,
        /// Of the points of its ears, the tip of its tail, and its fins, wings, horns and spines.
        accent: Colour,
        eyes: Colour,
    }

    /// A block's or an item's.
    ThingLook {
        /// What players call it.
        label: Label,
        colour: Colour,
        shape: Solid,
    }
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Marking {
    kind: Markings,
    colour: Colour,
}

/// Defines enums that are written as lower-case words.
macro_rules! words {
    ($($name:ident: $($word:ident)*;)*) => {$(
        #[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
        #[serde(rename_all = "lowercase")]
        enum $name { $($word),* }
    )*};
}

words! {
    Plan: Beast Bird Biped Fish Spider Grub Cube Drifter;
    Markings: Spots Stripes Saddle Blaze;
    Ears: Pointed Round Floppy Long None;
    Tail: Thin Bushy Thick Stub None;
    Legs: Short Medium Long;
    Extra: Wings Horns Spines Mane;
    Solid: Cube Slab Ball Bowl Cushion Post Stick Gem;
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(try_from = "String")]
struct Label(String);

impl TryFrom<String> for Label {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.trim().is_empty() || text.chars().count() > LONGEST_LABEL {
            return Err(format!(
                "a look's `label` has 1 to {LONGEST_LABEL} characters, unlike `{}`",
                shorten(&text, 70)
            ));
        }
        Ok(Self(text))
    }
}

/// Written `#rrggbb` or `#rgb`, and kept as the first, in lower case.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(try_from = "String")]
struct Colour(String);

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let digits = written.strip_prefix('#').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        match digits.map(str::to_ascii_lowercase) {
            Some(digits) if digits.len() == 6 => Ok(Self(format!("#{digits}"))),
            Some(digits) if digits.len() == 3 => {
                Ok(Self(format!("#{}", digits.chars().flat_map(|digit| [digit; 2]).collect::<String>())))
            }
            _ => Err(format!("a look's colour is written as `#e09a4c` is, not as `{}`", shorten(&written, 60))),
        }
    }
}
