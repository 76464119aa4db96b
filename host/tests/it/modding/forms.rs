use super::*;

fn show(form: Value) -> Result<Trace, petwright::Error> {
    let mut sim = world_of([modder(json!({"name": "a", "commands": {"sign-up": {}}}), json!([]))]);
    sim.spawn("ana", "player", ORIGIN, json!({}));
    sim.events();
    obey(&mut sim, "a", json!([{"dialog": ["ana", form]}])).map(|_| sim.events())
}

#[test]
fn a_form_reaches_the_trace_spelt_out_with_its_context_untouched() {
    let context = json!({"Pet Name": ["tom"], "id": 1_u64 << 53});
    let fields = json!([
        {"text": "<b>Hello</b>"},
        {"key": "colour", "choices": ["red", {"value": 2, "label": "Two"}]},
        {"key": "age", "label": "Age", "value": 3, "min": 0, "max": 9.5, "step": 1},
        {"key": "motto", "value": "éé", "Max Length": 2},
        {"key": "brave", "value": false},
    ]);
    let form = json!({"title": "Join", "command": "Sign Up", "submit": "Go", "context": context, "fields": fields});
    let trace = show(form).unwrap();
    let choices = json!([{"value": "red", "label": "red"}, {"value": 2, "label": "Two"}]);
    let mut fields = fields;
    fields[1] = json!({"key": "colour", "value": "red", "choices": choices});
    fields[3] = json!({"key": "motto", "value": "éé", "max_length": 2});
    let wanted = json!({
        "tick": 0, "event": "petwright:form", "guest": "a", "to": "ana",
        "title": "Join", "fields": fields, "command": "sign-up", "submit": "Go", "context": context,
    });
    assert_eq!(trace.0[0], wanted);
    assert_eq!(trace.count(json!({"event": "dialog"})), 0, "a released game would answer it with `edit`");
}

#[test]
fn a_bare_list_is_the_released_dialog_and_is_passed_on_unchecked() {
    let fields = json!([{"key": "context", "value": null, "min": "low", "anything": 1}]);
    assert_eq!(show(fields.clone()).unwrap().column(json!({"event": "dialog"}), "fields"), json!([fields]));
}

#[test]
fn a_form_that_could_not_be_drawn_or_answered_is_refused() {
    let with_field = |field: Value| json!({"command": "sign-up", "fields": [field]});
    let flag = || json!({"key": "a", "value": true});
    for (form, error) in [
        (json!({"titel": "x", "fields": []}), "did you mean `title`?"),
        (json!({"command": "sign-op", "fields": []}), "did you mean `sign-up`?"),
        (json!({"fields": [flag()]}), "needs the `command`"),
        (json!({"command": "sign-up", "fields": [flag(), flag()]}), "the key `a` is repeated"),
        (json!({"fields": [], "context": "x".repeat(5000)}), "limit of 4096"),
        (json!({"fields": [], "context": {"id": 1, "ID": 2}}), "is repeated"),
        (json!({"fields": [], "context": [{"note": "lost"}]}), "the key `note` would be dropped"),
        (json!({"fields": [], "context": (0..61).fold(json!(1), |inner, _| json!([inner]))}), "nested deeper"),
        (json!({"fields": [], "context": u64::MAX}), "send it as text"),
        (with_field(json!({"key": "a", "choices": [1, i64::MIN]})), "send it as text"),
        (with_field(json!({"key": "Note", "value": ""})), "the key `Note` would be dropped"),
        (with_field(json!({"key": "a", "value": "x".repeat(9000)})), "limit of 8192"),
        (json!({"fields": vec![json!({"text": "x"}); 65]}), "limit of 64"),
        (with_field(json!({"label": "a"})), "either `key` and `value`, or `text`"),
        (with_field(json!({"key": "a", "value": [1]})), "text, a number, true or false"),
        (with_field(json!({"key": "Context", "value": 1})), "`context` is kept"),
        (with_field(json!({"key": "a", "value": "bleu", "choices": ["red", "blue"]})), "did you mean `blue`?"),
        (with_field(json!({"key": "a", "choices": [true]})), "a choice is text or a number"),
        (with_field(json!({"key": "a", "choices": []})), "at least 1"),
        (with_field(json!({"key": "a", "value": 5, "max": 4})), "value"),
        (with_field(json!({"key": "a", "value": 5, "step": 0})), "`step` must be more than 0"),
        (with_field(json!({"key": "a", "value": "abc", "max_length": 2})), "`max_length` is 2"),
        (with_field(json!({"key": "a", "value": "abc", "min": 2})), "`min` doesn't suit"),
    ] {
        let outcome = show(form.clone()).map(drop).map_err(|error| error.to_string());
        assert!(outcome.as_ref().is_err_and(|found| found.contains(error)), "{form}: {outcome:?}");
    }
}
