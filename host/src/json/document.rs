//! A JSON file that a person wrote, kept so that errors can point into it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseOptions, Scanner, ScannerOptions, ast};
use rustc_hash::FxHashSet;

use super::{InputError, Json, Object};
use crate::error::{Error, error};
use crate::model::name;

const MAX_BYTES: u64 = 64 << 20;
const MAX_DEPTH: usize = 64;

#[derive(Debug, PartialEq)]
pub(crate) struct Document {
    file: PathBuf,
    text: String,
    /// How many lists and objects will be round this text, if it is to be a part of a file.
    outer_depth: usize,
}

impl Document {
    pub(crate) fn open(file: &Path) -> Result<Self, InputError> {
        let unreadable = |cause| InputError::unreadable(file, &cause);
        let too_big = || InputError::whole_file(file, "the file is over the limit of 64 MiB");
        let handle = File::open(file).map_err(unreadable)?;
        if handle.metadata().map_err(unreadable)?.len() > MAX_BYTES {
            return Err(too_big());
        }
        // A pipe has no length to ask for.
        let mut bytes = Vec::new();
        handle.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(too_big());
        }
        Self::from_bytes(file, &bytes)
    }

    pub(crate) fn from_bytes(file: &Path, bytes: &[u8]) -> Result<Self, InputError> {
        // JSON starts with an ASCII character, which gives away UTF-16 that has no BOM.
        let (encoding, bom) = Encoding::for_bom(bytes).unwrap_or(match bytes {
            [1..=255, 0, ..] => (UTF_16LE, 0),
            [0, 1..=255, ..] => (UTF_16BE, 0),
            _ => (UTF_8, 0),
        });
        let (text, malformed) = encoding.decode_without_bom_handling(&bytes[bom..]);
        let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() };
        let document = Self { file: file.into(), text, outer_depth: 0 };
        if malformed {
            let offset = document.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let message = format!("this isn't {} text; save the file as UTF-8", encoding.name());
            return Err(document.error_at(offset, message));
        }
        Ok(document)
    }

    /// With no BOM, and `\n` for each line ending.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn parse(&self) -> Result<Json, InputError> {
        self.convert(self.syntax()?)
    }

    /// Parses text that is to be written `outer_depth` levels down in a file, as reading that file would.
    pub(crate) fn parse_part(text: &str, outer_depth: usize) -> Result<Json, Error> {
        let parsed = Self::from_bytes(Path::new(""), text.as_bytes())
            .and_then(|document| Self { outer_depth, ..document }.parse());
        parsed.map_err(|error| error!(Invalid, "{}", error.message))
    }

    /// As [`Self::parse_part`], for a value that is already JSON: it refuses the same, and tidies numbers in place.
    pub(crate) fn tidy_part(value: &mut Json, outer_depth: usize) -> Result<(), Error> {
        if outer_depth + depth_of(value) > MAX_DEPTH {
            return Err(error!(Invalid, "{}", too_deep()));
        }
        if let Err(mut message) = tidy_value(value) {
            if may_hold_password(&value.to_string()) {
                cut_off_url(&mut message);
            }
            return Err(error!(Invalid, "{message}"));
        }
        Ok(())
    }

    /// Points an error at the value that its path leads to, or as far along the path as the file goes.
    pub(crate) fn locate(&self, error: &Error) -> InputError {
        let Ok(root) = self.syntax() else { return InputError::whole_file(&self.file, error) };
        let mut node = &root;
        let mut offset = root.start();
        for (depth, segment) in error.path().iter().enumerate() {
            let Some((key_offset, child)) = find_child(node, segment) else { break };
            let is_last = depth + 1 == error.path().len();
            offset = if is_last && error.blames_key() { key_offset } else { child.start() };
            node = child;
        }
        self.error_at(offset, error.to_string())
    }

    fn syntax(&self) -> Result<ast::Value<'_>, InputError> {
        self.check_depth()?;
        let options = ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_non_finite_numbers: false,
            ..ParseOptions::default()
        };
        jsonc_parser::parse_to_ast(&self.text, &Default::default(), &options)
            .map_err(|cause| self.error_at(cause.range().start, format!("not valid JSON: {}", cause.kind())))?
            .value
            .ok_or_else(|| self.error_at(0, "the file is empty".into()))
    }

    fn check_depth(&self) -> Result<(), InputError> {
        let mut scanner = Scanner::new(&self.text, &ScannerOptions::default());
        let mut depth = self.outer_depth;
        while let Ok(Some(token)) = scanner.scan() {
            match token {
                Token::OpenBrace | Token::OpenBracket => depth += 1,
                Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth > MAX_DEPTH {
                return Err(self.error_at(scanner.token_start(), too_deep()));
            }
        }
        Ok(())
    }

    fn convert(&self, node: ast::Value<'_>) -> Result<Json, InputError> {
        match node {
            ast::Value::NullKeyword(_) => Ok(Json::Null),
            ast::Value::BooleanLit(flag) => Ok(flag.value.into()),
            ast::Value::StringLit(text) => Ok(text.value.into()),
            ast::Value::NumberLit(number) => self.convert_number(&number),
            ast::Value::Array(array) => array.elements.into_iter().map(|item| self.convert(item)).collect(),
            ast::Value::Object(object) => self.convert_object(object),
        }
    }

    fn convert_number(&self, number: &ast::NumberLit<'_>) -> Result<Json, InputError> {
        if let Ok(whole) = number.value.parse::<u64>() {
            return Ok(whole.into());
        }
        match number.value.parse::<f64>() {
            Ok(value) if value.is_finite() => Ok(super::number(value)),
            _ => Err(self.error_at(number.start(), "this number is too large".into())),
        }
    }

    fn convert_object(&self, node: ast::Object<'_>) -> Result<Json, InputError> {
        let mut object = Object::with_capacity(node.properties.len());
        let mut seen = FxHashSet::default();
        for property in node.properties {
            let offset = property.start();
            let key = property.name.into_string();
            refuse_repeated_key(&key, &mut seen).map_err(|message| self.error_at(offset, message))?;
            object.insert(key, self.convert(property.value)?);
        }
        Ok(object.into())
    }

    fn error_at(&self, offset: usize, mut message: String) -> InputError {
        /// In characters, on each side of the position.
        const EXCERPT_LENGTH: usize = 50;
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(offset));
        let line_so_far = before.rsplit('\n').next().unwrap_or_default();
        let column = line_so_far.chars().count();
        let line = self.text[before.len() - line_so_far.len()..].lines().next().unwrap_or_default();
        let mut excerpt = None;
        if may_hold_password(line) {
            cut_off_url(&mut message);
        } else {
            let start = line_so_far.chars().skip(column.saturating_sub(EXCERPT_LENGTH)).collect();
            let end = after.chars().take_while(|&letter| letter != '\n').take(EXCERPT_LENGTH).collect();
            excerpt = Some((start, end));
        }
        let position = Some((before.matches('\n').count() + 1, column + 1));
        InputError { file: self.file.clone(), position, message, excerpt }
    }
}

/// The value under an index or a key, with the offset of that item or key.
fn find_child<'a, 'text>(node: &'a ast::Value<'text>, segment: &str) -> Option<(usize, &'a ast::Value<'text>)> {
    match node {
        ast::Value::Array(array) => {
            let item = array.elements.get(segment.parse::<usize>().ok()?)?;
            Some((item.start(), item))
        }
        ast::Value::Object(object) => {
            let property = object.properties.iter().find(|property| name::same(property.name.as_str(), segment))?;
            Some((property.start(), &property.value))
        }
        _ => None,
    }
}

fn depth_of(value: &Json) -> usize {
    match value {
        Json::Array(items) => 1 + items.iter().map(depth_of).max().unwrap_or(0),
        Json::Object(object) => 1 + object.values().map(depth_of).max().unwrap_or(0),
        _ => 0,
    }
}

/// Does to a value what [`Document::convert`] does to text.
fn tidy_value(value: &mut Json) -> Result<(), String> {
    match value {
        Json::Number(number) if !number.is_u64() => *value = super::number(number.as_f64().unwrap_or_default()),
        Json::Array(items) => {
            for item in items {
                tidy_value(item)?;
            }
        }
        Json::Object(object) => {
            let mut seen = FxHashSet::default();
            for (key, member) in object {
                refuse_repeated_key(key, &mut seen)?;
                tidy_value(member)?;
            }
        }
        _ => {}
    }
    Ok(())
}

fn too_deep() -> String {
    format!("nested deeper than the limit of {MAX_DEPTH} levels")
}

/// Two spellings of one key count as a repeat.
fn refuse_repeated_key(key: &str, seen: &mut FxHashSet<String>) -> Result<(), String> {
    if !seen.insert(name::fold(key).into_owned()) {
        return Err(format!("the key `{}` is repeated", name::shorten(key, 60)));
    }
    Ok(())
}

/// A store's URL holds a password, which an error mustn't repeat.
fn may_hold_password(line: &str) -> bool {
    line.split_once(":/").is_some_and(|(_, rest)| rest.contains('@'))
}

fn cut_off_url(message: &mut String) {
    if let Some(start) = message.find(":/") {
        message.replace_range(start.., "…");
    }
}
