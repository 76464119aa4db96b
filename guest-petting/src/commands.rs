//! The table of commands: each one's names, schema, versions, and who may run it.

use petwright_sdk::attribute::HOLDING;
use petwright_sdk::petting::protocol::{ENGINE, VERSION};
use petwright_sdk::petting::{self, Hook, Mode, Party, Petting, Reason, Rule, Source};
use petwright_sdk::service::{self, Whose};
use petwright_sdk::{Call, Command, Entity, Error, Json, Manifest, Result, json};

use self::Access::*;
use self::Versions::*;
use crate::args::{self, Args};
use crate::target::{self, Named};
use crate::{Engine, gates, hooks, registering, rules};

const ADMIN: &str = "petting.admin";

#[derive(Clone, Copy, PartialEq)]
enum Versions {
    /// No arguments at all, not even a version.
    Bare,
    /// With no version, or with 1.
    V1,
    V2,
    Both,
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Anyone,
    /// Guests, the operator, and players with the admin permission.
    Admin,
    Operator,
}

type Run = fn(&mut Engine, &mut Args, &Call) -> Result<Json>;

/// Names (the first is the usual one), what follows the version, and the rest.
struct Row(&'static [&'static str], &'static str, Versions, Access, Run);

#[rustfmt::skip]
const TABLE: &[Row] = &[
    Row(&["GetVersion"], "", Bare, Anyone, |_, _, _| Ok(VERSION.into())),
    Row(&["GetApi"], "", Bare, Anyone, |_, _, _| Ok(api())),
    Row(&["GetConstants"], "", V2, Anyone, |_, args, _| args.finish().map(|()| constants())),

    Row(&["RegisterPettableNpc"], "kind or predicate, [definition], [priority]", Both, Admin,
        |engine, args, call| done(registering::npc(args, call, &engine.species))),
    Row(&["RegisterPettablePlayer"], "predicate", Both, Admin, |_, args, _| done(registering::rule(Rule::Player, args))),
    Row(&["RegisterPettablePlayerRequirement", "RegisterPlayerRequirement"], "predicate", Both, Admin,
        |_, args, _| done(registering::rule(Rule::PlayerRequirement, args))),
    Row(&["RegisterPetHandItem"], "predicate", V2, Admin, |_, args, _| done(registering::rule(Rule::Hand, args))),
    Row(&["RegisterReachAngle"], "angle or callback, [options]", V2, Admin,
        |_, args, call| done(registering::subscribe(Hook::ReachAngle, args.angle_or_handler()?, args, call))),
    Row(&["Subscribe"], "event, handler, [options]", V2, Admin,
        |_, args, call| done(registering::subscribe(args.hook()?, args.handler()?, args, call))),
    Row(&["RegisterEvents"], "{CanPet, OnPetStart, OnPetHold, OnPetEnd}", V1, Admin, |_, args, call| done(registering::bundle(args, call))),

    Row(&["UnregisterPettableNpc"], "kind", V2, Admin, |_, args, _| done(registering::forget_kind(args))),
    Row(&["UnregisterPettableNpcRule"], "predicate", V2, Admin, |_, args, call| done(registering::forget_rule(Rule::Npc, args, call))),
    Row(&["UnregisterPettablePlayer"], "predicate", V2, Admin, |_, args, call| done(registering::forget_rule(Rule::Player, args, call))),
    Row(&["UnregisterPettablePlayerRequirement", "UnregisterPlayerRequirement"], "predicate", V2, Admin,
        |_, args, call| done(registering::forget_rule(Rule::PlayerRequirement, args, call))),
    Row(&["UnregisterPetHandItem"], "predicate", V2, Admin, |_, args, call| done(registering::forget_rule(Rule::Hand, args, call))),
    Row(&["UnregisterReachAngle"], "angle or callback, [options]", V2, Admin,
        |_, args, call| done(registering::unsubscribe(Hook::ReachAngle, args.angle_or_handler()?, args, call))),
    Row(&["Unsubscribe"], "event, handler, [options]", V2, Admin,
        |_, args, call| done(registering::unsubscribe(args.hook()?, args.handler()?, args, call))),
    Row(&["ClearOwner"], "", V2, Admin, |_, args, _| done(args.finish().and_then(|()| service::clear(Whose::Callers, ENGINE)))),

    Row(&["CanPet"], "patter, target", V2, Anyone, can_pet),
    Row(&["ApplyPet"], "patter, target, [mode], [source]", V2, Anyone, apply_pet),
    Row(&["EndPet"], "patter, target, [reason], [source]", V2, Anyone, end_pet),
    Row(&["Raise"], "event, patter, target, [mode or reason], [source]", V2, Admin, raise),
    Row(&["SetLastPetTick"], "target, tick", V2, Admin, set_last_pet_tick),

    Row(&["IsPetActive"], "[patter], target", V2, Anyone, is_pet_active),
    Row(&["GetSession"], "target", V2, Anyone, get_session),
    Row(&["GetDefinition"], "target", V2, Anyone,
        |engine, args, _| about_target(args, Json::Null, |entity, party| done(rules::definition(entity, party, &engine.species)))),
    Row(&["IsPettable"], "target", V2, Anyone,
        |engine, args, _| about_target(args, false.into(), |entity, party| Ok(rules::definition(entity, party, &engine.species)?.is_some().into()))),
    Row(&["GetTarget"], "target", V2, Anyone,
        |engine, args, _| about_target(args, Json::Null, |entity, party| target::handle(entity, party, &engine.species))),
    Row(&["GetReachAngle"], "target", V2, Anyone, |_, args, call| about_target(args, petting::ARM_ANGLE.into(),
        |_, party| done(hooks::reach_angle(&gates::petting(party, party, Source::Local, call.owner()))))),
    Row(&["GetLastPetTick"], "target", V2, Anyone, |_, args, _| about_target(args, Json::Null, |entity, _| done(gates::last_pet_tick(entity)))),
    Row(&["IsPetHand"], "patter", V2, Anyone,
        |_, args, _| about_patter(args, false.into(), |patter| done(rules::allows_item(patter.get(&HOLDING)?.as_deref())))),
    Row(&["FindTarget"], "patter", V2, Anyone, |engine, args, _| about_patter(args, Json::Null, |patter| done(rules::find_target(patter, &engine.species)))),
    Row(&["AllowsPettingItem"], "name", V2, Anyone, |_, args, _| about_name(args, |item| rules::allows_item(Some(item)))),
    Row(&["IsOwnerLoaded"], "name", V2, Anyone, |_, args, _| about_name(args, service::is_loaded)),

    Row(&["ResetWorld"], "", V2, Operator, |engine, args, _| args.finish().and_then(|()| engine.reset_world()).map(|()| true.into())),
    Row(&["Clear"], "", V2, Operator, |_, args, _| args.finish().and_then(|()| service::clear_all()).map(|_| true.into())),
];

pub fn declare(manifest: Manifest) -> Manifest {
    let names = TABLE.iter().flat_map(|Row(names, ..)| *names).chain(&["*"]);
    names.fold(manifest, |manifest, name| manifest.command(name, Command::unchecked()))
}

pub fn run(engine: &mut Engine, call: &Call) -> Result<Json> {
    let (name, given) = (call.command(), call.args::<Json>()?);
    let version = given.get(0).and_then(args::number);
    if let Some(version) = version.filter(|version| *version >= f64::from(VERSION + 1)) {
        return Err(Error::new(format!(
            "{name} asks for API version {version}, and this engine has version {VERSION}: update the petting guest"
        )));
    }
    let is_it = |Row(names, ..): &&Row| names.contains(&name);
    let is_it_respelt = |Row(names, ..): &&Row| names.iter().any(|known| args::squash(known) == args::squash(name));
    let Some(&Row(names, schema, versions, access, run)) =
        TABLE.iter().find(is_it).or_else(|| TABLE.iter().find(is_it_respelt))
    else {
        return Ok(Json::Null);
    };
    let name = if names.contains(&name) { name } else { names[0] };
    match access {
        Operator if !call.is_from_operator() => return Err(Error::denied(format!("only the operator may run {name}"))),
        Admin => require_admin(call)?,
        _ => {}
    }

    let version_slot = if matches!(versions, Bare | V1) { "" } else { "2" };
    let usage = format!(
        "{name}({})",
        [version_slot, schema].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    );
    let rest = given.as_array().into_iter().flatten().skip(version.iter().len()).cloned().collect();
    let mut args = Args::new(rest, usage, call);
    match (versions, version) {
        _ if !given.is_array() && !given.is_null() && given != json!({}) => {
            Err(args.wrong("the arguments must be an array"))
        }
        (Bare, None) => args.finish().and_then(|()| run(engine, &mut args, call)),
        (V1 | Both, None | Some(1.0)) | (V2 | Both, Some(2.0)) => run(engine, &mut args, call),
        (Bare, Some(_)) => Err(args.wrong("it takes no arguments, not even a version")),
        (V1, _) => Err(args.wrong("it is only in version 1: leave the version out, or use Subscribe")),
        _ => Err(args.wrong("the first argument must be the API version, 2")),
    }
}

fn done(result: Result<impl serde::Serialize>) -> Result<Json> {
    result.map(|value| json!(value))
}

fn require_admin(call: &Call) -> Result<()> {
    match call.player() {
        Some(player) if !player.has_permission(ADMIN)? => {
            Err(Error::denied(format!("`{}` lacks the permission `{ADMIN}`", player.label()?)))
        }
        _ => Ok(()),
    }
}

fn about_target(
    args: &mut Args,
    if_unknown: Json,
    answer: impl FnOnce(Entity, &Party) -> Result<Json>,
) -> Result<Json> {
    let target = args.target()?;
    args.finish()?;
    target.found.map_or(Ok(if_unknown), |(entity, party)| answer(entity, &party))
}

fn about_patter(args: &mut Args, if_unknown: Json, answer: impl FnOnce(Entity) -> Result<Json>) -> Result<Json> {
    let patter = args.patter()?;
    args.finish()?;
    patter.entity().map_or(Ok(if_unknown), answer)
}

fn about_name(args: &mut Args, answer: impl FnOnce(&str) -> Result<bool>) -> Result<Json> {
    let name = args.text("the name")?;
    done(args.finish().and_then(|()| answer(&name)))
}

fn can_pet(engine: &mut Engine, args: &mut Args, call: &Call) -> Result<Json> {
    let (patter, target) = (args.patter()?, args.target()?);
    done(args.finish().and_then(|()| engine.can_pet(&patter, &target, call.owner())))
}

/// A player may pet as themselves, through the gates. Anything more needs the admin permission.
fn require_own_hand(patter: &Named, is_gated: bool, call: &Call) -> Result<()> {
    if is_gated && patter.entity() == call.player() { Ok(()) } else { require_admin(call) }
}

fn apply_pet(engine: &mut Engine, args: &mut Args, call: &Call) -> Result<Json> {
    let (patter, target) = (args.patter()?, args.target()?);
    let (mode, source) = (args.choice("a mode", Mode::ALL)?, args.choice("a source", Source::ALL)?);
    args.finish()?;
    require_own_hand(&patter, (mode, source) == (Mode::Tap, Source::Local), call)?;
    done(engine.apply(&patter, &target, mode, source, call.owner()))
}

fn end_pet(engine: &mut Engine, args: &mut Args, call: &Call) -> Result<Json> {
    let (patter, target) = (args.patter()?, args.target()?);
    let (reason, source) = (args.choice("a reason", Reason::ALL)?, args.choice("a source", Source::ALL)?);
    args.finish()?;
    require_own_hand(&patter, true, call)?;
    // The other reasons are the engine's own findings, which a caller can't claim.
    let reason = if reason == Reason::Released { reason } else { Reason::Manual };
    done(engine.sessions.end(&patter, &target, reason, Some((source, call.owner()))))
}

fn raise(_: &mut Engine, args: &mut Args, call: &Call) -> Result<Json> {
    let (hook, patter, target) = (args.hook()?, args.patter()?, args.target()?);
    let (mode, reason) = match hook {
        Hook::PetEnd => (None, Some(args.choice("a reason", Reason::ALL)?)),
        _ if hook != Hook::PetStart && args.is_next_among(Source::ALL) => (None, None),
        _ => (Some(args.choice("a mode", Mode::ALL)?).filter(|_| hook == Hook::PetStart), None),
    };
    let source = args.choice("a source", Source::ALL)?;
    args.finish()?;
    let (Some(patter), Some(target)) = (patter.party(), target.party()) else { return Ok(false.into()) };
    let petting = Petting { mode, reason, ..gates::petting(patter, target, source, call.owner()) };
    match hook {
        Hook::CanPet => Ok(hooks::veto(&petting)?.is_none().into()),
        Hook::ReachAngle => done(hooks::reach_angle(&petting)),
        _ => hooks::announce(hook, &petting, &[]).map(|()| true.into()),
    }
}

fn set_last_pet_tick(_: &mut Engine, args: &mut Args, _: &Call) -> Result<Json> {
    let (target, tick) = (args.target()?, args.tick()?);
    args.finish()?;
    target.entity().map_or(Ok(Json::Null), |entity| gates::set_last_pet_tick(entity, tick).map(|()| tick.into()))
}

fn is_pet_active(engine: &mut Engine, args: &mut Args, _: &Call) -> Result<Json> {
    let (patter, target) = (args.has_patter().then(|| args.patter()).transpose()?, args.target()?);
    args.finish().map(|()| engine.sessions.latest(patter.as_ref(), &target).is_some().into())
}

fn get_session(engine: &mut Engine, args: &mut Args, call: &Call) -> Result<Json> {
    let target = args.target()?;
    args.finish()?;
    let is_known = |session: &&petting::Session| {
        session.patter.entity().ok().is_none_or(|patter| target::is_known_to(call.player(), patter))
    };
    Ok(engine.sessions.latest(None, &target).filter(is_known).map_or(Json::Null, |session| {
        json!({
            "patter": session.patter.label,
            "target": session.target.label,
            "source": session.source,
            "started_tick": session.started_tick,
            "last_refresh_tick": session.last_refresh_tick,
        })
    }))
}

fn api() -> Json {
    json!({"major": VERSION, "minor": 0, "patch": 0, "version": format!("{VERSION}.0.0"), "name": ENGINE})
}

fn constants() -> Json {
    json!({
        "range": petting::RANGE,
        "tap_cooldown": petting::TAP_COOLDOWN,
        "timeout": petting::TIMEOUT,
        "refresh": petting::REFRESH,
        "reach": petting::REACH,
        "arm_angle": petting::ARM_ANGLE,
        "morphed_arm_angle": petting::MORPHED_ARM_ANGLE,
        "priorities": {"High": petting::HIGH, "Normal": petting::NORMAL, "Low": petting::LOW},
    })
}
