//! A JSON file that a person wrote, kept so that errors can point into it.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseOptions, Scanner, ScannerOptions, ast};
use rustc_hash::FxHashSet;

use super::{Json, Object};
use crate::{Error, name};

const MAX_BYTES: u64 = 64 << 20;
const MAX_DEPTH: usize = 64;

/// A file that can't be used, and where in it the trouble is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputError {
    /// The file, as it was named.
    pub file: PathBuf,
    /// The line and column, from 1, unless the whole file is at fault.
    pub position: Option<(usize, usize)>,
    /// What is wrong.
    pub message: String,
    /// The text on that line just before the position, and from it on.
    pub excerpt: Option<(String, String)>,
}

impl InputError {
    pub(crate) fn whole_file(file: &Path, message: impl fmt::Display) -> Self {
        Self { file: file.into(), position: None, message: message.to_string(), excerpt: None }
    }

    /// Says why a file can't be read, and which of its neighbours may have been meant.
    pub(crate) fn unreadable(file: &Path, cause: &std::io::Error) -> Self {
        if cause.kind() != std::io::ErrorKind::NotFound {
            return Self::whole_file(file, format_args!("can't be read: {cause}"));
        }
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let neighbours = std::fs::read_dir(folder).into_iter().flatten().flatten().take(10_000);
        let wanted = file.file_name().unwrap_or_default().to_string_lossy();
        match name::nearest(&wanted, neighbours.map(|entry| entry.file_name().to_string_lossy().into_owned())) {
            Some(similar) => Self::whole_file(file, format_args!("no such file; did you mean `{similar}`?")),
            None => Self::whole_file(file, "no such file"),
        }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        if let Some((line, column)) = self.position {
            write!(f, ":{line}:{column}")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for InputError {}

pub(crate) struct Document {
    file: PathBuf,
    text: String,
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
        let document = Self { file: file.into(), text };
        if malformed {
            let offset = document.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(
                document.error_at(offset, format!("this isn't {} text; save the file as UTF-8", encoding.name()))
            );
        }
        Ok(document)
    }

    pub(crate) fn parse(&self) -> Result<Json, InputError> {
        self.convert(self.syntax()?)
    }

    /// Points an error at the value that its path leads to, or as far along the path as the file goes.
    pub(crate) fn locate(&self, error: &Error) -> InputError {
        let Ok(root) = self.syntax() else { return InputError::whole_file(&self.file, error) };
        let (mut node, mut offset) = (&root, root.start());
        for (depth, segment) in error.path().iter().enumerate() {
            let child = match node {
                ast::Value::Array(array) => segment
                    .parse()
                    .ok()
                    .and_then(|index: usize| array.elements.get(index))
                    .map(|item| (item.start(), item)),
                ast::Value::Object(object) => (object.properties.iter())
                    .find(|entry| name::same(entry.name.as_str(), segment))
                    .map(|entry| (entry.start(), &entry.value)),
                _ => None,
            };
            let Some((key_offset, child)) = child else { break };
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
        let mut depth = 0_usize;
        while let Ok(Some(token)) = scanner.scan() {
            match token {
                Token::OpenBrace | Token::OpenBracket => depth += 1,
                Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth > MAX_DEPTH {
                let message = format!("nested deeper than the limit of {MAX_DEPTH} levels");
                return Err(self.error_at(scanner.token_start(), message));
            }
        }
        Ok(())
    }

    fn convert(&self, node: ast::Value<'_>) -> Result<Json, InputError> {
        Ok(match node {
            ast::Value::NullKeyword(_) => Json::Null,
            ast::Value::BooleanLit(flag) => flag.value.into(),
            ast::Value::StringLit(text) => text.value.into(),
            ast::Value::NumberLit(number) => match (number.value.parse::<u64>(), number.value.parse::<f64>()) {
                (Ok(whole), _) => whole.into(),
                (_, Ok(value)) if value.is_finite() => super::number(value),
                _ => return Err(self.error_at(number.start(), "this number is too large".into())),
            },
            ast::Value::Array(array) => {
                Json::Array(array.elements.into_iter().map(|item| self.convert(item)).collect::<Result<_, _>>()?)
            }
            ast::Value::Object(entries) => {
                let mut object = Object::with_capacity(entries.properties.len());
                let mut seen = FxHashSet::default();
                for entry in entries.properties {
                    let offset = entry.start();
                    let key = entry.name.into_string();
                    if !seen.insert(name::fold(&key).into_owned()) {
                        return Err(self.error_at(offset, format!("the key `{}` is repeated", name::shorten(&key, 60))));
                    }
                    object.insert(key, self.convert(entry.value)?);
                }
                object.into()
            }
        })
    }

    fn error_at(&self, offset: usize, mut message: String) -> InputError {
        const CONTEXT: usize = 50;
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(offset));
        let line_so_far = before.rsplit('\n').next().unwrap_or_default();
        let column = line_so_far.chars().count();
        // A store's URL holds a password, so a line that might have one isn't repeated.
        let line = self.text[before.len() - line_so_far.len()..].lines().next().unwrap_or_default();
        let is_secret = line.split_once(":/").is_some_and(|(_, rest)| rest.contains('@'));
        if let Some(url) = message.find(":/").filter(|_| is_secret) {
            message.replace_range(url.., "…");
        }
        InputError {
            file: self.file.clone(),
            position: Some((before.matches('\n').count() + 1, column + 1)),
            message,
            excerpt: (!is_secret).then(|| {
                (
                    line_so_far.chars().skip(column.saturating_sub(CONTEXT)).collect(),
                    after.chars().take_while(|&c| c != '\n').take(CONTEXT).collect(),
                )
            }),
        }
    }
}
