//! Builds one self-contained HTML page from the viewer's files, which the binary carries.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use include_dir::{Dir, File, include_dir};
use quick_xml::escape::escape;
use serde_json::{Value, json};

/// Embedded here rather than by the build script, so that a change to it rebuilds only the binary.
static VIEWER: Dir = include_dir!("$CARGO_MANIFEST_DIR/viewer");

/// On disk this module only points to the host's table of blocks, which a page can't reach. So the page gets the table.
const TABLE_MODULE: (&str, &str) =
    ("minecraft-table.js", concat!("export default ", include_str!("../world/terrain/minecraft.json")));

const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; \
                      img-src data:; base-uri 'none'; form-action 'none'";

/// Whether a file that starts like this is a page that we wrote.
pub fn is_our_page(head: &str) -> bool {
    head.contains(POLICY)
}

pub struct Page<'a> {
    pub title: &'a str,
    /// The module that runs, as a path within `viewer/`. The page also gets each module that it imports, the style
    /// sheets in `viewer/` and beside it, and the `body.html` beside it if there is one.
    pub main_module: &'a str,
    /// JSON for the module to read from the element `#data`.
    pub data: &'a Value,
    /// Whether it may connect back to where it was served from. It can reach nothing else.
    pub is_live: bool,
}

impl Page<'_> {
    pub fn html(&self) -> Result<String> {
        let title = escape(self.title);
        let main_module = self.main_module;
        let connections = if self.is_live { "'self'" } else { "'none'" };
        let folder = Path::new(main_module).parent().and_then(|folder| VIEWER.get_dir(folder));
        let mut styles: String = style_sheets(&VIEWER).collect();
        if let Some(folder) = folder {
            styles.extend(style_sheets(folder));
        }
        let body = VIEWER.get_file(Path::new(main_module).with_file_name("body.html"));
        let body = body.and_then(File::contents_utf8).unwrap_or_default();
        let imports = json!({"imports": modules(main_module)?});
        // With no `<`, nothing in the data can end its element.
        let data = self.data.to_string().replace('<', "\\u003c");
        Ok(format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}; connect-src {connections}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{styles}</style>
<script type="importmap">{imports}</script>
<script type="module">import "viewer/{main_module}";</script>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
{body}
<script type="application/json" id="data">{data}</script>
</body>
</html>
"#
        ))
    }
}

fn style_sheets<'a>(folder: &'a Dir) -> impl Iterator<Item = &'a str> {
    let is_style = |file: &&File| file.path().extension().is_some_and(|extension| extension == "css");
    folder.files().filter(is_style).filter_map(File::contents_utf8)
}

fn source_of(path: &str) -> Option<&'static str> {
    let (table_path, table) = TABLE_MODULE;
    if path == table_path { Some(table) } else { VIEWER.get_file(path)?.contents_utf8() }
}

/// The main module and all that it imports, as `data:` URLs by their bare names.
fn modules(main_module: &str) -> Result<BTreeMap<String, String>> {
    let mut found = BTreeMap::new();
    let mut wanted = vec![main_module];
    while let Some(path) = wanted.pop() {
        let name = format!("viewer/{path}");
        if found.contains_key(&name) {
            continue;
        }
        let source = source_of(path).with_context(|| format!("this build lacks {name}"))?;
        for after_prefix in source.split("\"viewer/").skip(1) {
            if let Some((imported, _)) = after_prefix.split_once('"') {
                wanted.push(imported);
            }
        }
        let encoded = BASE64_STANDARD.encode(format!("{source}//# sourceURL={name}"));
        found.insert(name, format!("data:text/javascript;charset=utf-8;base64,{encoded}"));
    }
    Ok(found)
}
