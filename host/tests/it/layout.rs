//! The source stays as `docs/architecture.md` maps it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use walkdir::WalkDir;

use crate::support::*;

/// Each Rust file of the host, by its path from the repository, with its text.
fn sources() -> BTreeMap<String, String> {
    let mut sources = BTreeMap::new();
    for entry in WalkDir::new(workspace().join("host/src")) {
        let file = entry.unwrap().into_path();
        if file.extension().is_some_and(|extension| extension == "rs") {
            let path = file.strip_prefix(workspace()).unwrap().to_str().unwrap().replace('\\', "/");
            sources.insert(path, fs::read_to_string(&file).unwrap());
        }
    }
    sources
}

/// The files in the first column of each table, under a heading that names their folder.
fn mapped_files() -> BTreeSet<String> {
    let mut mapped = BTreeSet::new();
    let mut folder = "";
    let page = fs::read_to_string(workspace().join("docs/architecture.md")).unwrap();
    for line in page.lines() {
        if let Some(heading) = line.strip_prefix("### ") {
            folder = heading.trim_matches('`');
        } else if folder.starts_with("host/src/")
            && let Some(first_cell) = line.split('|').nth(1)
        {
            let files = first_cell.split('`').filter(|word| word.ends_with(".rs"));
            mapped.extend(files.map(|file| format!("{folder}{file}")));
        }
    }
    mapped
}

#[test]
fn the_architecture_page_lists_every_file_and_no_other() {
    let files: BTreeSet<_> = sources().into_keys().collect();
    let mapped = mapped_files();
    let left_out: Vec<_> = files.difference(&mapped).filter(|file| !file.ends_with("/mod.rs")).collect();
    let gone: Vec<_> = mapped.difference(&files).collect();
    assert!(left_out.is_empty() && gone.is_empty(), "left out: {left_out:?}; listed but gone: {gone:?}");
}

#[test]
fn no_folder_is_crowded_and_no_file_is_compiled_twice() {
    let mut counts = BTreeMap::<_, usize>::new();
    for (path, text) in sources() {
        assert!(!text.contains("#[path"), "{path} should share code through `petwright::internal`");
        *counts.entry(path.rsplit_once('/').unwrap().0.to_owned()).or_default() += 1;
    }
    counts.retain(|_, count| *count > 16);
    assert_eq!(counts, BTreeMap::new());
}

#[test]
fn no_type_is_spread_over_more_than_a_dozen_files() {
    let mut files_by_type = BTreeMap::<_, BTreeSet<_>>::new();
    for (path, text) in sources() {
        for header in text.lines().filter_map(|line| line.strip_prefix("impl")) {
            let subject = header.rsplit(" for ").next().unwrap();
            // Any generic parameters come first, and end with a space.
            let subject = if subject.starts_with('<') { subject.split_once("> ").unwrap().1 } else { subject };
            let name: String = subject.trim().chars().take_while(|letter| letter.is_alphanumeric()).collect();
            files_by_type.entry(name).or_default().insert(path.clone());
        }
    }
    assert!(files_by_type["Runtime"].len() > 1);
    files_by_type.retain(|_, files| files.len() > 12);
    assert_eq!(files_by_type, BTreeMap::new());
}
