//! Changing one entry of `mods.json`, and leaving the rest of its text as it is.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};

use super::ModFolder;
use super::settings::ModSettings;
use crate::json::{Document, InputError};
use crate::model::name;
use crate::{Compiler, Grant};

const UTF_8_BOM: &str = "\u{feff}";

/// A change to one mod's entry.
#[derive(Debug)]
pub enum ModEdit {
    /// Adds these to `allow`.
    Allow(Vec<Grant>),
    /// Takes these out of `allow`.
    Revoke(Vec<Grant>),
    /// Sets `enabled`.
    SetEnabled(bool),
}

/// Replaces the folder's `mods.json` whole, or not at all. The guest must have a file there, or an entry.
pub fn edit_settings(compiler: &Compiler, folder: &Path, guest: &str, edit: &ModEdit) -> Result<(), InputError> {
    let guest = spelling_of(&ModFolder::open(folder, |file| compiler.open(file))?, guest)?;
    // Edits take turns, so that none undoes another. Not every system can lock a folder.
    let _lock = File::open(folder).and_then(|opened| opened.lock().map(|()| opened));
    let settings = ModSettings::open(folder)?;
    let file = &settings.file;

    let root = CstRootNode::parse(settings.document.text(), &ParseOptions::default())
        .map_err(|cause| InputError::whole_file(file, cause))?;
    let entry = property(&root.object_value_or_set(), &guest, CstInputValue::Object(Vec::new())).object_value_or_set();
    apply(edit, &entry, &settings.entry(&guest).allow);

    let text = root.to_string();
    ModSettings::read(file, Document::from_bytes(file, text.as_bytes())?)?;
    write(file, text).map_err(|cause| InputError::whole_file(file, format_args!("can't be written: {cause}")))
}

fn spelling_of(folder: &ModFolder, guest: &str) -> Result<String, InputError> {
    let declared: Vec<_> = folder.builds().map(|(_, plugin)| plugin.name()).collect();
    if let Some(spelling) = declared.iter().find(|known| name::same(known, guest)) {
        return Ok((*spelling).into());
    }
    // A server may be running the last good build of a file that is broken now.
    if let Some(spelling) = folder.names().into_iter().find(|known| name::same(known, guest)) {
        return Ok(spelling);
    }
    let message = match folder.guest_meant_by(guest) {
        Some(meant) => format!("unknown mod `{}`; did you mean `{meant}`?", name::shorten(guest, 60)),
        None => name::unknown("mod", guest, &declared).to_string(),
    };
    Err(InputError::whole_file(folder.path(), message))
}

fn apply(edit: &ModEdit, entry: &CstObject, allowed: &[Grant]) {
    let allow_list = || property(entry, "allow", CstInputValue::Array(Vec::new())).array_value_or_set();
    match edit {
        ModEdit::SetEnabled(is_enabled) => {
            property(entry, "enabled", CstInputValue::Null).set_value(CstInputValue::Bool(*is_enabled));
        }
        ModEdit::Allow(grants) => {
            for grant in Grant::ALL {
                if grants.contains(&grant) && !allowed.contains(&grant) {
                    allow_list().append(CstInputValue::String(grant.to_string()));
                }
            }
        }
        ModEdit::Revoke(grants) => {
            for (element, grant) in allow_list().elements().into_iter().zip(allowed) {
                if grants.contains(grant) {
                    element.remove();
                }
            }
        }
    }
}

/// The key in any spelling. If it isn't there, it is added with this value.
fn property(object: &CstObject, key: &str, value: CstInputValue) -> CstObjectProp {
    let has_key = |found: &CstObjectProp| found.decoded_name().is_some_and(|spelt| name::same(&spelt, key));
    object.properties().into_iter().find(has_key).unwrap_or_else(|| object.append(key, value))
}

/// As UTF-8, with the old file's line endings and BOM.
fn write(file: &Path, mut text: String) -> io::Result<()> {
    if file.metadata().is_ok_and(|found| found.permissions().readonly()) {
        return Err(io::Error::other("the file is read-only"));
    }
    let old = std::fs::read(file).unwrap_or_default();
    if old.contains(&b'\r') {
        text = text.replace('\n', "\r\n");
    }
    if old.starts_with(UTF_8_BOM.as_bytes()) {
        text.insert_str(0, UTF_8_BOM);
    }
    crate::file::replace(file, |writer| writer.write_all(text.as_bytes()))
}
