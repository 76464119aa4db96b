//! The recipe for keeping two hosts in step.

use proptest::prelude::*;

use super::*;

/// What a host sends for one of its own events. What it was sent itself is never sent back.
fn message_for(event: &Value) -> Option<(&'static str, Value)> {
    let (patter, target) = (&event["patter"], &event["target"]);
    match (event["event"].as_str()?, event["reason"].as_str()) {
        _ if event["source"] != "Local" => None,
        ("pet-start", _) => Some(("ApplyPet", json!([patter, target, event["mode"], "Synced"]))),
        ("pet-hold", _) => Some(("ApplyPet", json!([patter, target, "Hold", "Synced"]))),
        ("pet-end", _) => Some(("EndPet", json!([patter, target, "Released", "Synced"]))),
        _ => None,
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn two_hosts_on_a_channel_that_drops_and_delays_end_with_no_open_session(
        moves in prop::collection::vec((0..2_usize, 0..12), 150),
        fates in prop::collection::vec(prop::option::weighted(0.7, 0..30_u64), 64),
    ) {
        let mut hosts = [hutch(json!([])), hutch(json!([]))];
        let (mut in_flight, mut fates) = (Vec::<(u64, usize, (&str, Value))>::new(), fates.into_iter().cycle());
        let (mut balance, mut synced) = ([0; 2], 0);
        for tick in 0..250 {
            if let Some(&(side, kind)) = moves.get(tick as usize).filter(|(_, kind)| *kind < 3) {
                let (command, mode) = [("ApplyPet", "Tap"), ("ApplyPet", "Hold"), ("EndPet", "Released")][kind as usize];
                run(&mut hosts[side], command, json!([(["ana", "bo"][side]), "bun", mode]));
            }
            for (_, side, (command, args)) in in_flight.extract_if(.., |(due, ..)| *due <= tick).collect::<Vec<_>>() {
                run(&mut hosts[side], command, args);
            }
            for (side, host) in hosts.iter_mut().enumerate() {
                host.wait(1);
                for event in host.events().0 {
                    balance[side] += i32::from(event["event"] == "pet-start") - i32::from(event["event"] == "pet-end");
                    synced += usize::from(event["source"] == "Synced");
                    in_flight.extend(message_for(&event).and_then(|message| Some((tick + fates.next()??, 1 - side, message))));
                }
            }
        }
        prop_assert!(in_flight.is_empty() && synced > 0);
        prop_assert_eq!(balance, [0, 0]);
        prop_assert_eq!(hosts.map(|mut host| run(&mut host, "IsPetActive", json!(["bun"]))), [false, false]);
    }
}
