//! The values of options that several commands share.

use std::str::FromStr;

use ablate::Error;

/// Anything that the library reads from text. clap words the rest of the message.
pub fn parsed<T: FromStr<Err = Error>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: Error| error.message().to_owned())
}

pub fn seconds(text: &str) -> Result<f32, String> {
    text.trim().parse().ok().filter(|time: &f32| time.is_finite()).ok_or_else(|| "write a number of seconds".into())
}
