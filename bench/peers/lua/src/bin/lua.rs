//! Lua 5.4 as games usually embed it: a call for each pet, which is userdata. The userdata is made once, and a
//! pet's turn takes three methods, none of which allocates.

use bench_common::contest::{self, COLUMNS, Contender};
use bench_common::rule::{Decision, Intent, Point};
use bench_common::worker::Result;
use mlua::{AnyUserData, Function, Lua, UserData, UserDataMethods};

struct Pet {
    at: Point,
    owner: (f64, f64, f64, f64),
    decision: Decision,
}

impl Pet {
    fn decide(&mut self, intent: Intent) -> mlua::Result<()> {
        self.decision = intent.into();
        Ok(())
    }
}

impl UserData for Pet {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_method("position", |_, pet, ()| Ok(<(f64, f64, f64)>::from(pet.at)));
        methods.add_method("owner", |_, pet, ()| Ok(pet.owner));
        methods.add_method_mut("look", |_, pet, (x, y, z)| pet.decide(Intent::Look([x, y, z])));
        methods.add_method_mut("place", |_, pet, (x, y, z, yaw)| pet.decide(Intent::Place([x, y, z], yaw)));
    }
}

struct Script {
    _lua: Lua,
    follow: Function,
    pets: Vec<AnyUserData>,
}

impl Contender for Script {
    fn tick(&mut self) -> Result<()> {
        Ok(self.pets.iter().try_for_each(|pet| self.follow.call(pet))?)
    }

    fn take_decisions(&mut self) -> Result<Vec<Decision>> {
        self.pets.iter().map(|pet| Ok(std::mem::take(&mut pet.borrow_mut::<Pet>()?.decision))).collect()
    }
}

fn main() -> Result<()> {
    let lua = Lua::new();
    let follow = lua.load(include_str!("../../follow.lua")).eval()?;
    contest::serve_peer(|input| {
        let count = input.len() / COLUMNS;
        let pet = |row| {
            let [x, y, z, owner @ ..]: [f64; COLUMNS] = std::array::from_fn(|column| input[column * count + row]);
            lua.create_userdata(Pet { at: [x, y, z], owner: owner.into(), decision: Decision::default() })
        };
        Ok(Script { pets: (0..count).map(pet).collect::<mlua::Result<_>>()?, _lua: lua, follow })
    })
}
