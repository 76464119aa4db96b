//! What other languages' runtimes need of the host: WASI, and tables as bytes.

use petwright::{Error, Host, Plugin};

use crate::support::*;

const SOURCE: &str = include_str!("../languages/wasi.wat");

fn compile(source: &str) -> Result<Plugin, Error> {
    COMPILER.compile(&wat::parse_str(source).unwrap())
}

/// `early` runs while it is instantiated and while it declares itself. `$print` writes parts of `text`.
fn source(text: &str, early: &str, tick: &str) -> String {
    SOURCE.replace("{text}", text).replace("{early}", early).replace("{tick}", tick)
}

fn ticking(text: &str, tick: &str) -> Sim {
    Sim::new([(compile(&source(text, "", tick)).unwrap(), Value::Null)])
}

/// From inside a tokio task, where a WASI that blocked on a runtime of its own would panic.
fn after(ticks: u64, mut sim: Sim) -> Trace {
    in_a_tokio_task(move || {
        sim.wait(ticks);
        sim.events()
    })
}

#[track_caller]
fn printed(trace: &Trace) -> Value {
    assert_eq!(trace.column(json!({"state": "faulted"}), "error"), json!([]));
    trace.column(json!({"event": "log", "guest": "hand"}), "text")
}

#[track_caller]
fn fault_of(text: &str, tick: &str) -> String {
    let trace = after(1, ticking(text, tick));
    trace.column(json!({"guest": "hand", "state": "faulted"}), "error")[0].as_str().expect("a fault").into()
}

fn print(stream: &str, from: u32, length: u32) -> String {
    format!("(call $print (global.get ${stream}) (i32.const {from}) (i32.const {length}))")
}

#[test]
fn output_reaches_the_log_a_line_at_a_time() {
    let tick = [print("out", 0, 2), print("err", 15, 5), print("out", 2, 13)].concat();
    let trace = after(1, ticking(r"one\r\n\ntw\ff\nthreeoops\n", &tick));
    assert_eq!(printed(&trace), json!(["oops", "one", "tw\u{fffd}", "three"]));
    assert_eq!(trace.column(json!({"event": "log"}), "level"), json!(["warn", "info", "info", "info"]));
}

#[test]
fn a_long_line_is_cut_and_an_endless_one_runs_out_of_fuel() {
    let fill = "(memory.fill (i32.const 256) (i32.const 97) (i32.const 500000))";
    let write = print("out", 0, 500_000);
    assert_eq!(printed(&after(1, ticking("", &format!("{fill} {write} {write}")))), json!(["a".repeat(4096)]));
    assert!(fault_of("", &format!("{fill} (loop {write} (br 0))")).contains("fuel limit"));
}

#[test]
fn an_abort_gives_that_calls_stderr_as_its_reason() {
    let (text, complain) = (r"ValueError: no bowl\n", print("err", 0, 20));
    assert_eq!(fault_of(text, &format!("{complain} unreachable")), "ValueError: no bowl");
    assert!(fault_of(text, &format!("{complain} (drop (i32.load (i32.const -4)))")).contains("out of bounds"));

    let later = format!("(if (i64.gt_u (local.get 0) (i64.const 1)) (then unreachable)) {complain}");
    let errors = after(2, ticking(text, &later)).column(json!({"state": "faulted"}), "error");
    assert!(errors[0].as_str().unwrap().contains("unreachable"), "{errors}");
}

#[test]
fn sleeping_for_a_century_returns_at_once_and_moves_the_monotonic_clock_on() {
    let tick = "(i32.store (i32.const 80) (call $timer (i64.const 3155760000000000000)))
        (call $block (i32.load (i32.const 80)))
        (call $poll (i32.const 80) (i32.const 1) (i32.const 64))
        (call $say (i64.load32_u (i32.const 68)))
        (call $say (call $now))";
    assert_eq!(printed(&after(2, ticking("", tick))), json!(["1", "3155760000050000001", "1", "6311520000100000001"]));
}

#[test]
fn the_monotonic_clock_is_game_time_and_never_zero() {
    let early = "(if (i64.eqz (call $now)) (then unreachable))";
    let sim = Sim::new([(compile(&source("", early, "(call $say (call $now))")).unwrap(), Value::Null)]);
    assert_eq!(printed(&after(2, sim)), json!(["50000001", "100000001"]));
}

#[test]
fn a_poll_waits_for_the_first_timer_only() {
    let tick = "(i32.store (i32.const 80) (call $timer (i64.const 900))) (i32.store (i32.const 84) (call $timer (i64.const 20)))
        (call $poll (i32.const 80) (i32.const 2) (i32.const 64))
        (call $say (i64.load32_u (i32.load (i32.const 64)))) (call $say (i64.load32_u (i32.const 68))) (call $say (call $now))";
    assert_eq!(printed(&after(1, ticking("", tick))), json!(["1", "1", "50000021"]));
}

#[test]
fn sleeping_for_ever_runs_out_of_fuel() {
    let tick =
        "(i32.store (i32.const 80) (call $timer (i64.const -1))) (loop (call $block (i32.load (i32.const 80))) (br 0))";
    assert!(fault_of("", tick).contains("fuel limit"));
}

#[test]
fn waiting_for_the_clock_or_for_nothing_is_a_fault() {
    let until_later = "(loop (br_if 0 (i64.lt_u (call $now) (i64.const 1000000000))))";
    assert!(fault_of("", until_later).contains("fuel limit"));
    assert!(fault_of("", "(call $poll (i32.const 80) (i32.const 0) (i32.const 64))").contains("polled nothing"));
}

#[test]
fn there_is_no_folder_variable_or_socket() {
    let tick = "(i64.store (i32.const 80) (i64.const -1)) (call $folders (i32.const 80)) (call $say (i64.load32_u (i32.const 84)))
        (i64.store (i32.const 80) (i64.const -1)) (call $variables (i32.const 80)) (call $say (i64.load32_u (i32.const 84)))
        (call $socket (i32.const 0) (i32.const 80))
        (call $say (i64.load8_u (i32.const 80))) (call $say (i64.load8_u (i32.const 84)))";
    let (is_error, access_denied) = ("1", "1");
    assert_eq!(printed(&after(1, ticking("", tick))), json!(["0", "0", is_error, access_denied]));

    let fault = fault_of("", "(drop (call $headers))");
    assert!(fault.contains("`wasi:http/types`") && fault.contains("no files, network or environment"), "{fault}");
}

#[test]
fn a_guest_that_sleeps_or_reaches_out_disturbs_no_other() {
    for (tick, is_fault) in [
        ("(call $block (call $timer (i64.const 3155760000000000000)))", false),
        ("(call $folders (i32.const 80)) (call $socket (i32.const 0) (i32.const 80))", false),
        ("(drop (call $headers))", true),
    ] {
        let plugin = compile(&source("", "", tick)).unwrap();
        let (_, complaints) = crate::containment::beside_the_built_in(&plugin, Value::Null, Default::default());
        assert_eq!(complaints.contains("faulted"), is_fault, "{complaints}");
    }
}

#[test]
fn randomness_follows_the_seed() {
    let tick = "(call $say (call $random))
        (call $random-bytes (i64.const 11) (i32.const 80))
        (call $say (i64.load (i32.load (i32.const 80)))) (call $say (i64.load32_u (i32.const 84)))";
    let plugin = compile(&source("", "", tick)).unwrap();
    let with_seed = |seed| {
        let host = Host::builder().seed(seed).guest(plugin.clone(), Value::Null).build().unwrap();
        printed(&after(1, Sim { host }))
    };
    let (first, other) = (with_seed(1), with_seed(2));
    assert_eq!(first, with_seed(1));
    assert!(first[0] != other[0] && first[1] != other[1] && first[0] != first[1], "{first} {other}");
    assert_eq!(first[2], "11");
}

#[test]
fn handles_and_random_bytes_are_limited() {
    assert!(fault_of("", "(loop (drop (call $timer (i64.const 1))) (br 0))").contains("1024 open WASI handles"));
    assert!(fault_of("", "(loop (call $drop (call $timer (i64.const 1))) (br 0))").contains("fuel limit"));
    assert!(fault_of("", "(call $random-bytes (i64.const -1) (i32.const 80))").contains("random bytes"));
}

#[test]
fn wasi_works_before_start() {
    let early = "(call $say (call $random)) (call $say (call $now)) (call $block (call $timer (i64.const 9)))";
    let plugin = compile(&source("", early, "(call $say (i64.const 7))")).unwrap();
    assert_eq!(printed(&after(1, Sim::new([(plugin, Value::Null)]))), json!(["7"]));

    assert_fails(compile(&source("no bowl", &format!("{} unreachable", print("err", 0, 7)), "")), "no bowl");
    assert_fails(compile(&source(r"a\n", &format!("(loop {} (br 0))", print("out", 0, 2)), "")), "fuel limit");
}

#[test]
fn a_missing_import_outside_wasi_stops_the_load() {
    assert_fails(compile(&source("", "", "").replace("wasi:http/types", "acme:http/types")), "acme:http/types");
}

#[test]
fn a_packed_table_holds_little_endian_numbers() {
    let tick = "(call $say (i64.load32_u offset=4 (local.get $tables)))
        (call $say (i64.trunc_f64_u (f64.load offset=8 (i32.load (local.get $tables)))))";
    let mut sim = ticking("", tick);
    sim.spawn("a", "cow", [3.0, 0.0, 0.0], json!({}));
    sim.spawn("b", "cow", [41.0, 0.0, 0.0], json!({}));
    assert_eq!(printed(&after(1, sim)), json!(["16", "41"]));
}

#[test]
fn a_guest_has_only_one_ticker() {
    let packed = r#"(export "petwright:plugin/packed-ticker@1.0.0" (instance $ticker))"#;
    let both = source("", "", "").replace(packed, &format!("{packed} {}", packed.replace("packed-", "")));
    assert_fails(compile(&both), "only one");
}
