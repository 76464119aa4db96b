//! `run --report` and `run --junit`. How the page behaves is tested in a browser, in `tests/browser`.

use std::fs;
use std::io::read_to_string;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;

use crate::cli::{Watcher, folder_of, petwright};
use crate::support::*;

const HOSTILE: &str = "</script><b>x \"&' ]]> <!--";

struct Page {
    bytes: usize,
    scenarios: Vec<Value>,
}

impl Page {
    fn read(file: &Path) -> Self {
        let html = fs::read_to_string(file).unwrap();
        let data = html.split(r#"id="data">"#).nth(1).unwrap().split("</script>").next().unwrap();
        let scenarios = serde_json::from_str::<Value>(data).unwrap()["scenarios"].as_array().unwrap().clone();
        Self { bytes: html.len(), scenarios }
    }

    /// Runs one scenario, which must end with this status.
    fn of(scenario: Value, status: i32) -> Self {
        let folder = folder_of(&[("a.json", scenario)]);
        let ran = petwright(folder.path(), &["run", "a.json", "--report", "a.html"]);
        assert_eq!(ran.status, status, "{}{}", ran.stdout, ran.stderr);
        Self::read(&folder.path().join("a.html"))
    }

    fn frames(&self) -> Vec<Value> {
        let packed = BASE64_STANDARD.decode(self.scenarios[0]["frames"].as_str().unwrap()).unwrap();
        let lines = read_to_string(GzDecoder::new(&packed[..])).unwrap();
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn sampling(&self) -> &Value {
        &self.scenarios[0]["sampling"]
    }
}

fn events(frames: &[Value]) -> Trace {
    Trace(frames.iter().flat_map(|frame| frame["events"].as_array().unwrap().clone()).collect())
}

fn tour() -> Value {
    serde_json::from_slice(&fs::read(workspace().join("scenarios/tour.json")).unwrap()).unwrap()
}

/// Players far apart, each with a dog.
fn crowd(owners: usize) -> Vec<Value> {
    let players = (0..owners).map(|n| json!({"id": format!("p{n}"), "kind": "player", "at": [n * 40, 0, 0]}));
    let dogs = (0..owners)
        .map(|n| json!({"id": format!("d{n}"), "kind": "wolf", "at": [n * 40 + 2, 0, 0], "owner": format!("p{n}")}));
    players.chain(dogs).collect()
}

#[test]
fn twenty_minutes_of_a_few_pets_are_recorded_whole_in_under_5_mb() {
    let mut scenario = tour();
    scenario["worlds"]["overworld"]["cycle"] = true.into();
    scenario["steps"] = json!([scenario["steps"][0], {"do": "wait", "for": "20m"}]);
    let page = Page::of(scenario, 0);
    assert!(page.bytes < 5_000_000, "{}", page.bytes);
    assert_eq!(
        *page.sampling(),
        json!({"gap": 0, "entities": 0, "marks": 0, "terrain": false, "events": 0, "blocks": 0})
    );
    let mut ticks: Vec<_> = page.frames().iter().map(|frame| frame["tick"].as_u64().unwrap()).collect();
    ticks.dedup();
    assert_eq!(ticks, Vec::from_iter(0..=24_000));
}

#[test]
fn a_report_holds_the_traces_events_and_leaves_the_trace_as_it_was() {
    let folder = folder_of(&[("a.json", tour())]);
    let trace = |more: &[&str]| petwright(folder.path(), &[&["run", "a.json", "--trace", "-"], more].concat()).stdout;
    let traced = trace(&["--report", "a.html", "--junit", "a.xml"]);
    assert_eq!(traced, trace(&[]));

    let mut recorded = events(&Page::read(&folder.path().join("a.html")).frames()).0;
    recorded.retain(|event| event.get("tick").is_some());
    recorded.iter_mut().for_each(|event| event.as_object_mut().unwrap().retain(|key, _| !key.starts_with('$')));
    // The house is in the first frame as terrain, and the pet that goes when the host stops stays in the last.
    let lines = traced.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut expected: Vec<_> = lines.collect();
    expected.retain(|line| !(line["event"] == "block" && line["tick"] == 0 && line.get("guest").is_none()));
    expected.remove(expected.iter().rposition(|line| line["event"] == "remove" && line["id"] == "ana/pet").unwrap());
    assert_eq!(recorded, expected);
}

#[test]
fn a_crowd_is_sampled_with_pets_beside_their_owners_and_the_one_that_failed() {
    let steps = json!([{"do": "wait", "for": 20}, {"do": "expect", "who": "d9999", "has": {"health": 1}}]);
    let page = Page::of(json!({"guests": ["life"], "entities": crowd(10_000), "steps": steps}), 1);
    assert!(page.bytes < 5_000_000, "{}", page.bytes);
    let events = events(&page.frames());
    let shown = |kind| events.count(json!({"event": "state", "kind": kind}));
    assert_eq!((shown("player"), shown("wolf"), &page.sampling()["entities"]), (100, 101, &json!(19_799)));
    assert_eq!(events.count(json!({"event": "state", "id": "d9999", "kind": "wolf"})), 1);
}

#[test]
fn a_long_run_is_sampled_to_its_end_but_a_failure_is_exact() {
    let walk = |n| json!({"do": "fly", "who": format!("p{n}"), "to": [1e6, 50, n * 9973]});
    let mut steps: Vec<_> = (0..50).map(walk).collect();
    let wait = json!({"do": "wait", "for": 20_001});
    steps.extend([wait.clone(), json!({"do": "expect", "who": "p0", "near": [0, 0, 0]}), wait]);
    let page = Page::of(json!({"guests": [], "entities": crowd(50), "steps": steps}), 1);
    assert!(page.bytes < 5_000_000, "{}", page.bytes);

    let frames = page.frames();
    let ticks: Vec<_> = frames.iter().map(|frame| frame["tick"].as_u64().unwrap()).collect();
    let widest = ticks.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap();
    assert!((2..100).contains(&widest), "{widest}");
    assert_eq!((&page.sampling()["gap"], ticks.last()), (&json!(widest), Some(&40_002)));
    let marked = frames.iter().find(|frame| frame.get("marks").is_some()).unwrap();
    assert_eq!((&marked["tick"], &marked["marks"][0]["step"]), (&json!(20_001), &json!(52)));
}

#[test]
fn junit_has_a_case_for_each_scenario_and_says_what_went_wrong() {
    let name = format!("{HOSTILE}\t\n\u{1}\u{ffff}🐕");
    let rex = json!([{"id": "rex", "kind": "wolf", "name": HOSTILE}]);
    let wrong = json!([{"do": "wait", "for": 3}, {"do": "expect", "who": "rex", "has": {"name": "Rex"}}]);
    let trap =
        json!([{"do": "call", "guest": "a", "command": "obey", "args": [{"panic": "oh\u{0}no"}], "fails": "oh"}]);
    let folder = folder_of(&[
        ("all/1.json", json!({"name": name, "guests": [], "steps": []})),
        ("all/2.json", json!({"guests": [], "entities": rex, "steps": wrong})),
        ("all/3.json", json!({"name": "trap", "guests": ["../a.wasm"], "steps": trap})),
        ("all/4.json", json!({"stpes": []})),
    ]);
    fs::write(folder.path().join("a.wasm"), bytes_playing("puppet", &json!({"name": "a"}))).unwrap();
    assert_eq!(petwright(folder.path(), &["run", "all", "--junit", "a.xml", "--report", "a.html"]).status, 2);

    let xml = fs::read_to_string(folder.path().join("a.xml")).unwrap();
    let document = roxmltree::Document::parse(&xml).unwrap();
    let suite = document.root_element().first_element_child().unwrap();
    assert_eq!(["tests", "failures", "errors"].map(|key| suite.attribute(key).unwrap()), ["4", "2", "1"]);
    let cases: Vec<_> = suite.children().filter(|node| node.has_tag_name("testcase")).collect();
    let names: Vec<_> = cases.iter().map(|case| case.attribute("name").unwrap()).collect();
    assert_eq!(names, [&format!("{HOSTILE}\t\n\\u{{1}}\\u{{ffff}}🐕"), "2", "trap", "4"]);
    assert_eq!(cases[0].first_element_child(), None);
    for (case, tag, texts) in [
        (cases[1], "failure", ["step 2 failed at tick 3: wanted: rex has name", "</script><b>x"]),
        (cases[2], "failure", ["the guest a faulted at tick 0", "oh\\u{0}no"]),
        (cases[3], "error", ["4.json:1:2", "did you mean `steps`"]),
    ] {
        let trouble = case.first_element_child().unwrap();
        assert!(trouble.has_tag_name(tag) && trouble.attribute("message").unwrap().contains(texts[0]), "{xml}");
        assert!(texts.iter().all(|text| trouble.text().unwrap().contains(text)), "{xml}");
    }

    let page = Trace(Page::read(&folder.path().join("a.html")).scenarios);
    assert_eq!(page.column(json!({}), "verdict"), json!(["passed", "failed", "failed", "unusable"]));
    assert_eq!(page.0[0]["name"], name);
}

#[test]
fn a_junit_classname_splits_at_its_last_dot_into_the_folders_and_the_file() {
    let paths_and_classnames = [
        ("plain.json", "plain"),
        ("./pets/fox.json", "pets.fox"),
        ("pets//night/./owl.JSON", "pets.night.owl"),
        ("v1.2/sleeps.at.night.json", "v1_2.sleeps_at_night"),
        (".hidden/.json", "_hidden._json"),
        ("v1.2/no-extension", "v1_2.no-extension"),
        ("v1.2\\windows", "v1_2.windows"),
        ("../work/up.json", "work.up"),
    ];
    let folder = folder_of(&[]);
    let work = folder.path().join("work");
    let mut args = vec!["run", "--junit", "results.xml"];
    for (path, _) in paths_and_classnames {
        let file = work.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, r#"{"guests": [], "steps": []}"#).unwrap();
        args.push(path);
    }
    let absolute = work.join("absolute.json");
    fs::write(&absolute, "unusable").unwrap();
    args.push(absolute.to_str().unwrap());
    assert_eq!(petwright(&work, &args).status, 2);

    let xml = fs::read_to_string(work.join("results.xml")).unwrap();
    let document = roxmltree::Document::parse(&xml).unwrap();
    let classname_of = |path: &str| {
        let case = document.descendants().find(|node| node.attribute("file") == Some(path));
        case.unwrap_or_else(|| panic!("{path} isn't in {xml}")).attribute("classname").unwrap()
    };
    for (path, classname) in paths_and_classnames {
        assert_eq!(classname_of(path), classname);
    }
    let classname = classname_of(absolute.to_str().unwrap());
    assert!(classname.ends_with(".work.absolute") && !classname.split('.').any(str::is_empty), "{classname}");
}

#[test]
fn an_output_that_cant_be_written_is_refused_before_the_run_and_nothing_is_lost() {
    let folder = folder_of(&[("a.json", json!({"guests": ["./g.wasm"], "steps": []})), ("sub/locked", json!(0))]);
    fs::write(folder.path().join("g.wasm"), bytes_playing("puppet", &json!({"name": "g"}))).unwrap();
    let mut permissions = folder.path().join("sub/locked").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path().join("sub/locked"), permissions).unwrap();
    let contents = || {
        let entries = walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter().map(Result::unwrap);
        entries.map(|entry| (fs::read(entry.path()).ok(), entry.into_path())).collect::<Vec<_>>()
    };
    let before = contents();

    for (flags, complaint) in [
        ("--report sub/../a.json", "the report would overwrite an input"),
        ("--junit g.wasm", "the JUnit file would overwrite an input"),
        ("--trace g.wasm", "the trace would overwrite an input"),
        ("--store out --report out", "the report would overwrite the store"),
        ("--report out --junit ./out", "the JUnit file would overwrite the report"),
        ("--trace out --report sub/../out", "the report would overwrite the trace"),
        ("--report nowhere/out", "nowhere/out: the report can't be written: there is no such folder"),
        ("--junit sub", "sub: the JUnit file can't be written: that is a folder"),
        ("--junit new/", "that is a folder"),
        ("--report sub/locked", "the file is read-only"),
        ("--report -", "it needs a file's name"),
    ] {
        let ran = petwright(folder.path(), &["run", "a.json"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>());
        assert!(ran.stderr.contains(complaint), "{flags}: {}", ran.stderr);
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{flags}");
        assert!(contents() == before, "{flags}");
    }
}

#[test]
fn watching_replaces_both_files_whole_and_keeps_the_page_while_the_scenario_is_unusable() {
    let scenario = |name| json!({"name": name, "guests": [], "steps": []});
    let folder = folder_of(&[("a.json", scenario("first"))]);
    let [source, html, xml] = ["a.json", "a.html", "a.xml"].map(|name| folder.path().join(name));
    let mut watcher = Watcher::new(folder.path(), &["a.json", "--report", "a.html", "--junit", "a.xml"]);
    watcher.next_run();
    let reader = fs::File::open(&xml).unwrap();

    for (content, in_xml) in [(scenario("second"), r#"name="second""#), (json!({"stpes": []}), "<error")] {
        fs::write(&source, content.to_string()).unwrap();
        watcher.next_run();
        assert_eq!(Trace(Page::read(&html).scenarios).column(json!({}), "name"), json!(["second"]));
        assert!(fs::read_to_string(&xml).unwrap().contains(in_xml));
    }
    assert!(read_to_string(reader).unwrap().contains(r#"name="first""#), "a reader keeps the file that it opened");
    assert_eq!(html.metadata().unwrap().permissions(), source.metadata().unwrap().permissions());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}
