//! Files as people really save them, and mistakes as people really make them.

use petwright::scenario::Runner;
use petwright::{Event, SpeciesTable};
use proptest::prelude::*;

use crate::scenarios::scenario_files;
use crate::support::*;

const CLEAN: &str = r#"{
  "seed": 3,
  "guests": ["pets"],
  "config": {"pets": {"scale": {"max": 200}, "disabled_worlds": ["the_end"]}},
  "worlds": {"overworld": {"time": "night", "blocks": [{"block": "pet_bed", "at": [4, 0, 0], "state": {"uses": 2}}]}, "the_end": {}},
  "entities": [{"id": "Zoë", "kind": "player", "at": [0.5, 0, 0.5], "permissions": ["petwright.*"], "holding": "red_dye"}],
  "steps": [
    {"do": "call", "guest": "pets", "command": "select", "args": {"player": "Zoë", "pet": "snow_golem"}},
    {"do": "call", "guest": "pets", "command": "edit", "args": {"player": "Zoë", "scale": 120}},
    {"do": "attempt", "who": "Zoë/pet", "what": "break-block", "at": [4, 0, 0]},
    {"do": "expect-event", "event": "attempt", "has": {"what": "break-block", "allowed": false}},
    {"do": "walk", "who": "Zoë", "to": [20, 0, 0]},
    {"do": "expect", "who": "Zoë/pet", "has": {"kind": "snow_golem", "scale": 120}, "for": 600}
  ]
}"#;

fn trace_of(bytes: &[u8]) -> String {
    let mut runner = runner();
    runner.set_states(50.try_into().unwrap());
    let mut events = Vec::<Event>::new();
    assert!(runner.read("a.json", bytes).unwrap_or_else(|error| panic!("{error}")).play(&mut events).passed());
    serde_json::to_string(&events).unwrap()
}

#[test]
fn a_file_gives_the_same_trace_however_it_was_saved_or_spelt() {
    let utf16 = |text: &str, encode: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(encode).collect::<Vec<_>>();
    let with_bom = format!("\u{feff}{CLEAN}");
    let respell = |pairs: &[(&str, &str)]| {
        let swap = |text: String, (from, to): &(&str, &str)| {
            if text.contains(from) { text.replace(from, to) } else { panic!("{from}") }
        };
        pairs.iter().fold(CLEAN.to_owned(), swap).into_bytes()
    };
    let clean = trace_of(CLEAN.as_bytes());
    for (variant, bytes) in [
        ("BOM", with_bom.clone().into_bytes()),
        ("UTF-16LE", utf16(&with_bom, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&with_bom, u16::to_be_bytes)),
        ("UTF-16 with no BOM", utf16(CLEAN, u16::to_le_bytes)),
        ("CRLF", respell(&[("\n", " // why\r\n")])),
        ("CR", respell(&[("\n", " // why\r")])),
        ("comments and commas", respell(&[("600}", "600, /* so */ },"), ("\"seed\"", "\"$schema\": \"s\", \"seed\"")])),
        ("notes", respell(&[("{\"", "{\"note\": \"hi\", \"")])),
        (
            "numbers",
            respell(&[
                ("120", "\"120\""),
                ("600", "\"30s\""),
                ("[20,", "[\"20.0\","),
                (": 3,", ": 3.0,"),
                (": 2}", ": \"2\"}"),
            ]),
        ),
        (
            "keys",
            respell(&[
                ("\"do\"", "\"DO\""),
                ("\"scale\"", "\"Scale\""),
                ("disabled_worlds", "Disabled Worlds"),
                ("\"uses", "\"USES"),
            ]),
        ),
        (
            "words",
            respell(&[
                ("expect-event", "Expect_Event"),
                ("break-block", "BREAK BLOCK"),
                ("select", "Select"),
                ("\"pets", "\"Pets"),
            ]),
        ),
        (
            "names",
            respell(&[
                ("snow_golem", "minecraft:Snow-Golem"),
                ("pet_bed", "Pet Bed"),
                ("red_dye", "RED-DYE"),
                ("the_end", "The End"),
            ]),
        ),
    ] {
        assert!(trace_of(&bytes) == clean, "{variant}");
    }
}

#[test]
fn a_mistake_is_named_with_its_line_its_column_and_the_nearest_word() {
    for (from, to, expected) in [
        ("\"seed\"", "\"sead\"", "2:3: unknown key `sead`; did you mean `seed`?"),
        ("\"seed\": 3", "\"seed\": 3, \"Seed\": 4", "2:14: the key `Seed` is repeated"),
        ("\"seed\": 3,", "\"seed\": 3", "2:12: not valid JSON"),
        ("\"seed\": 3", "\"seed\": -3", "2:11: -3 is under the limit of 0"),
        ("[\"pets\"]", "[\"pest\"]", "3:14: unknown guest `pest`; did you mean `pets`?"),
        ("[\"pets\"]", "[\"./mine.wasm\"]", "3:14: `./mine.wasm`: no such file"),
        ("{\"pets\": {", "{\"pet\": {", "4:14: unknown guest `pet`; did you mean `pets`?"),
        ("\"max\": 200", "\"mxa\": 200", "4:33: unknown key `mxa`; did you mean `max`?"),
        ("\"max\": 200", "\"max\": \"big\"", "4:40: expected a number, found \"big\""),
        ("\"max\": 200", "\"max\": 20", "4:32: the guest `pets` won't start: `scale.min` is more than `scale.max`"),
        (
            "[\"the_end\"]",
            "[\"teh_end\"]",
            "4:66: the guest `pets` won't start: unknown world `teh_end`; did you mean `the_end`?",
        ),
        (
            "\"disabled_worlds\": [\"the_end\"]",
            "\"exclude\": [\"wlof\"]",
            "4:58: unknown species `wlof`; did you mean `wolf`?",
        ),
        ("\"night\"", "\"nihgt\"", "5:36: unknown value `nihgt`; did you mean `night`?"),
        ("\"pet_bed\"", "\"door\"", "5:101: unknown state key `uses`; expected one of `open`"),
        ("\"player\", \"at\"", "\"plaeyr\", \"at\"", "6:38: unknown species `plaeyr`; did you mean `player`?"),
        ("\"kind\": \"player\"", "\"knid\": \"player\"", "6:30: unknown key `knid`; did you mean `kind`?"),
        ("\"holding\"", "\"holdnig\"", "6:101: unknown attribute `holdnig`; did you mean `holding`?"),
        ("\"holding\": \"red_dye\"", "\"health\": -1", "6:111: `health`: -1 is under the limit of 0"),
        (
            "\"holding\": \"red_dye\"",
            "\"owner\": \"Zoe\"",
            "6:110: no entity or `spawn` step defines the owner `Zoe`; did you mean `Zoë`?",
        ),
        ("\"red_dye\"}", "\"red_dye\"}, {\"id\": \"Zoë\", \"kind\": \"cow\"}", "6:131: the id `Zoë` is repeated"),
        ("\"walk\"", "\"wlak\"", "12:12: unknown `do` value `wlak`; did you mean `walk`?"),
        ("\"to\": [20, 0, 0]", "\"to\": [20, 0]", "12:40: expected 3 items, found 2"),
        (", \"to\": [20, 0, 0]", "", "12:5: the key `to` is missing"),
        ("\"event\": \"attempt\"", "\"event\": \"atempt\"", "11:37: unknown event `atempt`; did you mean `attempt`?"),
        ("\"allowed\"", "\"alowed\"", "11:79: unknown key `alowed`; did you mean `allowed`?"),
        (
            "\"snow_golem\", \"scale\": 120",
            "\"snow_golem\", \"scael\": 120",
            "13:70: unknown attribute `scael`; did you mean `scale`?",
        ),
        ("120}, \"for\"", "{\"mni\": 1}}, \"for\"", "13:80: unknown operator `mni`; did you mean `min`?"),
        ("600", "\"soon\"", "13:92: `soon` is not a duration"),
    ] {
        assert!(CLEAN.contains(from), "{from}");
        let error = refusal(CLEAN.replace(from, to).as_bytes());
        assert!(error.starts_with(&format!("a.json:{expected}")), "{to}: {error}");
    }
}

fn refusal(bytes: &[u8]) -> String {
    runner().read("a.json", bytes).expect_err("it should be refused").to_string()
}

#[test]
fn each_limit_is_refused_by_name() {
    let steps = |steps: Value| json!({"steps": steps}).to_string();
    let fill = json!({"do": "place", "block": "stone", "at": [0, 0, 0], "to": [3999, 1, 4000]});
    for (text, limit) in [
        ("[".repeat(100_000), "64 levels"),
        (steps(json!([{"do": "walk", "who": "a", "to": [30_000_001, 0, 0]}])), "30 million"),
        (steps(json!([fill, fill])), "64 million"),
        (steps(json!([{"do": "wait", "for": 60e6}, {"do": "wait", "for": 60e6}])), "100 million"),
        (steps(json!([{"do": "wait", "for": "1e9h"}])), "100 million"),
        (format!("{{\"steps\": [], \"entities\": [{}]}}", "0,".repeat(1_000_001)), "1 million"),
    ] {
        assert!(refusal(text.as_bytes()).contains(limit), "{limit}");
    }
    let huge = tempfile::NamedTempFile::new().unwrap();
    huge.as_file().set_len((64 << 20) + 1).unwrap();
    assert!(runner().open(huge.path()).err().unwrap().message.contains("64 MiB"));
}

#[test]
fn text_that_is_not_unicode_is_refused_rather_than_guessed_at() {
    assert_eq!(
        refusal(b"{\"name\": \"Zo\xeb\", \"steps\": []}"),
        "a.json:1:13: this isn't UTF-8 text; save the file as UTF-8"
    );
    assert_eq!(refusal(b" "), "a.json:1:1: the file is empty");
}

#[test]
fn a_block_or_item_that_is_nearly_a_declared_one_gets_a_warning() {
    let trace = check(json!({"entities": [{"id": "a", "kind": "player", "holding": "sheras"}], "steps": [
        {"do": "place", "block": "dooor", "at": [5, 0, 0]}, {"do": "place", "block": "marble", "at": [6, 0, 0]},
    ]}));
    assert_eq!(
        trace.column(json!({"event": "log", "level": "warn"}), "text"),
        json!([
            "nothing declares the item `sheras`; did you mean `shears`?",
            "nothing declares the block `dooor`; did you mean `door`?"
        ])
    );
}

#[test]
fn a_bad_species_table_is_pointed_into() {
    for (text, expected) in [
        ("[{\"name\": \"cow\",\n \"width\": \"wide\"}]", ":2:11: expected a number, found \"wide\""),
        ("[{\"nmae\": \"cow\"}]", ":1:3: unknown key `nmae`; did you mean `name`?"),
        ("[]", ":1:1: the table holds no mob"),
        ("{\"cow\": {\"hieght\": 1}}", ":1:10: unknown key `hieght`; did you mean `height`?"),
        ("{\"a\": {\"like\": \"b\"}, \"b\": {\"like\": \"a\"}}", ":1:16: `like` leads round in a circle from `a`"),
    ] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let error = SpeciesTable::open(&file).unwrap_err().to_string();
        assert!(error.ends_with(expected), "{error}");
    }
}

#[test]
fn a_file_that_is_no_guest_says_why() {
    assert_fails(COMPILER.compile(b"#!/bin/sh"), "not a WebAssembly file");
    assert_fails(COMPILER.compile(&bytes_playing("puppet", &json!({}))[..5000]), "cut short");
    assert_fails(COMPILER.compile(&wat::parse_str("(component)").unwrap()), "petwright:plugin/lifecycle");
    assert_fails(COMPILER.compile(&bytes_playing("puppet", &json!({"name": "a b"}))), "only letters");
}

/// Every value in a document, by JSON pointer.
fn pointers(value: &Value, prefix: String, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| pointers(item, format!("{prefix}/{index}"), found))
        }
        Value::Object(object) => object.iter().for_each(|(key, item)| pointers(item, format!("{prefix}/{key}"), found)),
        _ => {}
    }
    found.push(prefix);
}

fn try_to_play(runner: &mut Runner, bytes: &[u8]) {
    match runner.read("a.json", bytes) {
        Ok(run) if run.most_ticks() <= 5000 => assert_eq!(run.play(&mut ()).faults, []),
        Ok(_) => {}
        Err(error) => assert!(error.position.is_some(), "{error}"),
    }
}

#[test]
fn no_mutation_of_a_valid_scenario_panics_hangs_or_faults_a_guest() {
    let originals: Vec<Value> =
        scenario_files().iter().map(|file| serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap()).collect();
    let odd = json!([null, true, 0, -1, 0.5, 1e-300, 77, 29_999_999.9, -30_000_000, 1e300, "", "ana", "ana/pet", "item", "none", "lava",
        "§", [], {}, [0, 0, 0], [0, 200, 0], [30_000_000, 0, 30_000_000], {"min": 1}, {"not": {}}]);
    let swaps =
        prop::collection::vec((any::<prop::sample::Index>(), any::<prop::sample::Index>(), any::<bool>()), 1..4);
    proptest!(seeded(1500), |(original in prop::sample::select(originals), swaps in swaps, cut in any::<prop::sample::Index>(), byte: u8)| {
        let mut scenario = original.clone();
        for (place, source, is_own) in swaps {
            let mut places = Vec::new();
            pointers(&scenario, String::new(), &mut places);
            let value = if is_own { scenario.pointer(&places[source.index(places.len())]).unwrap() } else { source.get(odd.as_array().unwrap()) }.clone();
            *scenario.pointer_mut(&places[place.index(places.len())]).unwrap() = value;
        }
        try_to_play(&mut runner(), scenario.to_string().as_bytes());
        let mut bytes = original.to_string().into_bytes();
        *cut.get_mut(&mut bytes) = byte;
        try_to_play(&mut runner(), &bytes);
    });
}

#[test]
fn a_guest_that_is_missing_or_will_not_start_is_not_blamed_on_the_wrong_thing() {
    assert!(refusal(br#"{"steps": [{"do": "call", "guest": "goose", "command": "honk"}]}"#).contains("`--guest`"));
    let mut runner = runner();
    runner.add_guest(puppet(json!({"name": "goose", "start": "refuse"})));
    let error = runner.read("a.json", br#"{"steps": []}"#).err().unwrap();
    assert_eq!(error.to_string(), "a.json: the guest `goose` won't start: not today");
}
