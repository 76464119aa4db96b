use std::fs;

use super::*;
use crate::cli::{folder_of, petwright};

const LOG: &str = r#"(import "petwright:plugin/log@1.0.0" "write" (func $log (param i32 i32 i32)))"#;

#[test]
fn a_module_with_no_wit_calls_the_host_and_wasi_and_is_called() {
    let wasi = r#"(import "wasi_snapshot_preview1" "clock_time_get" (func $clock (param i32 i64 i32) (result i32)))"#;
    let tick = "(drop (call $clock (i32.const 1) (i64.const 0) (i32.const 128)))
        (if (i64.ne (i64.load (i32.const 128)) (i64.const 50000001)) (then unreachable))
        (call $log (i32.const 1) (i32.const 74) (i32.const 4))";
    let free =
        r#"(func (export "cabi_post_petwright:plugin/ticker@1.0.0#tick") (param i32)) (func (export "Dog#bark"))"#;
    let guest = compile(&module(&format!("{LOG} {wasi} {free}"), tick)).unwrap();
    let exports = json!(["petwright:plugin/lifecycle@1.0.0", "petwright:plugin/ticker@1.0.0"]);
    assert_eq!(guest.describe()["exports"], exports);
    let mut sim = Sim::new([(guest, Value::Null)]);
    sim.wait(1);
    assert_eq!(sim.events().column(json!({"event": "log"}), "text"), json!(["bare"]));
}

#[test]
fn a_wrong_name_or_signature_gets_the_right_one() {
    let good = module(LOG, "");
    for (right, wrong, error) in [
        (r#""write""#, r#""wirte""#, "unknown function `wirte`; did you mean `write`?"),
        ("log@1.0.0", "log", "did you mean `petwright:plugin/log@1.0.0`?"),
        ("petwright:plugin/log@1.0.0", "env", "the import `write`: unknown module `env`; expected one of `petwright:"),
        (
            "(func $log (param i32 i32 i32))",
            "(func $log (param i32 i64) (result f64))",
            "must be `(func (param i32 i32 i32))`, and is `(func (param i32 i64) (result f64))`",
        ),
        ("(func $log (param i32 i32 i32))", "(global i32)", "and is no function"),
        (
            r#""petwright:plugin/log@1.0.0" "write""#,
            r#""wasi_snapshot_preview1" "fd_write""#,
            "must be `(func (param i32 i32 i32 i32) (result i32))`",
        ),
        (r#""write""#, r#""go""#, "has no function `go`; did you mean the one in `petwright:plugin/motion@1.0.0`?"),
        ("petwright:plugin/ticker@1.0.0#tick", "tick", "or `petwright:plugin/ticker@1.0.0#tick`"),
        (
            "(memory (export",
            r#"(func (export "cabi_post_declare") (param i32)) (memory (export"#,
            "must be named `cabi_post_petwright:plugin/lifecycle@1.0.0#declare`",
        ),
        ("#tick", "#tock", "did you mean `petwright:plugin/ticker@1.0.0#tick`?"),
        ("(param i64 i32 i32)", "(param i32 i32 i32)", "#tick` must be `(func (param i64 i32 i32) (result i32))`"),
        (
            "petwright:plugin/lifecycle@1.0.0#stop",
            "halt",
            "must export `petwright:plugin/lifecycle@1.0.0#stop` as `(func (param i32 i32) (result i32))`",
        ),
        (
            "petwright:plugin/ticker@1.0.0#tick",
            "cabi_post_petwright:plugin/lifecycle@1.0.0#stop",
            "`(func (param i32))`",
        ),
        (r#""cabi_realloc""#, r#""realloc""#, "must export `cabi_realloc` as `(func (param i32 i32 i32 i32)"),
        (r#"(export "memory")"#, "", "must export a 32-bit memory as `memory`"),
    ] {
        let outcome = compile(&good.replace(right, wrong)).map_err(|error| error.to_string());
        assert!(outcome.as_ref().is_err_and(|found| found.contains(error)), "{wrong}: {outcome:?}");
    }
}

#[test]
fn a_module_for_a_later_wit_loads_if_the_host_has_all_that_it_uses() {
    let later = module(LOG, "").replace("@1.0.0", "@1.7.0");
    compile(&later).unwrap();
    assert_fails(compile(&later.replace("write", "shout")), "WIT 1.7.0, which is newer than this host's 1.1.0");
}

#[test]
fn the_wit_is_written_out_whole_and_never_over_a_changed_file() {
    let folder = folder_of(&[]);
    for _ in 0..2 {
        assert_eq!(petwright(folder.path(), &["wit", "new/wit"]).status, 0);
    }
    let written = folder.path().join("new/wit");
    for file in fs::read_dir(workspace().join("wit")).unwrap().map(Result::unwrap) {
        assert_eq!(fs::read(written.join(file.file_name())).unwrap(), fs::read(file.path()).unwrap());
    }

    fs::write(written.join("types.wit"), "mine").unwrap();
    let ran = petwright(folder.path(), &["wit", "new/wit"]);
    assert!(ran.status == 2 && ran.stderr.contains("types.wit` differs"), "{}", ran.stderr);
    assert_eq!(fs::read_to_string(written.join("types.wit")).unwrap(), "mine");
    assert_eq!(petwright(folder.path(), &["wit", "new/wit/types.wit"]).status, 2);
}
