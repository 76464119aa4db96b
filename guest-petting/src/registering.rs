//! The commands that make and remove entries. The host stamps each with the caller as its owner.

use petwright_sdk::petting::protocol::{self, Handler, KIND_KEY, Terms};
use petwright_sdk::petting::{Definition, Hook, NORMAL, Rule};
use petwright_sdk::service::{self, Entry, Registration, Whose::Callers};
use petwright_sdk::world::Species;
use petwright_sdk::{Call, Result, fold_name, json, log};

use crate::args::{Args, Options, Test};

pub fn npc(args: &mut Args, call: &Call, table: &[Species]) -> Result<bool> {
    if !args.is_text_next() {
        let (test, definition, priority) = (args.predicate()?, args.definition()?, args.priority()?);
        return args.finish().and_then(|()| put_rule(Rule::Npc, test, Some(definition), priority));
    }
    let (kind, definition, priority) = (fold_name(&args.text("the kind")?), args.definition()?, args.priority()?);
    args.finish()?;
    protocol::put_kind(Callers, Some(call.owner()), &kind, definition, priority)
        .map_err(|error| args.wrong(&error.to_string()))?;
    // The guest that adds it may simply not be loaded yet.
    if table.iter().all(|species| species.id != kind) {
        log::warn(&format!("`{}` made `{kind}` pettable, but there is no such species yet", call.owner()));
    }
    Ok(true)
}

pub fn forget_kind(args: &mut Args) -> Result<bool> {
    let topic = protocol::kind_topic(&args.text("the kind")?);
    args.finish().and_then(|()| service::remove(Callers, &topic, KIND_KEY))
}

pub fn rule(rule: Rule, args: &mut Args) -> Result<bool> {
    let test = args.predicate()?;
    args.finish().and_then(|()| put_rule(rule, test, None, NORMAL))
}

fn put_rule(rule: Rule, test: Test, definition: Option<Definition>, priority: i32) -> Result<bool> {
    let (key, terms) =
        (format!("{}{priority}", test.key()), Terms { predicate: test.callback, definition, ..Terms::default() });
    Registration { topic: rule.topic(), key, priority, condition: test.pattern, data: json!(terms) }
        .put(Callers)
        .map(|()| true)
}

pub fn forget_rule(rule: Rule, args: &mut Args, call: &Call) -> Result<bool> {
    let test = args.predicate()?;
    // All that was registered may be given again, though the predicate is enough.
    let priority = if rule == Rule::Npc { args.definition().and(args.priority())? } else { NORMAL };
    args.finish()?;
    let (topic, predicate) = (rule.topic(), test.key());
    let equals = owned(&topic, call)?.into_iter().filter(|entry| entry.key.starts_with(&predicate));
    let chosen = equals.max_by_key(|entry| (entry.priority == priority, entry.id));
    chosen.map_or(Ok(false), |entry| service::remove(Callers, &topic, &entry.key))
}

pub fn subscribe(hook: Hook, handler: Handler, args: &mut Args, call: &Call) -> Result<bool> {
    let options = args.options()?;
    args.finish().and_then(|()| put_handler(hook, handler, options, false, call))
}

pub fn bundle(args: &mut Args, call: &Call) -> Result<bool> {
    let handlers = args.bundle()?;
    args.finish()?;
    for (hook, handler) in handlers {
        put_handler(
            hook,
            handler,
            Options { priority: NORMAL, target_kind: None, filter: Test::default() },
            true,
            call,
        )?;
    }
    Ok(true)
}

fn put_handler(hook: Hook, handler: Handler, options: Options, is_bundled: bool, call: &Call) -> Result<bool> {
    let mut key = options_key(&options) + &json!([handler, is_bundled]).to_string();
    // A guest subscribes again each time it starts, which must replace. Anyone else means a second handler.
    if !call.is_from_guest() {
        key += &owned(&hook.topic(), call)?.iter().map(|entry| entry.id).max().unwrap_or(0).to_string();
    }
    let Options { priority, target_kind, filter } = options;
    let terms = Terms { predicate: filter.callback, handler, target_kind, is_bundled, definition: None };
    Registration { topic: hook.topic(), key, priority, condition: filter.pattern, data: json!(terms) }
        .put(Callers)
        .map(|()| true)
}

fn options_key(options: &Options) -> String {
    json!([options.priority, options.target_kind, options.filter.key()]).to_string()
}

fn owned(topic: &str, call: &Call) -> Result<Vec<Entry<Terms>>> {
    Ok(service::entries(topic)?.into_iter().filter(|entry| entry.owner == call.owner()).collect())
}

/// Takes out one equal handler: the newest, of those with these options if there are any.
pub fn unsubscribe(hook: Hook, handler: Handler, args: &mut Args, call: &Call) -> Result<bool> {
    let options = options_key(&args.options()?);
    args.finish()?;
    let equals =
        owned(&hook.topic(), call)?.into_iter().filter(|entry| entry.data.handler == handler && !entry.data.is_bundled);
    let chosen = equals.max_by_key(|entry| (entry.key.starts_with(&options), entry.id));
    chosen.map_or(Ok(false), |entry| service::remove(Callers, &hook.topic(), &entry.key))
}
