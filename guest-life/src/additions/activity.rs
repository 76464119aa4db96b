//! An activity that another owner adds. How a pet comes to do one is in `activity/added`.

use std::cell::Cell;

use petwright_sdk::{Json, Result, Ticks, fold_name};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use super::Addable;
use super::effects::Effects;
use super::words::{Pattern, check_name, check_text, require};
use crate::doing::Doing;
use crate::needs;
use crate::units::Period;

pub const WHEN_TOPIC: &str = "life/when";
pub const LONGEST_SENTENCE: usize = 120;
/// This guest pays for testing it on all that is near.
const LONGEST_TARGET_PATTERN: usize = 512;
const LONGEST_TIME: Ticks = Ticks::seconds(3600.0);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewActivity {
    pub name: String,
    /// The default is every living pet.
    pub pets: Option<Pattern>,
    #[serde(default)]
    pub urgency: Rank,
    /// Among activities of one urgency, or of one name, the lowest number comes first. The default is 100.
    pub priority: Option<i32>,

    /// It is wanted while this need is past its threshold.
    #[schemars(extend("format" = "name"))]
    pub need: Option<String>,
    /// It is wanted only while the pet matches this.
    pub when: Option<Pattern>,
    /// It is wanted about this often.
    pub every: Option<Period>,
    /// It is wanted only if this callback says so.
    pub wants: Option<Handler>,
    /// How long after finishing it the pet leaves it alone. The default is 10 seconds.
    cooldown: Option<Ticks>,

    /// The kind of block to go to.
    #[schemars(extend("format" = "petwright:block"))]
    pub block: Option<String>,
    /// The entity to go to: the nearest that matches a pattern, or `owner`.
    pub entity: Option<Target>,
    /// Whether several pets may use the same block or entity at once.
    #[serde(default)]
    pub shared: bool,

    pub pose: Option<String>,
    pub sound: Option<String>,
    /// The default is 5 seconds.
    length: Option<Period>,
    /// What it adds to needs, little by little over its length.
    #[serde(default)]
    pub needs: Effects,
    /// Why the pet does it, such as "it is bored".
    why: Option<String>,
    /// How a timeline tells it, after the pet's id: "bats a ball of yarn".
    story: Option<String>,
    pub on_start: Option<Handler>,
    pub on_end: Option<Handler>,

    /// The tick before which no pet asks `wants`.
    #[serde(skip)]
    pub ignored_until: Cell<u64>,
}

/// What an activity may interrupt. Hunger, thirst, the toilet, pain, a walk and an order interrupt them all.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Rank {
    #[default]
    Pastime,
    Errand,
    Pressing,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Handler {
    pub callback: String,
}

#[derive(Deserialize)]
#[serde(try_from = "Json")]
pub enum Target {
    Owner,
    Matching(Json),
}

impl TryFrom<Json> for Target {
    type Error = &'static str;

    fn try_from(source: Json) -> Result<Self, Self::Error> {
        match source {
            Json::Object(_) => Ok(Self::Matching(source)),
            _ if source == "owner" => Ok(Self::Owner),
            _ => Err("`entity` is a pattern, or `owner`"),
        }
    }
}

impl JsonSchema for Target {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Target".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "object"}, {"type": "string", "enum": ["owner"]}]})
    }
}

impl Addable for NewActivity {
    const NOUN: &str = "activity";
    const MOST_PER_OWNER: usize = 16;

    fn name(&self) -> &str {
        &self.name
    }

    fn check(&self) -> Result<()> {
        check_name("name", &self.name)?;
        require(
            Doing::names().all(|name| fold_name(name) != fold_name(&self.name)),
            "a built-in activity has that name",
        )?;
        let has_reason = self.need.is_some() || self.when.is_some() || self.every.is_some() || self.wants.is_some();
        require(has_reason, "it needs `need`, `when`, `every` or `wants`, to say when it is wanted")?;
        let problem =
            "`need` is for a need that was added; for a built-in one, use `when`, as in {\"mood\": {\"max\": 40}}";
        require(self.need.as_deref().is_none_or(|need| !needs::NAMES.contains(&need)), problem)?;
        require(self.block.is_none() || self.entity.is_none(), "it may have `block` or `entity`, and not both")?;
        require(self.block.as_deref() != Some("air"), "`block` can't be `air`")?;
        if let Some(Target::Matching(pattern)) = &self.entity {
            let problem = format!("`entity` is over the limit of {LONGEST_TARGET_PATTERN} bytes");
            require(pattern.to_string().len() <= LONGEST_TARGET_PATTERN, problem)?;
        }
        self.check_words()?;
        require((Ticks::SECOND..=LONGEST_TIME).contains(&self.length()), "`length` must be from a second to an hour")?;
        self.needs.check()
    }
}

impl NewActivity {
    fn check_words(&self) -> Result<()> {
        for (key, name) in [("need", &self.need), ("pose", &self.pose), ("sound", &self.sound)] {
            name.iter().try_for_each(|name| check_name(key, name))?;
        }
        for handler in [&self.wants, &self.on_start, &self.on_end].into_iter().flatten() {
            require(!handler.callback.trim().is_empty(), "a `callback` needs a name")?;
            check_text("callback", Some(&handler.callback), 64)?;
        }
        check_text("block", self.block.as_deref(), 64)?;
        check_text("why", self.why.as_deref(), LONGEST_SENTENCE)?;
        check_text("story", self.story.as_deref(), LONGEST_SENTENCE)
    }

    pub fn length(&self) -> Ticks {
        self.length.map_or(Ticks::seconds(5.0), |length| length.0)
    }

    pub fn cooldown(&self) -> Ticks {
        self.cooldown.unwrap_or(Ticks::seconds(10.0))
    }

    pub fn why(&self) -> String {
        match (&self.why, &self.need) {
            (Some(why), _) => why.clone(),
            (None, Some(need)) => format!("its {need} calls for it"),
            (None, None) => "it feels like it".into(),
        }
    }

    pub fn story(&self) -> String {
        self.story.clone().unwrap_or_else(|| format!("starts {}", self.name))
    }
}
