//! `ablate explain`.

use crate::output::Status;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> ablate::Result<Status> {
    Err(ablate::Error::new("`explain` is not built yet"))
}
