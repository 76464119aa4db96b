//! From a file to NBT that is safe to parse.

use std::fs;
use std::io::Read;
use std::path::Path;

use flate2::read::GzDecoder;
use serde::Deserialize;

use crate::error::{Error, Result, bail, error};

/// For all of a scenario's builds together, unpacked.
pub(super) const MAX_BYTES: usize = 128 << 20;
/// The game's own limit.
const MAX_DEPTH: usize = 512;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const END: u8 = 0;
const COMPOUND: u8 = 10;

pub(super) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |cause| error!(Invalid, "it can't be read: {cause}");
    match fs::metadata(path).map_err(unreadable)? {
        found if !found.is_file() => bail!(Invalid, "it is not a file"),
        found if found.len() > MAX_BYTES as u64 => Err(too_large()),
        _ => fs::read(path).map_err(unreadable),
    }
}

fn too_large() -> Error {
    error!(Limit, "the builds unpack to more than the limit of {} MiB", MAX_BYTES >> 20)
}

/// The game packs NBT with gzip, and some editors save it plain.
pub(super) fn unpack(file: &[u8], most_bytes: usize) -> Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if file.starts_with(&GZIP_MAGIC) { Box::new(GzDecoder::new(file)) } else { Box::new(file) };
    let mut nbt = Vec::new();
    source.take(most_bytes as u64 + 1).read_to_end(&mut nbt).map_err(damaged)?;
    if nbt.len() > most_bytes {
        return Err(too_large());
    }
    let [COMPOUND, named @ ..] = &nbt[..] else { bail!(Invalid, "this is not an NBT file") };
    match skip_text(named).and_then(|rest| skip(COMPOUND, rest, 0)) {
        Some(_) => Ok(nbt),
        None => Err(damaged("its NBT is cut short, nested too deep or makes no sense")),
    }
}

pub(super) fn parse<'a, T: Deserialize<'a>>(nbt: &'a [u8]) -> Result<T> {
    fastnbt::from_bytes(nbt).map_err(damaged)
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Error {
    error!(Invalid, "it is damaged: {cause}")
}

/// What follows a well-formed value. `fastnbt` needs this check: it recurses without limit, and panics on a list of ends.
fn skip(tag: u8, mut rest: &[u8], depth: usize) -> Option<&[u8]> {
    let array = |width: usize| count_in(rest).and_then(|(count, rest)| rest.get(count.checked_mul(width)?..));
    match tag {
        _ if depth > MAX_DEPTH => None,
        1 => rest.get(1..),
        2 => rest.get(2..),
        3 | 5 => rest.get(4..),
        4 | 6 => rest.get(8..),
        7 => array(1),
        8 => skip_text(rest),
        9 => {
            let (&tag, rest) = rest.split_first()?;
            let (count, rest) = count_in(rest)?;
            (0..count).try_fold(rest, |rest, _| skip(tag, rest, depth + 1))
        }
        COMPOUND => loop {
            match rest.split_first()? {
                (&END, after) => break Some(after),
                (&tag, named) => rest = skip(tag, skip_text(named)?, depth + 1)?,
            }
        },
        11 => array(4),
        12 => array(8),
        _ => None,
    }
}

fn count_in(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (count, rest) = bytes.split_first_chunk()?;
    Some((i32::from_be_bytes(*count).try_into().ok()?, rest))
}

fn skip_text(bytes: &[u8]) -> Option<&[u8]> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.get(u16::from_be_bytes(*length).into()..)
}
