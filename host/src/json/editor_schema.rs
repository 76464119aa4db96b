//! A file's schema as editors get it. The host reads the file with another, which has none of these changes.

use schemars::JsonSchema;
use serde_json::json;

use super::Json;

pub(crate) fn schema_for_editors<T: JsonSchema>() -> Json {
    let mut schema = schemars::schema_for!(T).to_value();
    list_the_tags_of_unions(&mut schema);
    adapt_for_editors(&mut schema);
    // VS Code's own keywords, which validators pass over.
    schema["allowComments"] = true.into();
    schema["allowTrailingCommas"] = true.into();
    schema
}

/// Gives each union of tagged objects a list of its tags. While a tag is half typed, VS Code offers only those of the
/// cases that the rest of the object fits best, and whatever the union itself lists.
fn list_the_tags_of_unions(schema: &mut Json) {
    let original = schema.clone();
    let Some(definitions) = schema["$defs"].as_object_mut() else { return };
    for definition in definitions.values_mut() {
        let cases = cases_of(definition, &original);
        let Some(key) = tag_key(&cases) else { continue };
        let mut tags = Vec::new();
        let mut descriptions = Vec::new();
        for case in &cases {
            tags.push(case["properties"][&key]["const"].clone());
            descriptions.push(case["description"].as_str().unwrap_or_default().to_owned());
        }
        definition["properties"][&key] = json!({"enum": tags, "enumDescriptions": descriptions});
    }
}

/// The cases of a union, with those of any union that it refers to. What isn't a union has none.
fn cases_of<'a>(union: &'a Json, root: &'a Json) -> Vec<&'a Json> {
    let mut cases = Vec::new();
    let Some(listed) = union["oneOf"].as_array().or(union["anyOf"].as_array()) else { return cases };
    for case in listed {
        let referred = case["$ref"].as_str().and_then(|reference| root.pointer(reference.strip_prefix('#')?));
        let inner_cases = referred.map(|inner| cases_of(inner, root)).unwrap_or_default();
        if inner_cases.is_empty() {
            cases.push(case);
        } else {
            cases.extend(inner_cases);
        }
    }
    cases
}

/// The key that has a fixed value in every case.
fn tag_key(cases: &[&Json]) -> Option<String> {
    let mut keys = cases.first()?["properties"].as_object()?.keys();
    keys.find(|key| cases.iter().all(|case| case["properties"][key].get("const").is_some())).cloned()
}

/// Allows remarks wherever keys are listed, and drops the `format`s that mean something else to validators.
fn adapt_for_editors(schema: &mut Json) {
    match schema {
        Json::Array(items) => {
            for item in items {
                adapt_for_editors(item);
            }
        }
        Json::Object(object) => {
            object.retain(|key, value| key != "format" || !value.is_string());
            for value in object.values_mut() {
                adapt_for_editors(value);
            }
            if object.contains_key("properties") || object.get("additionalProperties").is_some_and(Json::is_object) {
                object.insert("patternProperties".into(), json!({"^(note|\\$schema)$": true}));
            }
            // VS Code lets a `$ref` overwrite the `properties` beside it, which would lose a case its tag.
            if object.contains_key("properties")
                && let Some(reference) = object.shift_remove("$ref")
            {
                object.insert("allOf".into(), json!([{"$ref": reference}]));
            }
        }
        _ => {}
    }
}
