//! Services between guests, with no petting in sight: a puppet is the provider.

use petwright::Error;

use crate::guests::{heard, obey, stage};
use crate::support::*;

pub fn between(sim: &mut Sim, guest: &str, order: Value) -> Result<Value, Error> {
    obey(sim, guest, json!([{"between": order}]))
}

fn put(topic: &str, key: &str, as_caller: bool) -> Value {
    json!({"put": {"topic": topic, "key": key, "as_caller": as_caller, "data": null}})
}

fn entries(sim: &mut Sim, guest: &str) -> Value {
    between(sim, guest, json!({"entries": "shop/stall"})).unwrap()
}

#[test]
fn a_third_party_can_offer_a_service_and_entries_wait_for_it_to_load() {
    let mut sim = stage(json!([{"name": "b", "opening": [put("shop/stall", "k", false)]}]));
    sim.host.load(puppet(json!({"name": "shop"})), json!({})).unwrap();
    sim.events();
    assert_eq!(between(&mut sim, "shop", json!({"poll": "shop/stall"})).unwrap(), json!(["asked"]));
    assert_eq!(heard(&mut sim), ["b echo asked", "b echo told"]);
}

#[test]
fn a_notice_is_not_sent_if_its_provider_traps() {
    let mut sim = stage(json!([{"name": "shop"}, {"name": "b", "opening": [put("shop/stall", "k", false)]}]));
    sim.events();
    obey(&mut sim, "shop", json!([{"between": {"poll": "shop/stall"}}, {"panic": "x"}])).unwrap_err();
    assert_eq!(heard(&mut sim), ["b echo asked", "shop start Fault"]);
}

#[test]
fn a_provider_is_never_asked_while_it_is_running() {
    let mut sim = stage(json!([{"name": "shop", "opening": [put("shop/stall", "k", false)]}]));
    sim.events();
    assert_eq!(between(&mut sim, "shop", json!({"poll": "shop/stall"})).unwrap(), json!([null]));
    assert_eq!(heard(&mut sim), ["shop echo told"]);
}

#[test]
fn nobody_can_forge_read_or_clear_anothers_entries() {
    let mut sim = stage(json!([{"name": "shop"}, {"name": "a"}, {"name": "b"}]));
    between(&mut sim, "a", put("shop/stall", "k", false)).unwrap();
    between(&mut sim, "b", json!({"request": ["shop", "obey", [{"between": put("shop/stall", "k", true)}]]})).unwrap();
    assert_eq!(
        (entries(&mut sim, "shop"), entries(&mut sim, "b")),
        (json!([["a", "k"], ["b", "k"]]), json!([["b", "k"]]))
    );

    assert_fails(between(&mut sim, "b", put("shop/stall", "x", true)), "under its own topics");
    assert_fails(sim.call_as("a", "shop", "obey", json!([])), "`a` is a loaded guest");
    assert_eq!(between(&mut sim, "b", json!("clear_all")).unwrap(), 0);
    sim.events();
    between(&mut sim, "b", json!({"request": ["shop", "obey", [{"between": "clear_all"}]]})).unwrap();
    assert_eq!(heard(&mut sim), ["b error only the operator can have everyone's entries cleared"]);
    assert_eq!(between(&mut sim, "shop", json!("clear_all")).unwrap(), 2);
}

#[test]
fn entries_keep_their_age_through_a_fault_and_a_reload_drops_those_not_renewed() {
    let part = |keys: &[&str]| json!({"name": "a", "opening": keys.iter().map(|key| put("shop/stall", key, false)).collect::<Vec<_>>()});
    let mut sim =
        stage(json!([{"name": "shop"}, part(&["x", "y"]), {"name": "b", "opening": [put("shop/stall", "z", false)]}]));
    obey(&mut sim, "a", json!([{"panic": "x"}])).unwrap_err();
    sim.host.reload(puppet(json!({"name": "a", "start": "panic"}))).unwrap_err();
    assert_eq!(entries(&mut sim, "shop"), json!([["a", "x"], ["a", "y"], ["b", "z"]]));
    sim.host.reload(puppet(part(&["y"]))).unwrap();
    assert_eq!(entries(&mut sim, "shop"), json!([["a", "y"], ["b", "z"]]));
    sim.host.unload("a").unwrap();
    assert_eq!(entries(&mut sim, "shop"), json!([["b", "z"]]));
}

#[test]
fn a_query_reads_only_what_is_published() {
    let mut sim = stage(json!([{"name": "shop"}, {"name": "b"}]));
    obey(&mut sim, "shop", json!([{"set_row": ["open/1", "tea"]}, {"set_row": ["own/1", "gin"]}])).unwrap();
    assert_eq!(between(&mut sim, "b", json!({"query": ["shop", "open/"]})).unwrap(), json!(["tea"]));
    assert_fails(between(&mut sim, "b", json!({"query": ["shop", "o"]})), "doesn't publish");
}

#[test]
fn a_request_gets_exactly_one_reply_that_says_what_became_of_it() {
    let mut sim = stage(json!([{"name": "a"}, {"name": "b"}]));
    let trap = json!(["b", "obey", [{"panic": "ow"}]]);
    for (request, reply) in [
        (json!(["b", "obey", [{"get_row": "k"}]]), "result null"),
        (json!(["a", "obey", []]), "result null"),
        (json!(["b", "oby", []]), "error unknown command `oby`; did you mean `obey`?"),
        (json!(["nobody", "obey", []]), "unavailable the guest `nobody` isn't loaded"),
        (json!(["b", "obey", "x".repeat(70_000)]), "limit the arguments are over the limit of 65536 bytes"),
        (trap.clone(), "faulted the guest `b` faulted: ow"),
        (trap.clone(), "faulted the guest `b` faulted: ow"),
        (trap.clone(), "faulted the guest `b` faulted: ow"),
        (trap, "unavailable the guest `b` is quarantined, or has stopped"),
    ] {
        sim.events();
        between(&mut sim, "a", json!({"request": request})).unwrap();
        let replies: Vec<_> = heard(&mut sim).into_iter().filter(|line| line.starts_with("a ")).collect();
        assert_eq!(replies, [format!("a {reply}")]);
    }
}

#[test]
fn a_request_can_wait_for_its_guest_to_load() {
    let mut sim = stage(json!([{"name": "a", "opening": [{"request_when_loaded": ["b", "obey", []]}]}]));
    obey(&mut sim, "a", json!([{"panic": "x"}])).unwrap_err();
    sim.events();
    sim.host.load(puppet(json!({"name": "b"})), json!({})).unwrap();
    assert_eq!(heard(&mut sim), ["b start Load", "a result null"]);
}

#[test]
fn requests_that_wait_for_a_guest_are_limited_for_each_sender_and_released_in_the_order_they_were_sent() {
    let mut sim = stage(json!([{"name": "a"}, {"name": "b"}]));
    let waiting_for = |guest: &str| json!({"between": {"request_when_loaded": [guest, "obey", []]}});
    for sender in ["b", "a", "b"] {
        obey(&mut sim, sender, json!([waiting_for("c")])).unwrap();
    }
    for _ in 0..100 {
        obey(&mut sim, "a", vec![waiting_for("absent"); 100].into()).unwrap();
    }
    sim.events();
    for sender in ["a", "b"] {
        obey(&mut sim, sender, json!([waiting_for("absent")])).unwrap();
    }
    let news = heard(&mut sim);
    let is_refusal =
        |line: &str| line.starts_with("a ") && line.ends_with("10000 requests waiting for a guest to load");
    assert!(matches!(&news[..], [line] if is_refusal(line)), "{news:?}");

    sim.host.load(puppet(json!({"name": "c"})), json!({})).unwrap();
    assert_eq!(heard(&mut sim), ["c start Load", "b result null", "a result null", "b result null"]);
}

#[test]
fn guests_that_request_each_other_without_end_are_stopped_by_a_limit() {
    for (fan, limit) in [(1, "32 requests and replies in a chain"), (3, "10000 requests in a tick")] {
        let mut sim = stage(json!([{"name": "a"}, {"name": "b"}]));
        sim.events();
        between(&mut sim, "a", json!({"rally": ["a", "b", fan]})).unwrap();
        let news = heard(&mut sim);
        assert!(!news.is_empty() && news.iter().all(|line| line.ends_with(limit)), "{:?}", news.first());
        sim.wait(2);
        assert_eq!(sim.events().0, Vec::<Value>::new());
    }
}

#[test]
fn a_guest_cannot_have_another_do_what_its_own_grants_forbid() {
    let guests = ["pets", "life", "lavae"].map(built_in).into_iter().chain([puppet(json!({"name": "b"}))]);
    let mut sim = Sim::new(guests.map(|guest| (guest, Value::Null)));
    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({"permissions": ["petwright.pet.*"], "holding": "fish"}));
    sim.spawn("rex", "wolf", [2.5, 0.0, 0.5], json!({"owner": "ana"}));
    sim.spawn("ember", "lavae", [1.5, 0.0, 0.5], json!({"owner": "ana"}));
    for (deny, wanted) in [
        (vec![petwright::Grant::Entities], json!([false, "roam", "fish"])),
        (vec![], json!([true, "stay", "cooked_fish"])),
    ] {
        let mut limits = petwright::Limits::default();
        limits.deny = deny;
        sim.host.set_limits("b", limits);
        for request in [
            json!(["pets", "select", {"player": "ana", "pet": "fox"}]),
            json!(["life", "order", {"pet": "rex", "order": "stay"}]),
            json!(["lavae", "cook", {"pet": "ember", "player": "ana"}]),
        ] {
            between(&mut sim, "b", json!({"request": request})).unwrap();
        }
        assert_eq!(json!([sim.exists("ana/pet"), sim.get("rex", "order"), sim.get("ana", "holding")]), wanted);
    }
}
