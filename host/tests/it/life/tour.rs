use super::*;

#[test]
fn the_tour_is_told_in_the_pets_own_words_in_about_a_screen() {
    let story = crate::cli::petwright(workspace(), &["run", "scenarios/tour.json"]).stdout;
    for line in ["tom eats", "rex sits down by the door", "polly lands on a shoulder", "ember: offer", "ana/pet tries"]
    {
        assert!(story.contains(line), "no `{line}` in:\n{story}");
    }
    assert!(story.lines().count() <= 56 && !story.contains("idle"), "{story}");
}
