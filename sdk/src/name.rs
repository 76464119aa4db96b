/// A name as the host spells it: lower case, with underscores and no `minecraft:`.
pub fn fold_name(name: &str) -> String {
    let folded = name.trim().to_lowercase().replace(['-', ' '], "_");
    folded.trim_start_matches("minecraft:").trim_start().into()
}
