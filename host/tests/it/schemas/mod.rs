//! What a guest's manifest says of its config, its arguments and its blocks' states.

mod defaults;
mod hostile;
mod keywords;
mod ranges;

use petwright::{Error, Host, Plugin};

use crate::cli::petwright;
use crate::support::*;

/// A guest with this manifest. Its command `config` returns what `start` was given, and any other its arguments.
fn echoing_guest(manifest: &Value) -> Vec<u8> {
    let manifest = manifest.to_string();
    let escaped: String = manifest.bytes().map(|byte| format!("\\{byte:02x}")).collect();
    let text = format!(
        r#"(module (memory (export "memory") 256) (data (i32.const 64) "{escaped}")
            (global $free (mut i32) (i32.const 300000))
            (func (export "cabi_realloc") (param i32 i32 i32 i32) (result i32)
                (global.get $free) (global.set $free (i32.add (global.get $free) (local.get 3))))
            (func (export "petwright:plugin/lifecycle@1.0.0#declare") (result i32)
                (i32.store (i32.const 0) (i32.const 64)) (i32.store (i32.const 4) (i32.const {length})) i32.const 0)
            (func (export "petwright:plugin/lifecycle@1.0.0#start") (param i32 i32 i32 i32) (result i32)
                (i32.store (i32.const 36) (local.get 2)) (i32.store (i32.const 40) (local.get 3)) i32.const 8)
            (func (export "petwright:plugin/lifecycle@1.0.0#stop") (param i32 i32) (result i32) i32.const 8)
            (func (export "petwright:plugin/commands@1.0.0#call")
                (param i32 i32 i32 i32 i32 i32 i32 i32 i64) (result i32)
                (if (i32.eq (i32.load8_u (local.get 0)) (i32.const {initial})) (then (return (i32.const 32))))
                (i32.store (i32.const 48) (local.get 2)) (i32.store (i32.const 52) (local.get 3)) i32.const 44))"#,
        length = manifest.len(),
        initial = b'c',
    );
    let wit = "package test:echo; world echo {
        export petwright:plugin/lifecycle@1.0.0; export petwright:plugin/commands@1.0.0; }";
    let mut resolve = wit_parser::Resolve::default();
    resolve.push_dir(crate::frozen::fixture("v1/guests/source/wit")).unwrap();
    let package = resolve.push_str("echo.wit", wit).unwrap();
    let world = resolve.select_world(&[package], None).unwrap();
    let mut module = wat::parse_str(text).unwrap();
    wit_component::embed_component_metadata(&mut module, &resolve, world, wit_component::StringEncoding::UTF8).unwrap();
    module
}

/// The one schema serves for its config and for the arguments of `echo`.
fn manifest_with(schema: &Value) -> Value {
    json!({"name": "echo", "config": schema, "commands": {"config": {}, "echo": {"args": schema}}})
}

fn guest_with(schema: &Value) -> Plugin {
    COMPILER.compile(&echoing_guest(&manifest_with(schema))).unwrap()
}

fn config_at_start(guest: &Plugin, config: Value) -> Result<Value, Error> {
    let host = Host::builder().guest(guest.clone(), config).build()?;
    Sim { host }.call("echo", "config", Value::Null)
}

/// A host whose guest takes any config, and checks the arguments of `echo` by this schema.
fn host_with_args(schema: &Value) -> Sim {
    let manifest = json!({"name": "echo", "commands": {"echo": {"args": schema}}});
    Sim::new([(COMPILER.compile(&echoing_guest(&manifest)).unwrap(), json!({}))])
}

/// What the binary writes to stderr, given a scenario with this config, or else asked to check the guest.
fn complaints(schema: &Value, config: Option<Value>) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("echo.wasm"), echoing_guest(&manifest_with(schema))).unwrap();
    let ran = match config {
        None => petwright(folder.path(), &["check", "echo.wasm"]),
        Some(config) => {
            let scenario = json!({"guests": ["echo.wasm"], "config": {"echo": config}, "steps": []});
            std::fs::write(folder.path().join("a.json"), format!("{scenario:#}")).unwrap();
            petwright(folder.path(), &["run", "a.json"])
        }
    };
    (ran.status, ran.stderr)
}
