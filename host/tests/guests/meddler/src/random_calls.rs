//! Calls to every import, with random arguments that make enough sense to get past the first checks.

use std::cell::Cell as Shared;

use serde_json::json;

use crate::petwright::plugin::types::{Cell, Value, Vec3};
use crate::petwright::plugin::*;

const DEEDS: &str = "target damage ignite launch fuse explode push break-block place-block drop-item pick-up teleport \
    transform despawn sound ride shear leash trade bucket dye feed haunt";
const ITEMS: &str = "diamond beef arrow red_dye meddler:wand";
const BLOCKS: &str = "lava air stone food_bowl meddler:mat";
const SPECIES: &str = "creeper wither snow_golem chicken wolf meddler:imp";
const PATTERNS: [&str; 4] = ["{}", r#"{"kind": "player"}"#, r#"{"kind": "wolf"}"#, r#"{"driver": "meddler"}"#];
const TOPICS: &str = "meddler/news life/news";

struct Dice(Shared<u64>);

impl Dice {
    /// SplitMix64.
    fn below(&self, limit: usize) -> usize {
        self.0.set(self.0.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mut bits = self.0.get();
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) % limit as u64) as usize
    }

    fn flag(&self) -> bool {
        self.below(2) == 0
    }

    fn number(&self) -> f64 {
        [0.0, 1.0, 5.0, 64.0][self.below(4)]
    }

    fn word(&self, words: &'static str) -> &'static str {
        let words: Vec<_> = words.split_whitespace().collect();
        words[self.below(words.len())]
    }

    fn pattern(&self) -> &'static str {
        PATTERNS[self.below(PATTERNS.len())]
    }

    /// Half the time it is one that this guest drives, since the host lets it do most with those.
    fn entity(&self) -> u64 {
        let ids = entity::all(if self.flag() { PATTERNS[3] } else { PATTERNS[0] }).unwrap();
        if ids.is_empty() { 0 } else { ids[self.below(ids.len())] }
    }

    fn maybe_entity(&self) -> Option<u64> {
        self.flag().then(|| self.entity())
    }

    fn cell(&self) -> Cell {
        Cell { x: self.below(9) as i32 - 4, y: self.below(3) as i32 - 1, z: self.below(9) as i32 - 4 }
    }

    fn point(&self) -> Vec3 {
        let cell = self.cell();
        Vec3 { x: f64::from(cell.x) + 0.5, y: cell.y.max(0).into(), z: f64::from(cell.z) + 0.5 }
    }

    fn attribute_and_value(&self) -> (u32, Value) {
        let (names, value) = match self.below(7) {
            0 => ("burning baby glowing persistent collides online vanished", Value::Flag(self.flag())),
            1 | 2 => ("health hunger energy scale count temperature meddler:mark", Value::Number(self.number())),
            3 => ("name item holding dye team", Value::Text(self.word(ITEMS).into())),
            4 => ("owner riding leash", Value::Entity(self.entity())),
            5 => ("inventory", Value::Counts(vec![(self.word(ITEMS).into(), 64)])),
            _ => ("owner hunger tags permissions tied_to inventory", Value::None),
        };
        (entity::attribute(self.word(names)).unwrap(), value)
    }

    fn details(&self) -> String {
        let at = self.point();
        let mut details = json!({"amount": self.number(), "at": [at.x, at.y, at.z], "item": self.word(ITEMS)});
        details["block"] = self.word(BLOCKS).into();
        details["into"] = self.word(SPECIES).into();
        details.to_string()
    }

    fn intent(&self) -> Vec<u8> {
        let at = self.point();
        [self.below(5) as f64, self.entity() as f64, at.x, at.y, at.z, 4.0, 1.0].map(f64::to_le_bytes).concat()
    }

    fn whose(&self) -> registry::Whose {
        if self.flag() { registry::Whose::Own } else { registry::Whose::Callers }
    }
}

/// An import's name, and a call to it.
type Import = (&'static str, fn(&Dice));

macro_rules! imports {
    ($dice:ident; $($interface:ident::$function:ident($($argument:expr),*);)*) => {
        &[$((concat!(stringify!($interface), ".", stringify!($function)), |$dice: &Dice| {
            let _ = ($dice, $interface::$function($($argument),*));
        })),*]
    };
}

/// These have the most ways to go wrong, so they get half of the calls.
const CHANGES: &[Import] = &[
    ("entity.set", |dice| {
        let (attribute, value) = dice.attribute_and_value();
        let _ = entity::set(dice.entity(), attribute, &value);
    }),
    ("world.attempt", |dice| {
        let _ = world::attempt(dice.word(DEEDS), dice.maybe_entity(), dice.maybe_entity(), &dice.details());
    }),
];

const OTHERS: &[Import] = imports! { dice;
    entity::attribute("health");
    entity::get(dice.entity(), dice.attribute_and_value().0);
    entity::find("rex");
    entity::label(dice.entity());
    entity::kind(dice.entity());
    entity::body_of(dice.entity());
    entity::matches(dice.entity(), dice.pattern());
    entity::all(dice.pattern());
    entity::nearest(0, dice.point(), dice.number(), dice.pattern(), 4);
    entity::has_permission(dice.entity(), "a");
    entity::spawn("new", dice.word(SPECIES), 0, dice.point(), &[dice.attribute_and_value()], entity::Ties::DRIVEN);
    entity::remove(dice.entity(), "meddled");
    entity::give(dice.entity(), dice.word(ITEMS), dice.number() as i32 - 1);
    leases::take(dice.entity(), -1000, 100);
    leases::give_back(dice.entity());
    leases::insist(dice.entity(), dice.flag().then_some(-1000));
    motion::go(dice.entity(), dice.point(), 4.0, 0.5);
    motion::halt(dice.entity());
    motion::look(dice.entity(), dice.point());
    motion::place(dice.entity(), dice.point(), dice.number());
    motion::steer(&dice.intent());
    motion::teleport(dice.entity(), 0, dice.point());
    motion::is_clear(dice.entity(), dice.point());
    motion::nearest_reachable(dice.entity(), &[dice.point()], 1.0);
    motion::spot_beside(dice.entity(), dice.point(), motion::Footprint { width: 1.0, height: 1.0, airborne: false });
    motion::foothold(dice.entity(), dice.point());
    motion::hazard(dice.entity(), dice.point());
    motion::nearest_safe(dice.entity(), dice.point(), 4.0, dice.flag());
    motion::leap(dice.entity(), dice.point());
    motion::nearest_outdoors(dice.entity(), &["grass".into()], dice.point(), 4.0);
    registry::put(dice.whose(), dice.word(TOPICS), "k", 0, Some(dice.pattern()), "{}");
    registry::remove(dice.whose(), dice.word(TOPICS), "k");
    registry::clear(dice.whose(), dice.word("meddler petting"));
    registry::clear_all();
    registry::entries(dice.word(TOPICS));
    registry::is_loaded("life");
    registry::holds_for(dice.below(9) as u64, dice.entity());
    registry::holds_for_value(dice.below(9) as u64, "1");
    registry::ask(dice.below(9) as u64, "x", "1");
    registry::notify(&[registry::Recipient::Callback((dice.below(9) as u64, "x".into()))], "1");
    requests::send("life", "order", r#"{"pet": "rex", "order": "stay"}"#);
    requests::send_when_loaded("pets", "select", r#"{"player": "ana", "pet": "cat"}"#);
    requests::query("petting", "");
    sight::in_line(dice.entity(), dice.number());
    rows::get("k");
    rows::set("k", dice.flag().then_some("v"));
    rows::scan("");
    store::get("k");
    store::merge("k", "{}");
    store::put("k", Some("v"), 0);
    store::unwatch("k");
    tables::open(dice.pattern(), &["id".into()]);
    tables::skip(dice.entity(), 1000);
    events::listen(dice.word("used appeared attempted:damage"), dice.pattern());
    events::consume();
    events::emit("meddled", "{}");
    events::sound(dice.entity(), "boo");
    events::particle(dice.entity(), "smoke");
    events::message(dice.entity(), "k", "boo");
    events::dialog(dice.entity(), "[]");
    rules::guard(dice.word("a b"), &["damage".into(), dice.word(DEEDS).into()], rules::Role::Target, dice.pattern());
    rules::unguard(dice.word("a b"));
    log::write(log::Level::Debug, "boo");
    log::last_words("boo");
    world::now();
    world::random();
    world::names();
    world::sky(0);
    world::species();
    world::block(0, dice.cell());
    world::set_block(0, dice.cell(), dice.word(BLOCKS), "");
    world::find_blocks(0, dice.point(), 4.0, &["stone".into()], 4);
    world::block_matches(0, dice.cell(), &["#soil".into()]);
    world::item_matches("beef", &["#food".into()]);
    world::is_under_sky(0, dice.cell());
};

/// Returns the name of each import that it called.
pub fn make(seed: u64, count: u64) -> Vec<&'static str> {
    let dice = Dice(seed.into());
    let mut called = Vec::new();
    for _ in 0..count {
        let imports = if dice.flag() { CHANGES } else { OTHERS };
        let (name, call) = imports[dice.below(imports.len())];
        call(&dice);
        called.push(name);
    }
    called
}
