//! `wit/` may grow only in the ways that a compiled guest, and its source, survive.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use wit_parser::{Resolve, Type, TypeDefKind as Kind, WorldItem};

use super::fixture;
use crate::support::*;

/// What a WIT package promises, without its comments or its order.
struct Outline {
    version: [u64; 3],
    /// The shape of each type and function, by interface and name. A world is listed as an interface is.
    items: BTreeMap<(String, String), String>,
    functions: BTreeSet<(String, String)>,
    /// The interfaces that some world exports.
    exported: BTreeSet<String>,
}

impl Outline {
    fn of(folder: &Path) -> Self {
        let mut resolve = Resolve::default();
        let package = resolve.push_dir(folder).unwrap().0;
        let package = &resolve.packages[package];
        let version = package.name.version.as_ref().map(|it| [it.major, it.minor, it.patch]).unwrap();
        let mut outline = Self { version, items: [].into(), functions: [].into(), exported: [].into() };

        for (name, &interface) in &package.interfaces {
            let key = |item: &String| (name.clone(), item.clone());
            for (item, &id) in &resolve.interfaces[interface].types {
                outline.items.insert(key(item), shape(&resolve, Type::Id(id)));
            }
            for (item, function) in &resolve.interfaces[interface].functions {
                let parameters = list(&resolve, function.params.iter().map(|it| (&*it.name, Some(it.ty))));
                let result = list(&resolve, [("", function.result)]);
                outline.items.insert(key(item), format!("{:?}({parameters}) -> {result}", function.kind));
                outline.functions.insert(key(item));
            }
        }
        let name_of = |item: &WorldItem| match item {
            WorldItem::Interface { id, .. } => resolve.interfaces[*id].name.clone().unwrap(),
            other => panic!("a world holds only interfaces, not {other:?}"),
        };
        for (name, &world) in &package.worlds {
            let key = |item: String| (format!("world {name}"), item);
            let exports: BTreeSet<_> = resolve.worlds[world].exports.values().map(name_of).collect();
            outline.items.extend(resolve.worlds[world].imports.values().map(|it| (key(name_of(it)), "import".into())));
            // A guest's source would have to implement one more.
            outline.items.insert(key("exports".into()), format!("{exports:?}"));
            outline.exported.extend(exports);
        }
        outline
    }

    /// Why a guest that was written for this could not use the later one.
    fn breaks_in(&self, later: &Self) -> Vec<String> {
        let changed = self.items.iter().filter(|&(key, shape)| later.items.get(key) != Some(shape));
        let mut breaks: Vec<_> = changed.map(|((owner, item), _)| format!("{owner}.{item} has changed")).collect();
        let added: Vec<_> = later.items.keys().filter(|&key| !self.items.contains_key(key)).collect();
        let to_exports = added.iter().filter(|(interface, _)| self.exported.contains(interface));
        breaks.extend(to_exports.map(|(interface, item)| format!("{interface}.{item} is new in an export")));
        let least = if added.is_empty() { self.version } else { [self.version[0], self.version[1] + 1, 0] };
        if later.version[0] != least[0] || later.version < least {
            breaks.push(format!("the version should be {least:?}, or a later minor one"));
        }
        breaks
    }
}

/// A type with its names expanded, as the component model compares it.
fn shape(resolve: &Resolve, of: Type) -> String {
    let Type::Id(id) = of else { return format!("{of:?}") };
    let kind = &resolve.types[id].kind;
    let parts = match kind {
        Kind::Type(alias) => return shape(resolve, *alias),
        Kind::Record(record) => list(resolve, record.fields.iter().map(|field| (&*field.name, Some(field.ty)))),
        Kind::Variant(variant) => list(resolve, variant.cases.iter().map(|case| (&*case.name, case.ty))),
        Kind::Enum(choice) => list(resolve, choice.cases.iter().map(|case| (&*case.name, None))),
        Kind::Flags(flags) => list(resolve, flags.flags.iter().map(|flag| (&*flag.name, None))),
        Kind::Tuple(tuple) => list(resolve, tuple.types.iter().map(|&part| ("", Some(part)))),
        Kind::Result(result) => list(resolve, [("ok", result.ok), ("err", result.err)]),
        Kind::Option(inner) | Kind::List(inner) => shape(resolve, *inner),
        other => panic!("teach this test to compare a {}", other.as_str()),
    };
    format!("{}<{parts}>", kind.as_str())
}

fn list<'a>(resolve: &Resolve, parts: impl IntoIterator<Item = (&'a str, Option<Type>)>) -> String {
    let part = |(name, of): (_, Option<Type>)| format!("{name}: {},", of.map_or("_".into(), |of| shape(resolve, of)));
    parts.into_iter().map(part).collect()
}

fn frozen_wit() -> PathBuf {
    fixture("v1/guests/source/wit")
}

/// What is wrong with the frozen WIT once each of these texts in it is replaced.
fn breaks_after(edits: &[(&str, &str)]) -> Vec<String> {
    let folder = TempDir::new().unwrap();
    for file in fs::read_dir(frozen_wit()).unwrap().map(Result::unwrap) {
        let edited = edits.iter().fold(fs::read_to_string(file.path()).unwrap(), |text, (a, b)| text.replace(a, b));
        fs::write(folder.path().join(file.file_name()), edited).unwrap();
    }
    Outline::of(&frozen_wit()).breaks_in(&Outline::of(folder.path()))
}

#[test]
fn todays_wit_has_only_grown_from_the_frozen_one() {
    assert_eq!(Outline::of(&frozen_wit()).breaks_in(&Outline::of(&workspace().join("wit"))), [""; 0]);
}

#[test]
fn a_new_field_case_flag_or_export_is_a_break_and_a_new_import_is_not() {
    let next_version = ("@1.0.0", "@1.1.0");
    for (edit, complaint) in [
        (("is-guest: bool,", "is-guest: bool, mood: u8,"), "commands.caller has changed"),
        (("debug, info,", "trace, debug, info,"), "log.level has changed"),
        (("flag(bool),", "flag(bool), colour(u32),"), "entity.get has changed"),
        (("  driven,", "  driven, tame,"), "entity.ties has changed"),
        (("now: func() -> u64;", "now: func() -> u32;"), "world.now has changed"),
        (("consume: func();", ""), "events.consume has changed"),
        (("import sight;", ""), "world imports.sight has changed"),
        (("declare: func() -> json;", "declare: func() -> json; nap: func();"), "lifecycle.nap is new in an export"),
        (("export ticker;", "export ticker; export sight;"), "world plugin.exports has changed"),
    ] {
        let breaks = breaks_after(&[next_version, edit]);
        assert!(breaks.iter().any(|found| found == complaint), "{edit:?}: {breaks:?}");
    }

    let growth = [
        ("consume: func();", "consume: func(); record purr { pitch: f64 } hum: func(purr: purr);"),
        ("import sight;", "import sight; import smell;"),
        ("world imports {", "interface smell { sniff: func(); } interface dreamer { dream: func(); } world imports {"),
        ("world plugin {", "world dreaming { include plugin; export dreamer; } world plugin {"),
    ];
    assert_eq!(breaks_after(&[&growth[..], &[next_version]].concat()), [""; 0]);
    assert_eq!(breaks_after(&growth), ["the version should be [1, 1, 0], or a later minor one"]);
    assert_eq!(breaks_after(&[("@1.0.0", "@2.0.0")]).len(), 1);
}

#[test]
fn the_frozen_guests_have_every_export_and_their_scenario_expects_something_of_every_function() {
    let wit = Outline::of(&frozen_wit());
    let guests = ["every", "partner"].map(|name| COMPILER.open(fixture(&format!("v1/guests/{name}.wasm"))).unwrap());
    let exports = guests.map(|guest| guest.describe()["exports"].to_string()).concat();
    assert!(wit.exported.iter().all(|name| exports.contains(&format!("/{name}@1.0.0"))), "{exports}");

    // The guest reports a call under the name of the function that it called.
    let scenario = fs::read_to_string(fixture("v1/guests/every.json")).unwrap();
    let imported = wit.functions.iter().filter(|(interface, _)| !wit.exported.contains(interface));
    let keys: Vec<_> =
        imported.map(|(interface, name)| format!("\"{interface}.{}\":", name.replace('-', "_"))).collect();
    assert_eq!(keys.iter().filter(|key| !scenario.contains(*key)).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(keys.len(), 73);
}

#[test]
fn a_guest_of_another_minor_version_loads_with_its_exports_unless_it_uses_what_the_host_lacks() {
    let frozen = fs::read(fixture("v1/guests/partner.wasm")).unwrap();
    let with = |edits: &[(&str, &str)]| {
        let mut bytes = frozen.clone();
        for (old, new) in edits {
            let places: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(old.as_bytes())).collect();
            assert!(!places.is_empty(), "{old}");
            places.into_iter().for_each(|at| bytes[at..][..new.len()].copy_from_slice(new.as_bytes()));
        }
        COMPILER.compile(&bytes)
    };
    let mut sim = Sim::new([(with(&[("@1.0.0", "@1.9.0")]).unwrap(), json!({}))]);
    sim.wait(1);
    assert_eq!(sim.call("partner", "last-tick", json!({})).unwrap()["now"], 1);

    let [major, minor, patch] = Outline::of(&workspace().join("wit")).version;
    let refusal = with(&[("@1.0.0", "@1.9.0"), ("plugin/rows", "plugin/oars")]);
    assert_fails(refusal, &format!("WIT 1.9.0, which is newer than this host's {major}.{minor}.{patch}"));
}
