//! Copying a module or a component, with a check after each result that needs one. Only functions' bodies change.

use wasm_encoder::{CodeSection, ComponentSectionId, Encode, InstructionSink, Section};
use wasmparser::{
    Encoding, FuncValidator, FuncValidatorAllocations, FunctionBody, Operator, Parser, Payload, ValidPayload,
    Validator, ValidatorResources, WasmFeatures,
};
use wasmtime::{bail, ensure, format_err};

use super::operators::arithmetic_result;
use super::{checks, flow};

/// A fixed set, so that a new kind of branch or arithmetic is refused here and not overlooked.
pub(super) const FEATURES: WasmFeatures = WasmFeatures::WASM3;
/// Wasm's limit for a module. A check is many times the size of its operator.
const MAX_BYTES: usize = 1 << 30;

/// Fails for a module that is invalid. What it returns may be past wasm's limits on a function's size and locals.
pub(super) fn add_checks(wasm: &[u8]) -> wasmtime::Result<Vec<u8>> {
    // The copies of the components and the module that the parser is inside, the outermost first.
    let mut copies: Vec<Vec<u8>> = Vec::new();
    let mut module_validator = None;
    let (mut code, mut function_count) = (CodeSection::new(), 0);
    let mut size = wasm.len();
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        if let Payload::Version { encoding, ref range, .. } = payload {
            copies.push(wasm[range.clone()].to_vec());
            module_validator = (encoding == Encoding::Module).then(|| Validator::new_with_features(FEATURES));
        }
        let validated = module_validator.as_mut().map(|validator| validator.payload(&payload)).transpose()?;
        let copy = copies.last_mut().ok_or_else(|| format_err!("the wasm has no header"))?;
        if let Some(ValidPayload::Func(function, body)) = validated {
            let checked = rewrite_function(&body, function.into_validator(FuncValidatorAllocations::default()))?;
            size = size - body.as_bytes().len() + checked.len();
            ensure!(size <= MAX_BYTES, "the wasm is too large with its checks");
            if code.raw(&checked).len() == function_count {
                std::mem::take(&mut code).append_to(copy);
            }
            continue;
        }
        match payload {
            Payload::ModuleSection { .. } | Payload::ComponentSection { .. } => {}
            Payload::CodeSectionStart { count, .. } if count > 0 => function_count = count,
            Payload::End(_) => {
                let finished = copies.pop().unwrap_or_default();
                let Some(outer) = copies.last_mut() else { return Ok(finished) };
                let id = match module_validator.take() {
                    Some(_) => ComponentSectionId::CoreModule,
                    None => ComponentSectionId::Component,
                };
                append_section(outer, id.into(), &finished);
            }
            _ => {
                if let Some((id, range)) = payload.as_section() {
                    append_section(copy, id, wasm.get(range).ok_or_else(|| format_err!("a section is cut short"))?);
                }
            }
        }
    }
    bail!("the wasm has no end")
}

fn append_section(wasm: &mut Vec<u8>, id: u8, contents: &[u8]) {
    wasm.push(id);
    contents.encode(wasm);
}

fn rewrite_function(
    body: &FunctionBody,
    mut validator: FuncValidator<ValidatorResources>,
) -> wasmtime::Result<Vec<u8>> {
    let is_observed = flow::find_observed(body, &mut validator)?;
    let bytes = |from: usize, to: usize| &body.as_bytes()[from - body.range().start..to - body.range().start];
    let locals = body.get_locals_reader()?;
    let mut operators = body.get_operators_reader()?;
    let declarations = bytes(locals.original_position(), operators.original_position());

    let mut code = Vec::new();
    let mut spare_locals = &[][..];
    for is_observed in is_observed {
        let (operator, start) = operators.read_with_offset()?;
        if !matches!(operator, Operator::Nop) {
            code.extend(bytes(start, operators.original_position()));
        }
        if checks::is_made_free(&operator) {
            InstructionSink::new(&mut code).nop();
        }
        if is_observed && let Some(shape) = arithmetic_result(&operator) {
            checks::write(&mut InstructionSink::new(&mut code), shape, validator.len_locals());
            spare_locals = &checks::SPARE_LOCALS;
        }
    }

    let mut function = Vec::new();
    (locals.get_count() as usize + spare_locals.len()).encode(&mut function);
    function.extend(declarations);
    for local in spare_locals {
        1_u32.encode(&mut function);
        local.encode(&mut function);
    }
    function.extend(code);
    Ok(function)
}
