//! Plays the game both ways.

use std::process::Command;

fn play(args: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_embed")).args(args).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn end_of(who: &str, story: &str) -> Option<(f64, f64)> {
    let (x, z) = story.lines().find_map(|line| line.strip_prefix(who)?.strip_prefix(" ends at "))?.split_once(' ')?;
    Some((x.parse().unwrap(), z.parse().unwrap()))
}

#[test]
fn the_pet_follows_through_the_reeds_and_only_the_wild_creeper_explodes() {
    let stories = [play(&[]), play(&["--game-walks"])];
    for story in &stories {
        let (ana, pet) = (end_of("ana (player)", story).unwrap(), end_of("ana/pet (creeper)", story).unwrap());
        assert!(ana.0 > 20.0 && (ana.0 - pet.0).hypot(ana.1 - pet.1) < 4.0, "{story}");
        assert!(story.contains("ana/pet may not explode") && !story.contains("ana/pet explodes"), "{story}");
        assert!(story.contains("lurker explodes") && end_of("lurker (creeper)", story).is_none(), "{story}");
    }
    assert_eq!(stories.map(|story| story.contains("took 0 intents")), [true, false]);
}

#[test]
fn the_guide_shows_the_game_as_it_is() {
    let (guide, source) = (include_str!("../../../docs/embedding.md"), include_str!("../src/main.rs"));
    let blocks = |language| guide.split(language).skip(1).map(|block| block.split("```").next().unwrap());
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    assert!(blocks("```rust\n").count() > 2);
    for shown in blocks("```rust\n") {
        assert!(squeezed(source).contains(&squeezed(shown)), "the game doesn't have: {shown}");
    }
    assert_eq!(blocks("```console\n").next().unwrap().split_once('\n').unwrap().1, play(&[]));
    assert!(source.lines().count() < 150);
}
