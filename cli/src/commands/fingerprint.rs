//! `swb fingerprint`.

use anyhow::Result;
use swb_rules::MapSize;

use crate::{Status, console::Console, world::WorldArgs};

/// Print the fingerprint that the server computes for each map
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  swb fingerprint --sample
  swb fingerprint --client /srv/uo --map Trammel")]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
}

impl Args {
    pub fn run(self, console: &mut Console) -> Result<Status> {
        let plan = self.world.plan(console)?;
        let mut status = Status::Success;
        for map in &plan.maps {
            // The fingerprint does not cover the size, so a map needs none here.
            let sizeless = || plan.client.map(&map.clone().with_size(MapSize::new(0, 0)), &mut Vec::new());
            match plan.open(map, console).or_else(|error| sizeless().map_err(|_| error)) {
                Ok(files) => console.line(format_args!("{} {}", map.id, files.identity().fingerprint)),
                Err(error) => status = console.error(&error),
            }
        }
        Ok(status)
    }
}
