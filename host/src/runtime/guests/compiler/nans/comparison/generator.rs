//! Random functions that move floats about in every way, and observe only a few of them.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

const TYPES: [&str; 2] = ["f32", "f64"];

const HELPERS: &str = r#"
    (memory 1)
    (tag $oops)
    (global $seen (export "seen") (mut i64) (i64.const 0))
    (global $dice (mut i32) (i32.const 1))
    (func $see (param i64)
        (global.set $seen (i64.add (i64.rotl (i64.mul (global.get $seen) (i64.const 31)) (i64.const 7)) (local.get 0))))
    (func $roll (result i32)
        (global.set $dice (i32.add (i32.mul (global.get $dice) (i32.const 69069)) (i32.const 1)))
        (i32.shr_u (global.get $dice) (i32.const 30)))
    (func $toss (result i32) (i32.shr_u (call $roll) (i32.const 1)))
    (func $may_throw (if (call $toss) (then (throw $oops))))
    (func $may_be_null (result i31ref) (select (result i31ref) (ref.i31 (i32.const 1)) (ref.null i31) (call $toss)))"#;

/// One for each of [`TYPES`], with that in place of `TYPE`.
const TYPED_HELPERS: &str = "
    (type $box_TYPE (struct (field TYPE)))
    (tag $tag_TYPE (param TYPE))
    (global $TYPE (mut TYPE) (TYPE.const 0))
    (func $same_TYPE (param TYPE) (result TYPE) (local.get 0))";

/// The text of a module that exports `run` and `seen`, which is a hash of all that `run` has observed.
pub(super) fn module(seed: u64) -> String {
    let mut generator = Generator { random: Pcg32::new(seed, 0), labels: 0 };
    let (body, result) = (generator.statements(3), generator.float("f64", 1));
    let typed_helpers = TYPES.map(|kind| TYPED_HELPERS.replace("TYPE", kind)).concat();
    format!(
        r#"(module {HELPERS} {typed_helpers}
        (func (export "run") (param $f64_0 f64) (param $f32_0 f32) (param $f64_1 f64) (param $f32_1 f32) (result f64)
            (local $turns i32)
            (block $exit {body} (return {result}))
            (local.get $f64_0)))"#
    )
}

struct Generator {
    random: Pcg32,
    /// How many are in scope, named `$0` and up. None takes a value.
    labels: usize,
}

impl Generator {
    fn below(&mut self, count: usize) -> usize {
        self.random.next_u32() as usize % count
    }

    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words[self.below(words.len())]
    }

    fn local(&mut self, kind: &str) -> String {
        format!("${kind}_{}", self.below(2))
    }

    fn label(&mut self) -> String {
        if self.labels == 0 { "$exit".into() } else { format!("${}", self.below(self.labels)) }
    }

    fn statements(&mut self, depth: usize) -> String {
        (0..1 + self.below(4)).map(|_| self.statement(depth) + "\n").collect()
    }

    fn statement(&mut self, depth: usize) -> String {
        let kind = self.pick(&["f32", "f64", "f64", "f64"]);
        match self.below(if depth == 0 { 6 } else { 11 }) {
            0..=2 => format!("(local.set {} {})", self.local(kind), self.float(kind, 2)),
            3 if kind == "f32" => {
                format!("(call $see (i64.extend_i32_u (i32.reinterpret_f32 {})))", self.float(kind, 1))
            }
            3 => format!("(call $see (i64.reinterpret_f64 {}))", self.float(kind, 1)),
            4 | 5 => self.branch(),
            _ => self.block(depth - 1),
        }
    }

    fn branch(&mut self) -> String {
        let label = self.label();
        match self.below(12) {
            0 => format!("(br {label})"),
            1 | 2 => format!("(br_if {label} {})", self.condition()),
            3 | 4 => format!("(br_table {label} {} {} (call $roll))", self.label(), self.label()),
            5 => format!("(drop (br_on_null {label} (call $may_be_null)))"),
            6 => format!("(return {})", self.float("f64", 1)),
            7 => format!("(return_call $same_f64 {})", self.float("f64", 1)),
            8 => "(nop)".into(),
            _ => format!("(try_table (catch_all {label}) (call $may_throw))"),
        }
    }

    fn block(&mut self, depth: usize) -> String {
        let (outer, label) = (self.label(), format!("${}", self.labels));
        let condition = self.condition();
        self.labels += 1;
        let (first, second) = (self.statements(depth), self.statements(depth));
        self.labels -= 1;
        let last_turn = "(i32.gt_u (local.tee $turns (i32.add (local.get $turns) (i32.const 1))) (i32.const 12))";
        match self.below(9) {
            0 => format!("(block {label} {first})"),
            1 => format!("(if {label} {condition} (then {first}))"),
            2 | 3 => format!("(if {label} {condition} (then {first}) (else {second}))"),
            4 | 5 => format!("(loop {label} (br_if $exit {last_turn}) {first} (br_if {label} {condition}))"),
            6 => format!("(try_table {label} (catch $oops {outer}) {first} (call $may_throw) {second})"),
            _ => {
                let branch = self.pick(&[
                    "(br_on_non_null 0 (call $may_be_null))",
                    "(drop (br_on_cast 0 i31ref (ref i31) (call $may_be_null)))",
                    "(drop (br_on_cast_fail 0 i31ref (ref i31) (call $may_be_null)))",
                ]);
                format!("(block {label} (drop (block (result i31ref) {branch} {first} (ref.null i31))))")
            }
        }
    }

    fn condition(&mut self) -> String {
        let kind = self.pick(&TYPES);
        match self.below(6) {
            0 => format!("({kind}.{} {} {})", self.pick(&["ne", "lt", "ge"]), self.float(kind, 1), self.float(kind, 0)),
            1 => format!("(i32.trunc_sat_{kind}_s {})", self.float(kind, 1)),
            _ => "(call $toss)".into(),
        }
    }

    fn float(&mut self, kind: &str, depth: usize) -> String {
        if depth == 0 || self.below(4) == 0 {
            return match self.below(6) {
                0 => format!("({kind}.const {})", self.pick(&["1", "-nan:0x123"])),
                1 | 2 => format!("({kind}.sqrt ({kind}.const -1))"),
                _ => format!("(local.get {})", self.local(kind)),
            };
        }
        let (a, b) = (self.float(kind, depth - 1), self.float(kind, depth - 1));
        match self.below(12) {
            0..=2 => format!("({kind}.{} {a} {b})", self.pick(&["add", "sub", "mul", "div", "min", "max"])),
            3 => format!("({kind}.{} {a})", self.pick(&["sqrt", "floor", "nearest"])),
            4 if kind == "f32" => format!("(f32.demote_f64 {})", self.float("f64", depth - 1)),
            4 => format!("(f64.promote_f32 {})", self.float("f32", depth - 1)),
            5 => format!("({kind}.{} {a})", self.pick(&["neg", "abs"])),
            6 => format!("({kind}.copysign {a} {b})"),
            7 => format!("(select {} {a} {b} (call $toss))", ["", &format!("(result {kind})")][self.below(2)]),
            8 => format!("(local.tee {} {a})", self.local(kind)),
            _ => self.detour(kind, &a, &b),
        }
    }

    /// Gives back `a` or `b`, by way of something other than a local.
    fn detour(&mut self, kind: &str, a: &str, b: &str) -> String {
        let lanes = if kind == "f32" { "f32x4" } else { "f64x2" };
        let result = format!("(result {kind})");
        match self.below(11) {
            0 => format!("(block {result} ({kind}.store (i32.const 0) {a}) ({kind}.load (i32.const 0)))"),
            1 => format!("(block {result} (global.set ${kind} {a}) (global.get ${kind}))"),
            2 => format!("(call $same_{kind} {a})"),
            3 => format!("(struct.get $box_{kind} 0 (struct.new $box_{kind} {a}))"),
            4 => format!("(block {result} (try_table (catch $tag_{kind} 0) (throw $tag_{kind} {a})) {b})"),
            5 => format!("(block {result} (drop (br_if 0 {a} (call $toss))) {b})"),
            6 => format!("(if {result} (call $toss) (then {a}) (else {b}))"),
            7 => format!("(if (param {kind} {kind}) {result} {a} {b} (call $toss) (then drop) (else {kind}.add))"),
            8 => format!("(block {result} {a} {})", self.statement(0)),
            9 => format!("({lanes}.extract_lane 1 ({lanes}.replace_lane 1 ({lanes}.splat {a}) {b}))"),
            _ => {
                let operator = self.pick(&["f32x4.add", "f64x2.mul", "f32x4.pmin", "f64x2.max", "v128.xor"]);
                format!("({lanes}.extract_lane 0 ({operator} ({lanes}.splat {a}) ({lanes}.splat {b})))")
            }
        }
    }
}
