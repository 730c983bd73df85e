//! `ablate bench`.

use crate::output::Status;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> ablate::Result<Status> {
    Err(ablate::Error::new("`bench` is not built yet"))
}
