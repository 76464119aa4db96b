//! The built binary, as a person runs it.

use std::io::{BufRead, BufReader, Lines};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};

use tempfile::TempDir;

use crate::support::*;

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn command(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_petwright"));
    command.args(args).current_dir(folder).env("PETWRIGHT_CACHE", cache());
    command.env_remove("CLICOLOR_FORCE").env_remove("PETWRIGHT_STORE");
    command
}

pub fn petwright(folder: &Path, args: &[&str]) -> Ran {
    run_to_end(command(folder, args))
}

/// Runs it in a shell that has first done something such as `ulimit`.
#[cfg(target_os = "linux")]
pub fn petwright_after(setup: &str, folder: &Path, args: &[&str]) -> Ran {
    let mut shell = Command::new("sh");
    shell.args(["-ec", &format!(r#"{setup}; exec "$0" "$@""#), env!("CARGO_BIN_EXE_petwright")]).args(args);
    shell
        .current_dir(folder)
        .env("PETWRIGHT_CACHE", cache())
        .env_remove("CLICOLOR_FORCE")
        .env_remove("PETWRIGHT_STORE");
    run_to_end(shell)
}

fn run_to_end(mut command: Command) -> Ran {
    let output = command.output().unwrap();
    let status = output.status.code().unwrap_or_else(|| panic!("{output:?}"));
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status, stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// `petwright run --watch`, until it is dropped.
pub struct Watcher {
    child: Child,
    stderr: Lines<BufReader<ChildStderr>>,
}

impl Watcher {
    pub fn new(folder: &Path, args: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_petwright"));
        command.args(["run", "--watch"]).args(args).current_dir(folder).env("PETWRIGHT_CACHE", cache());
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        Self { stderr: BufReader::new(child.stderr.take().unwrap()).lines(), child }
    }

    /// Waits for a run to end, and returns what it wrote to stderr.
    pub fn next_run(&mut self) -> String {
        self.stderr.by_ref().map(Result::unwrap).take_while(|line| !line.starts_with("watching")).collect()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

pub fn folder_of(files: &[(&str, Value)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), content.to_string()).unwrap();
    }
    folder
}

fn lines(text: &str) -> Trace {
    Trace(text.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

fn a_pet(species: &str, steps: Value) -> Value {
    let mut all =
        vec![json!({"do": "call", "guest": "pets", "command": "select", "args": {"player": "ana", "pet": species}})];
    all.extend(steps.as_array().unwrap().clone());
    json!({"guests": ["pets"], "entities": [{"id": "ana", "kind": "player", "permissions": ["petwright.*"]}], "steps": all})
}

#[test]
fn the_readme_shows_real_output() {
    let readme = std::fs::read_to_string(workspace().join("README.md")).unwrap();
    let mut shown = readme.split("```console\n$ petwright ").skip(1).peekable();
    assert!(shown.peek().is_some());
    for block in shown {
        let (command, output) = block.split("```").next().unwrap().split_once('\n').unwrap();
        assert_eq!(petwright(workspace(), &command.split(' ').collect::<Vec<_>>()).stdout, output);
    }
    let scenario = readme.split("```json\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(crate::scenarios::scenario_files().iter().any(|file| std::fs::read_to_string(file).unwrap() == scenario));
}

#[test]
fn the_exit_status_is_the_worst_of_the_files_and_each_is_tried() {
    let folder = folder_of(&[
        ("all/a.json", json!({"stpes": []})),
        ("all/some/b.json", json!({"steps": [{"do": "expect", "who": "nobody"}]})),
        ("all/some/c.JSON", json!({"steps": []})),
        ("all/some/.hidden.json", json!(0)),
    ]);
    let run = |path| petwright(folder.path(), &["run", path]);
    assert_eq!(run("all/some/c.JSON").status, 0);
    let some = run("all/some");
    assert_eq!(some.status, 1);
    assert!(
        some.stdout.contains("step 1 failed at tick 0") && some.stdout.contains("found:  `nobody` isn't there"),
        "{}",
        some.stdout
    );
    let all = run("all");
    assert_eq!(all.status, 2);
    assert!(all.stderr.contains("a.json:1:2: unknown key `stpes`; did you mean `steps`?"), "{}", all.stderr);
    assert!(all.stdout.ends_with("scenarios: 1 passed, 2 failed\n"));
}

#[test]
fn unusable_arguments_exit_2_and_leave_files_alone() {
    let folder =
        folder_of(&[("a.json", json!({"steps": []})), ("old.jsonl", json!("kept")), ("empty/x.txt", json!(0))]);
    for (args, expected) in [
        (&["run", "b.json", "--trace", "old.jsonl"][..], "b.json: no such file; did you mean `a.json`?"),
        (&["run", "a.json", "--trace", "./a.json"], "would overwrite"),
        (&["run", "a.json", "--trace", "no/where"], "can't be written"),
        (&["run", "a.json", "--guest", "a.json"], "a.json: this is not a WebAssembly file"),
        (&["run", "a.json", "--species", "old.jsonl"], "old.jsonl:1:1: expected an object"),
        (&["run", "a.json", "--states", "0"], "--states"),
        (&["run", "a.json", "--sede", "1"], "--seed"),
        (&["run", "empty"], "no *.json"),
    ] {
        let ran = petwright(folder.path(), args);
        assert!(ran.status == 2 && ran.stderr.contains(expected), "{args:?}: {}", ran.stderr);
    }
    assert_eq!(std::fs::read_to_string(folder.path().join("old.jsonl")).unwrap(), "\"kept\"");
}

#[test]
fn a_seed_decides_the_bytes_of_the_trace() {
    let folder = folder_of(&[("a.json", a_pet("wolf", json!([{"do": "wait", "for": "2m"}])))]);
    let trace =
        |seed| petwright(folder.path(), &["run", "a.json", "--trace", "-", "--states", "20", "--seed", seed]).stdout;
    assert!(trace("1") == trace("1") && trace("1") != trace("2"));
    assert!(lines(&trace("1")).0.iter().all(|line| line["tick"].is_u64() && line["event"].is_string()));
    petwright(folder.path(), &["run", "a.json", "--trace", "out", "--states", "20", "--seed", "1"]);
    assert!(std::fs::read_to_string(folder.path().join("out")).unwrap() == trace("1"));
}

#[test]
fn a_guest_on_the_command_line_replaces_one_of_its_name_and_its_backtrace_goes_only_to_stderr() {
    let folder = folder_of(&[
        (
            "a.json",
            json!({"steps": [{"do": "call", "guest": "pets", "command": "obey", "args": [{"panic": "oops"}], "fails": ""}]}),
        ),
        (
            "in/b.json",
            json!({"guests": ["../mine.wasm"], "steps": [{"do": "call", "guest": "pets", "command": "obey"}]}),
        ),
    ]);
    std::fs::write(folder.path().join("mine.wasm"), bytes_playing("puppet", &json!({"name": "pets"}))).unwrap();
    let ran = petwright(folder.path(), &["run", "a.json", "--guest", "mine.wasm", "--trace", "-"]);
    assert_eq!(ran.status, 1);
    assert_eq!(lines(&ran.stdout).column(json!({"state": "faulted"}), "error"), json!(["oops"]));
    assert!(ran.stderr.contains("puppet.wasm!core"), "{}", ran.stderr);
    assert_eq!(petwright(folder.path(), &["run", "in/b.json"]).status, 0);
}

#[test]
fn species_tables_of_old_and_new_shapes_reach_the_menu() {
    let old = json!([
        {"id": 50, "name": "CaveSpider", "displayName": "Cave Spider", "type": "mob", "width": null, "height": null, "category": "Hostile mobs"},
        {"id": 1, "name": "minecart", "displayName": "Minecart", "type": "mob", "width": 1, "height": 1, "category": "Vehicles"},
        {"id": 2, "name": "capybara", "displayName": "Capybara", "type": "mob", "width": 1, "height": 1, "category": "Passive mobs"},
    ]);
    let new = json!([
        {"id": 1, "name": "capybara", "displayName": "Capybara", "type": "animal", "width": 1, "height": 1, "metadataKeys": ["pose"]},
        {"id": 2, "name": "cave_spider", "displayName": "Cave Spider", "type": "hostile", "width": 0.7, "height": 0.5, "category": "UNKNOWN"},
        {"id": 3, "name": "mannequin", "displayName": "Mannequin", "type": "living", "width": 0.6, "height": 1.8, "category": "Immobile"},
    ]);
    let menu = json!([{"do": "call", "guest": "pets", "command": "menu", "args": {"player": "ana"}, "returns": {"pets": [{"id": "capybara"}, {"id": "cave_spider"}]}}]);
    let folder = folder_of(&[("a.json", a_pet("capybara", menu)), ("old", old), ("new", new)]);
    for table in ["old", "new"] {
        assert_eq!(petwright(folder.path(), &["run", "a.json", "--species", table]).status, 0, "{table}");
    }
}

#[test]
fn a_users_text_cannot_drive_the_terminal() {
    let folder = folder_of(&[("a.json", json!({"name": "\u{1b}[2Jwiped", "steps": []}))]);
    assert!(petwright(folder.path(), &["run", "a.json"]).stdout.starts_with("\\u{1b}[2Jwiped"));
}

#[test]
fn schema_prints_the_schema_and_verbose_logs_to_stderr() {
    assert_eq!(
        serde_json::from_str::<Value>(&petwright(workspace(), &["schema"]).stdout).unwrap(),
        petwright::scenario::schema()
    );
    assert_eq!(petwright(workspace(), &["run", "scenarios/tour.json"]).stderr, "");
    assert!(petwright(workspace(), &["run", "-v", "scenarios/tour.json"]).stderr.contains("DEBUG"));
}

#[test]
fn check_says_what_a_guest_is_and_may_do_or_why_it_is_none() {
    let ran = petwright(workspace(), &["check", wasm_of("fetch").to_str().unwrap()]);
    for expected in ["the guest `fetch`", "exports    lifecycle", "leases", "spawn entities (spawn)"] {
        assert!(ran.status == 0 && ran.stdout.contains(expected), "{}", ran.stdout);
    }
    assert!(!ran.stdout.contains("change blocks"));
    let ran = petwright(workspace(), &["check", "README.md"]);
    assert_eq!((ran.status, ran.stderr.as_str()), (2, "error: README.md: this is not a WebAssembly file\n"));
}

#[test]
fn watch_runs_again_on_each_change_and_keeps_the_old_guest_while_its_file_is_broken() {
    let scenario = |name| json!({"name": name, "guests": ["./g.wasm"], "steps": [{"do": "expect-event", "event": "guest", "has": {"guest": "one"}}]});
    let folder = folder_of(&[("a.json", scenario("first"))]);
    let mut watcher = Watcher::new(folder.path(), &["a.json", "--trace", "-"]);
    assert!(watcher.next_run().contains("no such file"));

    let [one, two] = ["one", "two"].map(|name| bytes_playing("puppet", &json!({"name": name})));
    for (file, bytes, expected) in [
        ("g.wasm", &one[..], ["first", "passed"]),
        ("g.wasm", &two[..9000], ["last good build", "passed"]),
        ("a.json", scenario("second").to_string().as_bytes(), ["second", "passed"]),
        ("g.wasm", &two[..], ["second", "FAILED"]),
    ] {
        std::fs::write(folder.path().join(file), bytes).unwrap();
        let output = watcher.next_run();
        assert!(expected.iter().all(|text| output.contains(text)), "{output}");
    }
}

#[test]
fn an_authors_quiet_mistakes_are_pointed_out() {
    let calls = [("RegisterPettableNpc", json!([2, {"helth": 1}])), ("IsPettable", json!([2, "cow"]))];
    let steps =
        calls.map(|(command, args)| json!({"do": "call", "guest": "petting", "command": command, "args": args}));
    let folder = folder_of(&[(
        "a.json",
        json!({"guests": ["petting", "g.wasm"], "entities": [{"id": "cow", "kind": "cow"}], "steps": steps}),
    )]);
    std::fs::write(
        folder.path().join("g.wasm"),
        bytes_playing("puppet", &json!({"name": "g", "claim": [{"kind": "chiken"}, 1]})),
    )
    .unwrap();
    let output = petwright(folder.path(), &["run", "a.json"]).stdout;
    assert!(
        output.contains("`g` claims an unknown species `chiken`; did you mean `chicken`?")
            && output.contains("1 error logged"),
        "{output}"
    );
}

#[test]
fn the_binary_carries_the_tour() {
    let empty = TempDir::new().unwrap();
    let carried = petwright(empty.path(), &["run", "--tour", "--trace", "-"]);
    assert_eq!(carried.status, 0, "{}", carried.stderr);
    assert!(carried.stdout == petwright(workspace(), &["run", "scenarios/tour.json", "--trace", "-"]).stdout);
    for (args, expected) in [(&["run"][..], "<PATH>"), (&["run", "--tour", "a.json"], "cannot be used with")] {
        let ran = petwright(empty.path(), args);
        assert!(ran.status == 2 && ran.stderr.contains(expected), "{args:?}: {}", ran.stderr);
    }
}

#[test]
fn the_version_names_the_crate_and_the_wit() {
    let mut wit = wit_parser::Resolve::default();
    let (package, _) = wit.push_dir(workspace().join("wit")).unwrap();
    let expected = format!("petwright {} (WIT {})\n", env!("CARGO_PKG_VERSION"), wit.packages[package].name);
    assert_eq!(petwright(workspace(), &["--version"]).stdout, expected);
}

#[test]
fn each_shell_has_completions_and_an_unknown_one_is_refused() {
    for (shell, registration) in [
        ("zsh", "#compdef petwright"),
        ("fish", "complete -c petwright"),
        ("PowerShell", "-CommandName 'petwright'"),
        ("elvish", "arg-completer[petwright]"),
    ] {
        let ran = petwright(workspace(), &["completions", shell]);
        assert!(ran.status == 0 && ran.stdout.contains(registration) && ran.stdout.contains("tour"), "{shell}");
    }
    let ran = petwright(workspace(), &["completions", "dos"]);
    assert!(ran.status == 2 && ran.stderr.contains("possible values: bash"), "{}", ran.stderr);
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_flags_and_values() {
    // Calls the function that the script registers, as a press of Tab does.
    const TAB: &str = r#"
        eval "$SCRIPT"
        COMP_WORDS=(petwright "$@") COMP_CWORD=$#
        registered=($(complete -p petwright))
        "${registered[${#registered[@]} - 2]}" petwright "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"
        echo "${COMPREPLY[@]}"
    "#;
    let script = petwright(workspace(), &["completions", "bash"]).stdout;
    for (typed, expected) in [("sch", "schema\n"), ("run --to", "--tour\n"), ("new --lang p", "python\n")] {
        let mut bash = Command::new("bash");
        let output = bash.args(["-c", TAB, "bash"]).args(typed.split(' ')).env("SCRIPT", &script).output().unwrap();
        assert_eq!([output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()), [expected, ""]);
    }
}

#[test]
fn a_guests_last_words_cannot_forge_a_line() {
    let panic = json!({"do": "call", "guest": "b", "command": "obey", "args": [{"panic": "x\npassed: 9\r\u{202e}"}]});
    let folder = folder_of(&[("s.json", json!({"guests": ["./b.wasm"], "steps": [panic]}))]);
    std::fs::write(folder.path().join("b.wasm"), bytes_playing("puppet", &json!({"name": "b"}))).unwrap();
    let ran = petwright(folder.path(), &["run", "s.json"]);
    assert!(ran.stderr.contains(r"x\npassed: 9\r\u{202e}"), "{}", ran.stderr);
    assert!(!(ran.stderr + &ran.stdout).contains("\npassed"));
}
