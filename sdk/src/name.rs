/// A name as the host spells it: lower case, with underscores and no `minecraft:`.
pub fn fold_name(name: &str) -> String {
    let folded = name.trim().to_lowercase().replace(['-', ' '], "_");
    folded.strip_prefix("minecraft:").map(String::from).unwrap_or(folded)
}
