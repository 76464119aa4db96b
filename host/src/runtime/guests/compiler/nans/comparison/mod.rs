//! Rewritten wasm must give the same bits, and burn the same fuel, as it does when Cranelift checks every result.

mod generator;

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wasm_encoder::{CodeSection, Encode, ExportKind, ExportSection, Function, FunctionSection, TypeSection};
use wasmparser::{Operator, Parser, Payload};
use wasmtime::{Config, Engine, Instance, Module, OperatorCost, Store, Val, ValType};

use super::NanChecks;

const FUEL: u64 = 1 << 30;
/// Each is an `f64`, or two `f32`s, of which a lone one is the upper. Arithmetic keeps such a NaN's payload.
const NUMBERS: [u64; 6] = [
    0xfffc_0001_fffc_0002,
    0x7ff4_0003_7fa0_0004,
    0xffff_0005_0000_0000,
    0,
    (-2.5_f64).to_bits(),
    f64::INFINITY.to_bits(),
];

static ENGINES: LazyLock<[(NanChecks, Engine); 2]> = LazyLock::new(|| {
    [NanChecks::Observed, NanChecks::All].map(|checks| {
        let mut config = Config::new();
        checks.configure(config.consume_fuel(true).relaxed_simd_deterministic(true), OperatorCost::new());
        (checks, Engine::new(&config).unwrap())
    })
});

#[derive(Debug, PartialEq)]
struct Outcome {
    /// Nothing if it trapped or threw.
    result: Option<u128>,
    /// The global `seen`, if there is one.
    seen: Option<u128>,
    fuel: u64,
}

fn bits_of(value: &Val) -> u128 {
    match *value {
        Val::I32(number) => number as u128,
        Val::I64(number) => number as u128,
        Val::F32(bits) => bits.into(),
        Val::F64(bits) => bits.into(),
        Val::V128(bits) => bits.as_u128(),
        _ => panic!("{value:?} is no number"),
    }
}

/// Calls the export `run` with many mixes of numbers.
fn outcomes(checks: NanChecks, engine: &Engine, wasm: &[u8]) -> Vec<Outcome> {
    let module = Module::new(engine, checks.prepare(wasm).unwrap()).unwrap();
    let mut store = Store::new(engine, ());
    store.set_fuel(FUEL).unwrap();
    let instance = Instance::new(&mut store, &module, &[]).unwrap();
    let run = instance.get_func(&mut store, "run").unwrap();
    let call = |mix: usize| {
        let number = |index: usize| NUMBERS[(mix + index * (mix / NUMBERS.len())) % NUMBERS.len()];
        let argument = |(index, kind)| match kind {
            ValType::F32 => Val::F32((number(index) >> 32) as u32),
            ValType::F64 => Val::F64(number(index)),
            _ => Val::V128((u128::from(number(index + 1)) << 64 | u128::from(number(index))).into()),
        };
        let arguments: Vec<_> = run.ty(&store).params().enumerate().map(argument).collect();
        let mut results = [Val::I32(0)];
        store.set_fuel(FUEL).unwrap();
        let result = run.call(&mut store, &arguments, &mut results).ok().map(|()| bits_of(&results[0]));
        store.take_pending_exception();
        let seen = instance.get_global(&mut store, "seen").map(|seen| bits_of(&seen.get(&mut store)));
        Outcome { result, seen, fuel: FUEL - store.get_fuel().unwrap() }
    };
    (0..NUMBERS.len().pow(2)).map(call).collect()
}

#[track_caller]
fn assert_same(wasm: &[u8], what: &str) {
    let [ours, cranelifts] = ENGINES.each_ref().map(|(checks, engine)| outcomes(*checks, engine, wasm));
    for (ours, cranelifts) in ours.iter().zip(&cranelifts) {
        assert_eq!(ours, cranelifts, "{what}");
    }
}

/// Compares both ways on a function of `$a` and `$b` that returns an `f64`. Returns how many checks it got.
#[track_caller]
fn checks_in(body: &str) -> usize {
    let text = format!(r#"(module (func (export "run") (param $a f64) (param $b f64) (result f64) {body}))"#);
    let wasm = wat::parse_str(text).unwrap();
    assert_same(&wasm, body);
    let mut count = 0;
    for payload in Parser::new(0).parse_all(&NanChecks::Observed.prepare(&wasm).unwrap()) {
        if let Payload::CodeSectionEntry(body) = payload.unwrap() {
            let operators = body.get_operators_reader().unwrap().into_iter();
            count += operators.filter(|operator| matches!(operator, Ok(Operator::F64Ge))).count();
        }
    }
    count
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn generated_functions_cannot_tell_the_difference(seed in any::<u64>().no_shrink()) {
        let text = generator::module(seed);
        assert_same(&wat::parse_str(&text).unwrap(), &text);
    }
}

/// A module that gives `opcode` its parameters, each after the operator `first`.
fn module_of(
    opcode: &[u8],
    first: &[u8],
    operands: &[wasm_encoder::ValType],
    result: wasm_encoder::ValType,
) -> Vec<u8> {
    let mut function = Function::new([]);
    for index in 0..operands.len() as u32 {
        function.instructions().local_get(index);
        function.raw(first.to_vec());
    }
    function.raw(opcode.to_vec()).instructions().end();
    let mut types = TypeSection::new();
    types.ty().function(operands.to_vec(), [result]);
    let mut module = wasm_encoder::Module::new();
    module.section(&types).section(FunctionSection::new().function(0));
    module.section(ExportSection::new().export("run", ExportKind::Func, 0));
    module.section(CodeSection::new().function(&function));
    module.finish()
}

/// It finds them by trying opcodes, so it doesn't share a gap with the lists in `operators.rs`.
#[test]
fn every_operator_on_floats_or_vectors_gives_the_same_bits() {
    use wasm_encoder::ValType::*;
    const F32_SQRT: &[u8] = &[0x91];
    const F64_SQRT: &[u8] = &[0x9f];

    let mut opcodes: Vec<_> = (0x45..=0xc4).map(|opcode| vec![opcode]).collect();
    for (prefix, count) in [(0xfc, 8_u32), (0xfd, 0x120)] {
        for number in 0..count {
            let mut opcode = vec![prefix];
            number.encode(&mut opcode);
            opcodes.push(opcode);
        }
    }
    let mut tried = 0;
    for (operand, first) in [(F32, &[][..]), (F64, &[]), (V128, &[]), (F32, F32_SQRT), (F64, F64_SQRT)] {
        for (count, result) in (1..=3).flat_map(|count| [I32, I64, F32, F64, V128].map(|result| (count, result))) {
            for opcode in &opcodes {
                let wasm = module_of(opcode, first, &vec![operand; count], result);
                if wasmparser::validate(&wasm).is_ok() {
                    assert_same(&wasm, &format!("{opcode:x?} after {first:x?}"));
                    tried += 1;
                }
            }
        }
    }
    assert!(tried > 300, "{tried}");
}

#[test]
fn only_results_that_may_be_observed_are_checked() {
    let sum = "(f64.add (local.get $a) (local.get $b))";
    assert_eq!(checks_in(&format!("(f64.sqrt (f64.mul {sum} (f64.neg {sum})))")), 1);
    assert_eq!(checks_in(&format!("(select (local.get $a) (local.get $b) (f64.lt {sum} {sum}))")), 0);
    assert_eq!(checks_in(&format!("(f64.sqrt (f64.copysign {sum} {sum}))")), 2);
    assert_eq!(checks_in(&format!("(local.set $a {sum}) (local.set $a {sum}) (local.get $a)")), 1);
}

#[test]
fn a_result_is_followed_along_every_kind_of_branch() {
    for branch in [
        "(br $out)",
        "(br_if $out (i32.const 1))",
        "(br_table $out $on (i32.const 0))",
        "(br_table $on $out (i32.const 1))",
        "(drop (br_on_null $out (ref.null i31)))",
        "(br_on_non_null $with_ref (ref.i31 (i32.const 1)))",
        "(drop (br_on_cast $with_ref i31ref (ref i31) (ref.i31 (i32.const 1))))",
        "(drop (br_on_cast_fail $with_ref i31ref (ref i31) (ref.null i31)))",
    ] {
        let skipped = format!("(block $on {branch}) (local.set $a (f64.const 1))");
        let blocks = format!("(block $out (drop (block $with_ref (result i31ref) {skipped} (ref.null i31))))");
        assert_eq!(checks_in(&format!("(local.set $a (f64.sqrt (local.get $a))) {blocks} (local.get $a)")), 1);
    }
}

#[test]
fn unreachable_code_takes_no_operand_from_outside_its_block() {
    assert_eq!(checks_in("(f64.sqrt (local.get $a)) (block (br 0) drop)"), 1);
}

#[test]
fn past_its_bounds_it_checks_more() {
    let locals = |count| format!("(local $turns i32) {}", "(local f64)".repeat(count));
    let unobserved = "(drop (f64.sqrt (local.get $b)))";

    // A result moves one local along in each turn of the loop, and so in each sweep.
    let relay = |length: usize| {
        let moves: String = (3..3 + length).map(|to| format!("(local.set {to} (local.get {}))", to + 1)).collect();
        let again = "(i32.lt_u (local.tee $turns (i32.add (local.get $turns) (i32.const 1))) (i32.const 50))";
        let start = format!("(local.set {} (f64.sqrt (local.get $a)))", 3 + length);
        format!("{} {unobserved} (loop {moves} {start} (br_if 0 {again})) (local.get 3)", locals(length + 1))
    };
    assert_eq!([checks_in(&relay(5)), checks_in(&relay(40))], [1, 2]);

    let fill = |count: usize| {
        let sets: String = (3..3 + count).map(|to| format!("(local.set {to} (f64.sqrt (local.get $a)))")).collect();
        format!("{} {sets} (local.get {})", locals(count), 2 + count)
    };
    assert_eq!([checks_in(&fill(127)), checks_in(&fill(137))], [1, 10]);
}
