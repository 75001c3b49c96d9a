//! `swb fingerprint`.

use anyhow::Result;

use crate::{
    console::{Console, Status},
    world::WorldArgs,
};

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
        let shard = self.world.open(console)?;
        let mut status = Status::Success;
        for map in shard.maps() {
            match console.noting(&shard, shard.fingerprint(map)) {
                Ok(fingerprint) => console.line(format_args!("{} {fingerprint}", map.id)),
                Err(error) => status = console.error(&error.into()),
            }
        }
        Ok(status)
    }
}
