//! The examples in Rust, and the docs that are made from code.

use std::collections::BTreeSet;
use std::fs::read_to_string;

use crate::support::*;

#[test]
fn each_example_passes_its_scenario_and_logs_nothing() {
    let mut passed = 0;
    for folder in std::fs::read_dir(workspace().join("examples/rust")).unwrap().map(|entry| entry.unwrap().path()) {
        let mut runner = runner();
        runner.add_guest(COMPILER.open(wasm_of(folder.file_name().unwrap().to_str().unwrap())).unwrap());
        let mut events = Vec::<petwright::Event>::new();
        let outcome =
            runner.open(folder.join("scenario.json")).unwrap_or_else(|error| panic!("{error}")).play(&mut events);
        assert!(outcome.passed(), "{}: {outcome:#?}", folder.display());
        assert_eq!(events.iter().find(|event| event.name() == "log"), None);
        passed += 1;
    }
    assert!(passed >= 3);
}

#[test]
fn each_guest_in_the_sdks_documentation_passes_its_scenario_and_logs_nothing() {
    let folder = workspace().join("sdk/src/examples");
    let names_with_extension = |extension: &str| -> BTreeSet<String> {
        let files = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name());
        files.filter_map(|file| Some(file.to_str()?.strip_suffix(extension)?.to_owned())).collect()
    };
    let guests = names_with_extension(".rs");
    let mut played = BTreeSet::new();
    for name in names_with_extension(".json") {
        let text = read_to_string(folder.join(format!("{name}.json"))).unwrap();
        let scenario: Value = serde_json::from_str(&text).unwrap();
        let mut runner = runner();
        for guest in &guests {
            if scenario["guests"].as_array().unwrap().contains(&json!(guest)) {
                runner.add_guest(COMPILER.compile(&bytes_playing("sdk-examples", &json!(guest))).unwrap());
                played.insert(guest.clone());
            }
        }
        let (outcome, trace) = play_with(&mut runner, &scenario);
        assert!(outcome.passed(), "{name}: {outcome:#?}");
        assert_eq!(trace.all(json!({"event": "log"})), Vec::<&Value>::new(), "{name}");
    }
    assert_eq!(played, guests);
}

/// The text of each fenced block of this language in a page of the manual.
fn blocks_in(page: &str, language: &str) -> Vec<String> {
    let page = read_to_string(workspace().join("docs").join(page)).unwrap();
    page.split(&format!("```{language}\n")).skip(1).map(|block| block.split("```").next().unwrap().into()).collect()
}

#[test]
fn the_guides_show_all_of_the_tested_code_and_no_other() {
    for (page, language, file) in [
        ("guide.md", "js", "js/yarn/guest.js"),
        ("guide.md", "json", "js/yarn/scenario.json"),
        ("commands.md", "js", "js/motto/guest.js"),
        ("fetch.md", "rust", "rust/fetch/src/lib.rs"),
        ("fetch.md", "json", "rust/fetch/scenario.json"),
    ] {
        let source = read_to_string(workspace().join("examples").join(file)).unwrap();
        assert!(blocks_in(page, language).concat().split_whitespace().eq(source.split_whitespace()), "{file}");
    }
}

fn json_in<const N: usize>(page: &str) -> [Value; N] {
    let values: Vec<_> = blocks_in(page, "json").iter().map(|block| serde_json::from_str(block).unwrap()).collect();
    values.try_into().unwrap()
}

#[test]
fn what_the_manual_shows_a_modder_is_accepted() {
    let [scenario, furniture, food] = json_in("extending-life.md");
    let (outcome, _) = play_with(&mut runner(), &scenario);
    assert!(outcome.passed(), "{outcome:#?}");

    let [commands, form, answer] = json_in("commands.md");
    let [looks] = json_in("looks.md");
    let opening = json!([{"life": ["add-furniture", furniture]}, {"life": ["add-food", food]}]);
    let guests = [
        COMPILER.built_in("life").unwrap(),
        modder(json!({"name": "spa", "blocks": {"spa:hammock": {}}, "items": ["spa:biscuit"]}), opening),
        modder(with(looks, with(commands, json!({"name": "farm"}))), json!([])),
        modder(json!({"name": "talents", "commands": {"spend": {}}}), json!([])),
    ];
    let mut sim = Sim::new(guests.map(|guest| (guest, json!({}))));
    let added = sim.call("life", "additions", json!({})).unwrap();
    assert_eq!([&added["furniture"][0]["name"], &added["foods"][0]["name"]], ["spa:hammock", "spa:biscuit"]);
    assert_eq!(sim.host.catalogue()["looks"]["species"]["farm:corgi"]["colours"]["belly"], "#ffffff");

    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({}));
    sim.call("talents", "obey", json!([{"dialog": ["ana", form]}])).unwrap();
    let context = sim.events().column(json!({"event": "petwright:form", "command": answer["command"]}), "context");
    assert_eq!(context, json!([answer["args"]["context"]]));
}

/// Each interface and each of its items, under the comment that documents it.
fn wit_reference() -> String {
    let mut page = String::from(
        "# WIT reference\n\nMade from the comments in [`wit/`](../wit) by `UPDATE_DOCS=1 cargo test --workspace wit_reference`.\n",
    );
    let mut files: Vec<_> =
        std::fs::read_dir(workspace().join("wit")).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort_by_key(|file| (!file.ends_with("plugin.wit"), !file.ends_with("types.wit"), file.clone()));
    for source in files.iter().map(|file| read_to_string(file).unwrap()) {
        let (mut lines, mut comment) = (source.lines(), String::new());
        while let Some(line) = lines.next() {
            let text = line.trim();
            if let Some(prose) = text.strip_prefix("///") {
                comment += &format!("{}\n", prose.trim());
            } else if let Some(name) = text.strip_prefix("interface ") {
                page += &format!("\n## `{}`\n\n{}", name.trim_matches(['%', ' ', '{']), std::mem::take(&mut comment));
            } else if !text.is_empty() && text != "}" && !text.starts_with("use ") {
                let indent = &line[..line.len() - text.len()];
                let body = lines
                    .by_ref()
                    .take(if text.ends_with('{') { usize::MAX } else { 0 })
                    .take_while(|line| *line != format!("{indent}}}"));
                let body: String =
                    body.map(|line| format!("\n{}", line.strip_prefix(indent).unwrap_or(line))).collect();
                let close = if body.is_empty() { "" } else { "\n}" };
                assert!(!comment.is_empty(), "`{text}` has no comment");
                page += &format!("\n```wit\n{text}{body}{close}\n```\n\n{}", std::mem::take(&mut comment));
            }
        }
    }
    page
}

#[test]
fn the_wit_reference_is_up_to_date() {
    let file = workspace().join("docs/wit.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&file, wit_reference()).unwrap();
    }
    assert!(read_to_string(file).unwrap() == wit_reference(), "run this test with UPDATE_DOCS=1");
}

#[test]
fn a_dog_drops_its_stick_however_a_game_of_fetch_is_cut_short() {
    let chunk = |loaded| json!({"do": "chunk", "at": [0, 0, 0], "loaded": loaded});
    let mut runner = runner();
    runner.add_guest(COMPILER.open(wasm_of("fetch")).unwrap());
    for interruption in [
        vec![json!({"do": "restart"})],
        vec![json!({"do": "reload", "guest": "fetch"})],
        vec![chunk(false), chunk(true)],
    ] {
        let mut steps = vec![
            json!({"do": "throw", "who": "ana", "to": [9.5, 0, 0.5]}),
            json!({"do": "expect", "who": "rex", "has": {"inventory": {"stick": 1}}, "within": "5s"}),
        ];
        steps.extend(interruption);
        steps.push(json!({"do": "expect", "who": "rex", "has": {"driver": "life", "inventory": {"stick": 0}}}));
        let entities = json!([
            {"id": "ana", "kind": "player", "at": [0.5, 0, 0.5], "holding": "stick"},
            {"id": "rex", "kind": "wolf", "at": [2.5, 0, 0.5], "owner": "ana"},
        ]);
        let (outcome, _) = play_with(&mut runner, &json!({"guests": ["life"], "entities": entities, "steps": steps}));
        assert!(outcome.passed(), "{steps:?}: {outcome:#?}");
    }
}
