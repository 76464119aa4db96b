use std::fs;
use std::io::Write;

use fastnbt::{ByteArray, Value as Nbt, nbt};
use flate2::Compression;
use flate2::write::GzEncoder;
use petwright::scenario::{Layers, Live};
use proptest::prelude::*;
use tempfile::TempDir;

use super::*;

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn plain(nbt: &Nbt) -> Vec<u8> {
    fastnbt::to_bytes(nbt).unwrap()
}

/// Two blocks east, three south and one up. The door's number, 200, takes two bytes.
fn sponge(version: i32) -> Nbt {
    let palette = nbt!({
        "minecraft:oak_slab[type=top,waterlogged=false]": 0, "minecraft:structure_void": 1, "minecraft:grass": 2,
        "minecraft:jigsaw[orientation=up_north]": 3, "minecraft:air": 4, "minecraft:oak_door[open=true]": 200,
    });
    let data = ByteArray::new(vec![0, 1, 2, 3, 4, -56, 1]);
    let last = "minecraft:snow[layers=3]";
    match version {
        3 => nbt!({"Schematic": {"Version": 3, "Width": 2_i16, "Height": 1_i16, "Length": 3_i16, "Blocks": {
            "Palette": palette, "Data": data, "BlockEntities": [{"Pos": [I; 1, 0, 1], "Data": {"final_state": last}}],
        }}}),
        _ => nbt!({
            "Version": version, "Width": 2_i16, "Height": 1_i16, "Length": 3_i16, "Offset": [I; 90, 64, 90],
            "Palette": palette, "BlockData": data, "BlockEntities": [{"Pos": [I; 1, 0, 1], "final_state": last}],
        }),
    }
}

/// The same build.
fn structure() -> Nbt {
    nbt!({
        "size": [2, 1, 3],
        "palette": [
            {"Name": "minecraft:oak_slab", "Properties": {"type": "top"}}, {"Name": "minecraft:structure_void"},
            {"Name": "minecraft:grass"}, {"Name": "minecraft:jigsaw"}, {"Name": "minecraft:air"},
            {"Name": "minecraft:oak_door", "Properties": {"open": "true"}},
        ],
        "blocks": [
            {"pos": [0, 0, 0], "state": 0}, {"pos": [1, 0, 0], "state": 1}, {"pos": [0, 0, 1], "state": 2},
            {"pos": [1, 0, 1], "state": 3, "nbt": {"final_state": "minecraft:snow[layers=3]"}},
            {"pos": [0, 0, 2], "state": 4}, {"pos": [1, 0, 2], "state": 5, "nbt": {"Items": [{"id": "x"}]}},
        ],
    })
}

/// A folder with `s/scenario.json`, which sinks the build into the ground at [10, -1, 20].
fn folder_with(build: &[u8], steps: Value) -> TempDir {
    let folder = TempDir::new().unwrap();
    let world =
        json!({"builds": [{"file": "../house", "at": [10, -1, 20]}], "blocks": [{"block": "hay", "at": [10, -1, 23]}]});
    fs::create_dir(folder.path().join("s")).unwrap();
    fs::write(folder.path().join("house"), build).unwrap();
    fs::write(
        folder.path().join("s/scenario.json"),
        json!({"guests": [], "worlds": {"w": world}, "steps": steps}).to_string(),
    )
    .unwrap();
    folder
}

fn refusal(build: &[u8]) -> Option<String> {
    runner().open(folder_with(build, json!([])).path().join("s/scenario.json")).err().map(|error| error.to_string())
}

#[test]
fn each_format_places_the_same_blocks_with_their_states() {
    let steps = [
        ([10, 20], json!({"block": "oak_slab", "type": "top"})),
        ([11, 20], json!({"block": "grass"})),
        ([10, 21], json!({"block": "short_grass"})),
        ([11, 21], json!({"block": "snow", "layers": 3})),
        ([10, 22], json!({"block": "air"})),
        ([11, 22], json!({"block": "oak_door", "open": true})),
        ([10, 23], json!({"block": "hay"})),
    ];
    let steps = json!(steps.map(|([x, z], has)| json!({"do": "expect", "at": [x, -1, z], "has": has})));
    for bytes in [sponge(2), sponge(3), structure()].iter().map(plain).flat_map(|bytes| [gzipped(&bytes), bytes]) {
        let outcome =
            runner().open(folder_with(&bytes, steps.clone()).path().join("s/scenario.json")).unwrap().play(&mut ());
        assert!(outcome.passed() && outcome.held == 7, "{outcome:#?}");
    }
}

#[test]
fn a_recording_takes_its_builds_with_it() {
    let folder = folder_with(&gzipped(&plain(&structure())), json!([]));
    let mut live = Live::open(&runner(), folder.path().join("s/scenario.json"), &Layers::default()).unwrap();
    let seen = live.take_events();
    let elsewhere = TempDir::new().unwrap();
    live.recording().save(elsewhere.path().join("day.json")).unwrap();
    drop(folder);

    let mut replayed = Vec::<petwright::Event>::new();
    runner().open(elsewhere.path().join("day.json")).unwrap().play(&mut replayed);
    assert!(seen.len() > 5);
    assert_eq!(json!(replayed), json!(seen));
}

#[test]
fn no_output_may_replace_a_build() {
    let build = plain(&structure());
    let folder = folder_with(&build, json!([]));
    let ran = crate::cli::petwright(folder.path(), &["run", "s/scenario.json", "--trace", "house"]);
    assert_eq!((ran.status, fs::read(folder.path().join("house")).unwrap()), (2, build));
}

#[test]
fn a_file_that_cannot_be_used_is_refused_with_the_cause() {
    let whole = gzipped(&plain(&sponge(2)));
    let sized =
        |size: [i32; 3], blocks: Nbt| plain(&nbt!({"size": size, "palette": [{"Name": "stone"}], "blocks": blocks}));
    let checkered = ByteArray::new((0..1_002_000).map(|cell| (cell % 2) as i8).collect());
    let (list_of_ends, deep) = (b"\x0a\0\0\x09\0\x01x\0\0\0\0\x05\0", b"\x0a\0\0".repeat(100_000));
    for (bytes, why) in [
        (plain(&nbt!({"Materials": "Alpha", "Blocks": [B; 1]})), "the old `.schematic` format"),
        (plain(&nbt!({"Version": 6, "Regions": {}})), "`.litematic`"),
        (plain(&sponge(1)), "version 1 of the Sponge format"),
        (plain(&nbt!({"Data": {}})), "neither a Sponge `.schem` nor a structure `.nbt`"),
        (b"<html>".to_vec(), "not an NBT file"),
        (Vec::new(), "not an NBT file"),
        (whole[..whole.len() - 20].to_vec(), "it is damaged"),
        (list_of_ends.to_vec(), "it is damaged"),
        (deep, "nested too deep"),
        (sized([2, 2, 2], nbt!([{"pos": [0, 2, 0], "state": 0}])), "the block at [0, 2, 0] is outside it"),
        (sized([2, 2, 2], nbt!([{"pos": [0, 0, 0], "state": 1}])), "a block isn't in its palette"),
        (
            plain(
                &nbt!({"Version": 2, "Width": 0_i16, "Height": 0_i16, "Length": 0_i16, "Palette": {}, "BlockData": [B;],
                "BlockEntities": [{}, {}]}),
            ),
            "missing field `Pos`",
        ),
        (sized([-2, -2, 2], nbt!([])), "its size is"),
        (sized([i32::MAX; 3], nbt!([])), "over the limit of 16777216"),
        (gzipped(&vec![0; 129 << 20]), "the limit of 128 MiB"),
        (
            plain(&nbt!({"Version": 2, "Width": 1000_i16, "Height": 2_i16, "Length": 501_i16,
                "Palette": {"air": 0, "stone": 1}, "BlockData": checkered})),
            "1000000 runs",
        ),
    ] {
        let error = refusal(&bytes).unwrap();
        assert!(error.contains(why) && error.contains("`../house`"), "`{why}` isn't in: {error}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_damage_to_a_file_makes_the_host_panic(format in 0..3_usize, changes in prop::collection::vec(any::<(usize, u8)>(), 1..4)) {
        let mut bytes = plain(&[sponge(2), sponge(3), structure()][format]);
        for (place, byte) in changes {
            let place = place % bytes.len();
            bytes[place] = if byte < 128 { byte % 13 } else { byte };
        }
        prop_assert!(refusal(&bytes).is_none_or(|error| error.contains("`../house`")));
    }
}
