//! Every guest in the SDK's documentation, in one build. A test picks one by writing its name into the `.wasm`.

use petwright_sdk::__private::Factory;

#[path = "../../../../../sdk/src/examples"]
mod examples {
    pub mod breeder;
    pub mod bunnies;
    pub mod dice;
    pub mod digger;
    pub mod doorman;
    pub mod firefly;
    pub mod follower;
    pub mod gardener;
    pub mod greeter;
    pub mod guardian;
    pub mod hunger;
    pub mod profile;
    pub mod runner;
    pub mod shelter;
    pub mod tally;
    pub mod weather;
}

/// After the mark comes the name, as JSON.
static PART: [u8; 32] = *b"@@part@@{}                      ";

/// What `export!` defines, except that the guest is chosen at run time.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
fn __petwright_guest() -> Factory {
    let name: &str = serde_json::from_slice(&std::hint::black_box(&PART)[8..]).expect("the part is a name");
    match name {
        "breeder" => Factory::of::<examples::breeder::Breeder>(),
        "bunnies" => Factory::of::<examples::bunnies::Bunnies>(),
        "dice" => Factory::of::<examples::dice::Dice>(),
        "digger" => Factory::of::<examples::digger::Digger>(),
        "doorman" => Factory::of::<examples::doorman::Doorman>(),
        "firefly" => Factory::of::<examples::firefly::Firefly>(),
        "follower" => Factory::of::<examples::follower::Follower>(),
        "gardener" => Factory::of::<examples::gardener::Gardener>(),
        "greeter" => Factory::of::<examples::greeter::Greeter>(),
        "guardian" => Factory::of::<examples::guardian::Guardian>(),
        "hunger" => Factory::of::<examples::hunger::Hunger>(),
        "profile" => Factory::of::<examples::profile::Profile>(),
        "runner" => Factory::of::<examples::runner::Runner>(),
        "shelter" => Factory::of::<examples::shelter::Shelter>(),
        "tally" => Factory::of::<examples::tally::Tally>(),
        "weather" => Factory::of::<examples::weather::Weather>(),
        _ => panic!("the example `{name}` isn't listed here"),
    }
}
