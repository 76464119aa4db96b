//! Giving wasm a place to be stopped before each new object and each throw.
//!
//! Wasmtime looks at the fuel and the clock only where a function or a loop starts. Either of these instructions can set
//! off a collection, so a row of them, or the way back out of a recursion, could otherwise run for hours unchecked.

use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode, ReencodeComponent};
use wasm_encoder::{BlockType, CodeSection, Component, Instruction, Module};
use wasmparser::{CustomSectionReader, FunctionBody, Operator, Parser};

/// The component must have passed `check_nesting`.
pub(super) fn add(component: &[u8]) -> wasmtime::Result<Vec<u8>> {
    let mut checked = Component::new();
    Checkpoints.parse_component(&mut checked, Parser::new(0), component)?;
    Ok(checked.finish())
}

fn can_collect(operator: &Operator) -> bool {
    use Operator::*;
    matches!(
        operator,
        Throw { .. }
            | ThrowRef
            | StructNew { .. }
            | StructNewDefault { .. }
            | ArrayNew { .. }
            | ArrayNewDefault { .. }
            | ArrayNewFixed { .. }
            | ArrayNewData { .. }
            | ArrayNewElem { .. }
    )
}

struct Checkpoints;

impl Reencode for Checkpoints {
    type Error = Infallible;

    fn parse_function_body(&mut self, code: &mut CodeSection, body: FunctionBody) -> Result<(), Error> {
        let mut function = self.new_function_with_parsed_locals(&body)?;
        for operator in body.get_operators_reader()? {
            let operator = operator?;
            if can_collect(&operator) {
                function.instruction(&Instruction::Loop(BlockType::Empty)).instruction(&Instruction::End);
            }
            function.instruction(&self.instruction(operator)?);
        }
        code.function(&function);
        Ok(())
    }

    /// Copied unread, since a damaged section of names doesn't make wasm invalid.
    fn parse_custom_section(&mut self, module: &mut Module, section: CustomSectionReader) -> Result<(), Error> {
        module.section(&self.custom_section(section)?);
        Ok(())
    }
}

impl ReencodeComponent for Checkpoints {
    fn parse_component_custom_section(
        &mut self,
        component: &mut Component,
        section: CustomSectionReader,
    ) -> Result<(), Error> {
        component.section(&self.custom_section(section)?);
        Ok(())
    }
}
