//! The commands, and who may run them.

use petwright_sdk::{Call, Command, Entity, Error, Grant, Json, Manifest, Result, json, rows};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::profile::Profile;
use crate::{Pets, editor, ours, presence, safeguards};

#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Whose {
    /// The default is the player who asks.
    player: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Select {
    #[serde(flatten)]
    _whose: Whose,
    #[schemars(extend("format" = "species"))]
    pet: String,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Edit {
    #[serde(flatten)]
    _whose: Whose,
    custom_name: Option<String>,
    scale: Option<f64>,
    visible_to_others: Option<bool>,
    glowing: Option<bool>,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Nothing {}

pub fn declare(manifest: Manifest) -> Manifest {
    let changing = [
        ("dismiss", Command::args::<Whose>().description("Send your cosmetic pet away")),
        ("recall", Command::args::<Whose>().description("Bring your cosmetic pet to your side")),
        ("settings", Command::args::<Whose>().description("Open the editor for your cosmetic pet")),
        ("select", Command::args::<Select>().description("Choose a cosmetic pet")),
        ("edit", Command::args::<Edit>().description("Name, resize, hide or light up your cosmetic pet")),
        ("purge", Command::args::<Nothing>().description("Remove every cosmetic pet, if you are an admin")),
    ];
    let menu = Command::args::<Whose>().description("List the cosmetic pets that you may choose");
    let manifest = manifest.command("menu", menu);
    changing
        .into_iter()
        .fold(manifest, |manifest, (name, command)| manifest.command(name, command.grant(Grant::Entities)))
}

impl Pets {
    pub fn run(&mut self, call: &Call) -> Result<Json> {
        if call.command() == "purge" {
            self.require_admin(call)?;
            return self.purge().map(Json::from);
        }
        let player = self.subject(call)?;
        match call.command() {
            "menu" => {
                let (min, max) = editor::slider(player, &self.config)?;
                Ok(json!({"pets": self.catalogue.menu(player, &self.config)?, "scale": {"min": min, "max": max}}))
            }
            "select" => {
                let Select { pet, .. } = call.args()?;
                self.catalogue.allow(&pet, player, &self.config)?;
                let profile = Profile::choose(player, Some(&pet))?;
                self.welcome(player).map(|()| json!(profile))
            }
            "dismiss" => {
                let profile = Profile::choose(player, None)?;
                self.reconcile(player).map(|()| json!(profile))
            }
            "recall" => self.recall(player).map(|()| true.into()),
            "edit" => self.edit(player, call.args()?),
            _ => match Profile::of(player)? {
                profile if profile.is_loading => Err(Error::new("the pet's settings are still loading")),
                profile => editor::open(player, &self.config).map(|()| json!(profile)),
            },
        }
    }

    /// The player whose pet a command is about.
    fn subject(&self, call: &Call) -> Result<Entity> {
        let Some(label) = call.args::<Whose>()?.player else {
            return call.player().ok_or_else(|| Error::new(format!("`{}` needs a `player`", call.command())));
        };
        let player = presence::find_player(&label)?;
        if player != call.player() {
            self.require_admin(call)?;
        }
        player.ok_or_else(|| Error::new(format!("there is no player `{label}`")))
    }

    fn require_admin(&self, call: &Call) -> Result<()> {
        let permission = self.config.permission("admin");
        match call.player() {
            Some(asker) if !asker.has_permission(&permission)? => {
                Err(Error::denied(format!("`{}` lacks the permission `{permission}`", asker.label()?)))
            }
            _ => Ok(()),
        }
    }

    fn edit(&mut self, player: Entity, edit: Edit) -> Result<Json> {
        let name = edit.custom_name.as_deref().map(editor::clean_name).transpose()?;
        let settings = [
            ("custom_name", name.map(Json::from)),
            ("scale", edit.scale.map(Json::from)),
            ("visible_to_others", edit.visible_to_others.map(Json::from)),
            ("glowing", edit.glowing.map(Json::from)),
        ];
        let profile = Profile::change(player, settings.into_iter().filter_map(|(key, value)| Some((key, value?))))?;
        self.reconcile(player).map(|()| json!(profile))
    }

    fn purge(&mut self) -> Result<usize> {
        let mut owners: Vec<_> =
            std::mem::take(&mut self.waiting).into_keys().filter(|player| player.exists()).collect();
        for pet in Entity::all(&ours())? {
            owners.extend(presence::player_of(&pet.label()?)?);
        }
        owners.into_iter().try_for_each(|player| rows::set(&presence::purge_mark(&player.label()?), &true))?;
        safeguards::remove_all(&self.config.tagged(), "purged")
    }
}
