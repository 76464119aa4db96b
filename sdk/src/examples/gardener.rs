use petwright_sdk::{Cell, Click, EntityMap, Grant, Guest, Manifest, On, Result, Start, json};

/// A click on dirt under the open sky turns it to grass, by day, and twice for each player.
#[derive(Default)]
pub struct Gardener {
    planted: EntityMap<u32>,
}

impl Guest for Gardener {
    fn declare() -> Manifest {
        Manifest::new("gardener").grants(&[Grant::Blocks])
    }

    fn start(start: &Start) -> Result<Self> {
        start.listen(On::Used, json!({}))?;
        Ok(Self::default())
    }

    fn used(&mut self, click: &Click) -> Result<bool> {
        let Some(cell) = click.block else { return Ok(false) };
        let world = click.player.body()?.world;
        let above = Cell { y: cell.y + 1, ..cell };
        let can_grow = world.block(cell)?.kind == "dirt" && world.is_under_sky(above)? && !world.sky()?.night;
        let planted = self.planted.get_or_insert_with(click.player, || 0);
        if can_grow && *planted < 2 {
            world.set_block(cell, "grass", &json!({}))?;
            *planted += 1;
        }
        Ok(false)
    }
}
