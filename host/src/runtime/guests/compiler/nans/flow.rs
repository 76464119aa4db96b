//! Finding the results in a function whose bits may be observed.
//!
//! A result counts as observed unless the operator that takes it is known to be blind to which NaN it is, or to pass it
//! on only to such operators. So a store, a call, a block's result and any operator not named here all observe. A vector
//! is always observed, since the next operator may read it as lanes of another width.

use rustc_hash::FxHashMap;
use wasmparser::{Catch, FuncValidator, FunctionBody, Operator, ValType, ValidatorResources};
use wasmtime::format_err;

use super::operators::{Shape, arithmetic_result, is_blind};

/// A sweep follows a value once round a loop. In a function that needs more, everything counts as observed.
const MAX_SWEEPS: usize = 16;

/// A result, by the position of its operator in the function.
type Value = usize;
/// A place that is branched to, by its number.
type Label = usize;
/// A bit for each float local that is followed. Once the bits run out, setting any other local observes the value.
type Locals = u128;

/// What an operator does to where bits can go.
enum Step {
    Pass {
        from: Value,
        to: Value,
    },
    Get {
        local: Locals,
        value: Value,
    },
    Set {
        local: Locals,
        value: Option<Value>,
    },
    Label(Label),
    MayBranch(Label),
    /// The next step isn't reached from this one.
    Stop,
}

struct Block {
    label: Label,
    is_loop: bool,
    /// Where an `if` goes when it is false, until that place is met.
    otherwise: Option<Label>,
}

#[derive(Default)]
struct Flow {
    steps: Vec<Step>,
    is_observed: Vec<bool>,
    label_count: usize,
    /// Where exceptions are caught.
    handlers: Vec<Label>,
    blocks: Vec<Block>,
    /// Wasm's operand stack, with nothing for a value that isn't followed.
    stack: Vec<Option<Value>>,
    /// Where the innermost block's operands start. Unreachable code may take more operands than it has.
    floor: usize,
    local_bits: FxHashMap<u32, Locals>,
}

/// Validates a function, and says for each of its operators whether the result may be observed.
pub(super) fn find_observed(
    body: &FunctionBody,
    validator: &mut FuncValidator<ValidatorResources>,
) -> wasmtime::Result<Vec<bool>> {
    validator.read_locals(&mut body.get_binary_reader())?;
    let mut flow = Flow::default();
    flow.open_block(false, None);
    let mut operators = body.get_operators_reader()?;
    while !operators.eof() {
        let (operator, offset) = operators.read_with_offset()?;
        let arity = operator.operator_arity(validator);
        flow.floor = validator.get_control_frame(0).map_or(0, |frame| frame.height);
        validator.op(offset, &operator)?;
        let (operands, results) = arity.ok_or_else(|| format_err!("the arity of {operator:?} is unknown"))?;

        flow.follow_control(&operator)?;
        let result = flow.follow_values(&operator, operands as usize, validator);
        let height = validator.operand_stack_height() as usize;
        flow.stack.truncate(height.saturating_sub(results as usize));
        flow.stack.resize(height, result);
    }
    operators.finish()?;
    Ok(flow.solve())
}

fn depth_of(catch: Catch) -> u32 {
    match catch {
        Catch::One { label, .. } | Catch::OneRef { label, .. } | Catch::All { label } | Catch::AllRef { label } => {
            label
        }
    }
}

impl Flow {
    /// Returns the operator's one result, if that is to be followed.
    fn follow_values(
        &mut self,
        operator: &Operator,
        operands: usize,
        validator: &FuncValidator<ValidatorResources>,
    ) -> Option<Value> {
        use Operator::*;
        let result = self.is_observed.len();
        self.is_observed.push(true);
        match *operator {
            LocalGet { local_index } => {
                let local = self.bit_of(local_index, validator)?;
                self.steps.push(Step::Get { local, value: result });
            }
            LocalSet { local_index } => {
                let local = self.bit_of(local_index, validator)?;
                self.set(local);
                return None;
            }
            LocalTee { local_index } => {
                let local = self.bit_of(local_index, validator)?;
                self.set(local);
                self.steps.push(Step::Get { local, value: result });
            }
            F32Neg | F64Neg | F32Abs | F64Abs => self.pass(0, result),
            // The other operand is observed, since a NaN's sign can end up on a number.
            F32Copysign | F64Copysign => self.pass(1, result),
            Select | TypedSelect { .. } => {
                self.pass(1, result);
                self.pass(2, result);
            }
            _ if is_blind(operator) => {
                self.take_all(operands);
                return None;
            }
            _ if matches!(arithmetic_result(operator), Some(Shape::F32 | Shape::F64)) => self.take_all(operands),
            _ => return None,
        }
        Some(result)
    }

    /// The operand this far from the top, which is now unobserved unless a step shows otherwise.
    fn take(&mut self, depth: usize) -> Option<Value> {
        let index = self.stack.len().checked_sub(depth + 1).filter(|index| *index >= self.floor)?;
        let value = self.stack[index]?;
        self.is_observed[value] = false;
        Some(value)
    }

    fn take_all(&mut self, operands: usize) {
        for depth in 0..operands {
            self.take(depth);
        }
    }

    fn pass(&mut self, depth: usize, to: Value) {
        if let Some(from) = self.take(depth) {
            self.steps.push(Step::Pass { from, to });
        }
    }

    fn set(&mut self, local: Locals) {
        let value = self.take(0);
        self.steps.push(Step::Set { local, value });
    }

    fn bit_of(&mut self, local: u32, validator: &FuncValidator<ValidatorResources>) -> Option<Locals> {
        if !matches!(validator.get_local_type(local), Some(ValType::F32 | ValType::F64)) {
            return None;
        }
        match Locals::checked_shl(1, self.local_bits.len() as u32) {
            Some(unused) => Some(*self.local_bits.entry(local).or_insert(unused)),
            None => self.local_bits.get(&local).copied(),
        }
    }

    /// The operator must be valid. This knows every branch in [`super::rewrite::FEATURES`].
    fn follow_control(&mut self, operator: &Operator) -> wasmtime::Result<()> {
        use Operator::*;
        match operator {
            Block { .. } => self.open_block(false, None),
            Loop { .. } => self.open_block(true, None),
            If { .. } => {
                let otherwise = self.new_label();
                self.steps.push(Step::MayBranch(otherwise));
                self.open_block(false, Some(otherwise));
            }
            Else => {
                self.steps.extend([Step::MayBranch(self.label_at(0)), Step::Stop]);
                self.steps.extend(self.blocks.last_mut().and_then(|block| block.otherwise.take()).map(Step::Label));
            }
            TryTable { try_table } => {
                for catch in &try_table.catches {
                    self.handlers.push(self.label_at(depth_of(*catch)));
                }
                self.open_block(false, None);
            }
            End => self.close_block(),
            Br { relative_depth } => self.steps.extend([Step::MayBranch(self.label_at(*relative_depth)), Step::Stop]),
            BrIf { relative_depth }
            | BrOnNull { relative_depth }
            | BrOnNonNull { relative_depth }
            | BrOnCast { relative_depth, .. }
            | BrOnCastFail { relative_depth, .. } => self.steps.push(Step::MayBranch(self.label_at(*relative_depth))),
            BrTable { targets } => {
                for depth in targets.targets().chain([Ok(targets.default())]) {
                    self.steps.push(Step::MayBranch(self.label_at(depth?)));
                }
                self.steps.push(Step::Stop);
            }
            Return | Unreachable => self.steps.push(Step::Stop),
            _ => {}
        }
        Ok(())
    }

    fn new_label(&mut self) -> Label {
        self.label_count += 1;
        self.label_count - 1
    }

    fn label_at(&self, depth: u32) -> Label {
        self.blocks[self.blocks.len() - 1 - depth as usize].label
    }

    fn open_block(&mut self, is_loop: bool, otherwise: Option<Label>) {
        let label = self.new_label();
        if is_loop {
            self.steps.push(Step::Label(label));
        }
        self.blocks.push(Block { label, is_loop, otherwise });
    }

    fn close_block(&mut self) {
        let Some(block) = self.blocks.pop() else { return };
        self.steps.extend(block.otherwise.map(Step::Label));
        if !block.is_loop {
            self.steps.push(Step::Label(block.label));
        }
    }

    /// Sweeps the steps from last to first, keeping the locals whose present values are observed later.
    fn solve(self) -> Vec<bool> {
        let mut is_observed = self.is_observed;
        let mut at_labels: Vec<Locals> = vec![0; self.label_count];
        for _ in 0..MAX_SWEEPS {
            // Any call may throw, so what a handler observes counts as observed everywhere.
            let by_handlers = self.handlers.iter().fold(0, |locals, label| locals | at_labels[*label]);
            let mut later: Locals = 0;
            let mut is_settled = true;
            for step in self.steps.iter().rev() {
                match *step {
                    Step::Pass { from, to } => is_observed[from] |= is_observed[to],
                    Step::Get { local, value } if is_observed[value] => later |= local,
                    Step::Get { .. } => {}
                    Step::Set { local, value } => {
                        if let Some(value) = value {
                            is_observed[value] |= (later | by_handlers) & local != 0;
                        }
                        later &= !local;
                    }
                    Step::Label(label) => {
                        is_settled &= at_labels[label] == later;
                        at_labels[label] = later;
                    }
                    Step::MayBranch(label) => later |= at_labels[label],
                    Step::Stop => later = 0,
                }
            }
            if is_settled {
                return is_observed;
            }
        }
        vec![true; is_observed.len()]
    }
}
